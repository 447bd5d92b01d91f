#include "read/decoders.h"

#include <iconv.h>
#include <isa-l/igzip_lib.h>
#include <lzma.h>
#include <zstd.h>

#include <algorithm>
#include <cerrno>

#include "base/error.h"
#include "base/text.h"
#include "read/bzip2.h"

namespace footfall {
namespace {

using namespace std::string_view_literals;

// A file of members that the library decodes one at a time. Zeros may pad them, as on a tape.
class MemberDecoder : public Decoder {
 public:
  bool step(std::string_view& in, std::span<char>& out) final {
    if (between_members_) {
      in.remove_prefix(std::min(in.find_first_not_of('\0'), in.size()));
      if (in.empty()) return true;
      start_member();
    }
    between_members_ = decode(in, out);
    return between_members_;
  }

 private:
  virtual void start_member() = 0;
  // Returns whether the member has ended.
  virtual bool decode(std::string_view& in, std::span<char>& out) = 0;

  bool between_members_ = true;
};

class Gzip : public MemberDecoder {
  void start_member() override {
    isal_inflate_init(&state_);
    state_.crc_flag = ISAL_GZIP;
  }
  bool decode(std::string_view& in, std::span<char>& out) override {
    if (with_buffers(state_, in, out, isal_inflate) < 0) throw Error("its gzip data is damaged");
    return state_.block_state == ISAL_BLOCK_FINISH;
  }

  inflate_state state_{};
};

class Xz : public MemberDecoder {
 public:
  ~Xz() override { lzma_end(&stream_); }

 private:
  void start_member() override {
    if (lzma_stream_decoder(&stream_, UINT64_MAX, 0) != LZMA_OK) throw std::bad_alloc();
  }
  bool decode(std::string_view& in, std::span<char>& out) override {
    const lzma_ret status = with_buffers(stream_, in, out, [](auto* stream) { return lzma_code(stream, LZMA_RUN); });
    if (status != LZMA_OK && status != LZMA_STREAM_END && status != LZMA_BUF_ERROR) {
      throw Error("its xz data is damaged");
    }
    return status == LZMA_STREAM_END;
  }

  lzma_stream stream_ = LZMA_STREAM_INIT;
};

class Zstd : public MemberDecoder {
 public:
  // Pushshift's dumps have a window of 2 GiB.
  Zstd() { ZSTD_DCtx_setParameter(context_, ZSTD_d_windowLogMax, 31); }
  ~Zstd() override { ZSTD_freeDCtx(context_); }

 private:
  void start_member() override {}
  bool decode(std::string_view& in, std::span<char>& out) override {
    ZSTD_inBuffer from{.src = in.data(), .size = in.size(), .pos = 0};
    ZSTD_outBuffer to{.dst = out.data(), .size = out.size(), .pos = 0};
    const size_t status = ZSTD_decompressStream(context_, &to, &from);
    if (ZSTD_isError(status) != 0) throw Error("its zstd data is damaged ({})", ZSTD_getErrorName(status));
    in.remove_prefix(from.pos);
    out = out.subspan(to.pos);
    return status == 0;
  }

  ZSTD_DCtx* context_ = ZSTD_createDCtx();
};

class Transcoder : public Decoder {
 public:
  explicit Transcoder(const std::string& encoding)
      : encoding_(encoding), iconv_(iconv_open("UTF-8", encoding.c_str())) {
    if (reinterpret_cast<intptr_t>(iconv_) == -1) {
      throw UsageError("There is no encoding '{}'. Give --encoding a name such as cp1252, latin1 or utf-16le.",
                       excerpt(encoding));
    }
  }
  ~Transcoder() override { iconv_close(iconv_); }

  bool step(std::string_view& in, std::span<char>& out) override {
    char* from = const_cast<char*>(in.data());
    char* to = out.data();
    size_t unread = in.size();
    size_t room = out.size();
    if (iconv(iconv_, &from, &unread, &to, &room) == static_cast<size_t>(-1) && errno == EILSEQ) {
      throw Error("it is not {} text at '{}'. Name its encoding with --encoding", encoding_,
                  excerpt({from, unread}, 20));
    }
    in.remove_prefix(in.size() - unread);
    out = out.last(room);
    return unread == 0;
  }

 private:
  std::string encoding_;
  iconv_t iconv_;
};

}  // namespace

std::unique_ptr<Decoder> decompressor_for(std::string_view start) {
  if (start.starts_with("\x1f\x8b")) return std::make_unique<Gzip>();
  if (start.starts_with("\xfd\x37zXZ\0"sv)) return std::make_unique<Xz>();
  if (start.size() < 4) return nullptr;
  const std::string_view after = start.substr(4);
  if (start.starts_with("BZh") && (after.starts_with("1AY&SY") || after.starts_with("\x17rE8P\x90") || after.empty())) {
    return bzip2_decoder();
  }
  const bool is_skippable_frame = (start[0] & 0xf0) == 0x50 && start.substr(1, 3) == "\x2a\x4d\x18";
  if (start.starts_with("\x28\xb5\x2f\xfd") || is_skippable_frame) return std::make_unique<Zstd>();
  return nullptr;
}

std::unique_ptr<Decoder> transcoder_from(const std::string& encoding) { return std::make_unique<Transcoder>(encoding); }

}  // namespace footfall
