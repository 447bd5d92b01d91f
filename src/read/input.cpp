#include "read/input.h"

#include <arrow/buffer.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstring>

#include "base/descriptor.h"
#include "base/text.h"
#include "formats/format.h"
#include "read/decoders.h"
#include "rows/builders.h"
#include "rows/spill.h"

namespace footfall {
namespace {

using namespace std::string_view_literals;

constexpr size_t kPeekBytes = kHeadBytes;

std::string marked_encoding(std::string_view start) {
  if (start.starts_with("\xef\xbb\xbf")) return "UTF-8";
  if (start.starts_with("\xff\xfe\0\0"sv) || start.starts_with("\0\0\xfe\xff"sv)) return "UTF-32";
  if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff")) return "UTF-16";
  return {};
}

bool is_tar(std::string_view start) {
  const std::string_view header = start.substr(0, 512);
  if (header.size() < 265) return false;
  if (header.substr(257, 6) == "ustar\0"sv || header.substr(257, 8) == "ustar  \0"sv) return true;
  // The oldest kind has no mark but its checksum: of the header with spaces in the sum's place.
  if (header.size() < 512 || header.back() != '\0') return false;
  const std::string_view field = header.substr(148, 8);
  const std::string_view digits = trim(field);
  unsigned sum = 0;
  std::from_chars(digits.begin(), digits.end(), sum, 8);
  for (const uint8_t byte : field) sum += byte - ' ';
  for (const uint8_t byte : header) sum -= byte;
  return sum == 0;
}

Packing packing_of(std::string_view start) {
  // An entry, the end of an empty archive, or the mark of one that might have been split.
  if (start.starts_with("PK\3\4") || start.starts_with("PK\5\6") || start.starts_with("PK\7\10")) return Packing::kZip;
  return is_tar(start) ? Packing::kTar : Packing::kNone;
}

}  // namespace

void throw_ends_early(const std::string& name) {
  throw Error("{} ends early, as a broken download or a file still being written does. Get the whole file.", name);
}

// Bytes with a look-ahead.
class Input::Stream : public Interface {
 public:
  std::string_view peek(size_t at_least = kPeekBytes) {
    if (ahead_.size() < at_least && !ended_) {
      size_t size = ahead_.size();
      if (size > 0) std::memmove(buffer_.data(), ahead_.data(), size);
      while (size < kPeekBytes && !ended_) size += pull({buffer_.data() + size, kPeekBytes + kSlack - size});
      ahead_ = {buffer_.data(), size};
    }
    return ahead_;
  }

  void skip(size_t bytes) { ahead_.remove_prefix(bytes); }

  size_t read(std::span<char> out) {
    size_t size = 0;
    while (size < out.size()) {
      const size_t room = out.size() - size;
      if (ahead_.empty() && room > kSlack && !ended_) {
        size += pull(out.subspan(size));
      } else if (const size_t copied = peek(1).copy(out.data() + size, room); copied > 0) {
        skip(copied);
        size += copied;
      } else {
        break;
      }
    }
    return size;
  }

 protected:
  void forget() {
    ahead_ = {};
    ended_ = false;
  }

 private:
  // The least room that fill() is given, so that a whole character always fits.
  static constexpr size_t kSlack = 16;

  // Gives at least one byte, unless the stream has ended.
  virtual size_t fill(std::span<char> out) = 0;

  size_t pull(std::span<char> out) {
    const size_t size = fill(out);
    ended_ = size == 0;
    return size;
  }

  Bytes buffer_{kPeekBytes + kSlack + kBlockPadding};
  std::string_view ahead_;
  // Once a file has ended it stays so, even if it grows while it is read.
  bool ended_ = false;
};

// The bytes as they are stored.
class Input::Raw : public Stream {
 public:
  void rewind() {
    seek_start();
    position = 0;
    forget();
  }

  std::string name;
  bool is_file = true;
  uint64_t size = 0;
  uint64_t position = 0;

 private:
  virtual void seek_start() = 0;
};

class Input::Held : public Raw {
 public:
  Held(const std::string& path, std::shared_ptr<const Member> member, Job& job)
      : member_(std::move(member)), job_(job) {
    name = escape_invalid_utf8(path);
    size = member_->size;
  }

 private:
  void seek_start() override { piece_ = offset_ = 0; }

  size_t fill(std::span<char> out) override {
    job_.stop_if_cancelled();
    if (piece_ == member_->pieces.size()) return 0;
    const arrow::Buffer& piece = *member_->pieces[piece_];
    const size_t count = std::string_view(piece).copy(out.data(), out.size(), offset_);
    position += count;
    offset_ += count;
    if (std::cmp_equal(offset_, piece.size())) {
      Spill::rest(piece);
      ++piece_;
      offset_ = 0;
    }
    return count;
  }

  std::shared_ptr<const Member> member_;
  Job& job_;
  size_t piece_ = 0;
  size_t offset_ = 0;
};

class Input::File : public Raw {
 public:
  File(const std::string& path, Job& job) : file_(open(path)), job_(job) {
    name = file_.name();
    struct stat status{};
    if (::fstat(file_.number(), &status) != 0) throw_system_error("read", name);
    is_file = path != kStandardInput && S_ISREG(status.st_mode);
    size = status.st_size;
  }

 private:
  void seek_start() override {
    if (::lseek(file_.number(), 0, SEEK_SET) != 0) throw_system_error("read", name);
  }

  static Descriptor open(const std::string& path) {
    std::string name = path == kStandardInput ? "standard input" : escape_invalid_utf8(path);
    return {path == kStandardInput ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC), std::move(name)};
  }

  size_t fill(std::span<char> out) override {
    while (true) {
      job_.stop_if_cancelled();
      // A pipe may stay silent for ever, and Ctrl-C must still be heard.
      constexpr int kPatienceMs = 50;
      pollfd waiting{.fd = file_.number(), .events = POLLIN};
      if (!is_file && ::poll(&waiting, 1, kPatienceMs) <= 0) continue;
      const ssize_t count = ::read(file_.number(), out.data(), out.size());
      if (count >= 0) {
        position += count;
        return count;
      }
      if (errno != EINTR && errno != EAGAIN) throw_system_error("read", name);
    }
  }

  Descriptor file_;
  Job& job_;
};

class Input::Decoded : public Stream {
 public:
  Decoded(Stream& source, std::unique_ptr<Decoder> decoder, std::string name)
      : source_(source), decoder_(std::move(decoder)), name_(std::move(name)) {}

 private:
  size_t fill(std::span<char> out) override {
    // Enough for any one character, so that only the end of the source stops the decoder for want of input.
    constexpr size_t kLeastInput = 16;
    for (std::span<char> room = out;;) {
      const std::string_view offered = source_.peek(kLeastInput);
      std::string_view in = offered;
      bool complete = false;
      try {
        complete = decoder_->step(in, room);
      } catch (const Error& error) {
        throw Error("Cannot read {}: {}.", name_, error.what());
      }
      source_.skip(offered.size() - in.size());
      if (room.size() < out.size()) return out.size() - room.size();
      if (in.size() < offered.size()) continue;
      if (complete && offered.empty()) return 0;
      if (!complete) throw_ends_early(name_);
    }
  }

  Stream& source_;
  std::unique_ptr<Decoder> decoder_;
  std::string name_;
};

Input::Input(const std::string& path, std::string encoding, Job& job, std::shared_ptr<const Member> member)
    : encoding_(std::move(encoding)) {
  if (member) {
    raw_ = std::make_unique<Held>(path, std::move(member), job);
  } else {
    raw_ = std::make_unique<File>(path, job);
  }
  decode();
}

Input::~Input() = default;

void Input::decode() {
  top_ = raw_.get();
  const auto add = [&](std::unique_ptr<Decoder> decoder) {
    top_ = decoded_.emplace_back(std::make_unique<Decoded>(*top_, std::move(decoder), name())).get();
  };
  // Rotation and downloads sometimes compress twice.
  constexpr size_t kMostLayers = 3;
  while (decoded_.size() < kMostLayers) {
    auto decompressor = decompressor_for(top_->peek());
    if (!decompressor) break;
    add(std::move(decompressor));
  }

  packing_ = packing_of(top_->peek());
  if (packing_ != Packing::kNone) return;

  const std::string marked = marked_encoding(top_->peek());
  if (marked == "UTF-8") {
    top_->skip(3);
  } else if (!marked.empty() || !encoding_.empty()) {
    add(transcoder_from(marked.empty() ? encoding_ : marked));
  }

  // logrotate's copytruncate leaves a hole of zeros, as long as the old log, before the first line.
  if (top_->peek().starts_with("\0\0\0\0\0\0\0\0"sv)) {
    for (std::string_view ahead; (ahead = top_->peek()).starts_with('\0');) {
      top_->skip(std::min(ahead.find_first_not_of('\0'), ahead.size()));
    }
  }
}

const std::string& Input::name() const { return raw_->name; }
bool Input::is_file() const { return raw_->is_file; }
uint64_t Input::size() const { return raw_->size; }
uint64_t Input::position() const { return raw_->position; }
std::string_view Input::peek() { return top_->peek().substr(0, kPeekBytes); }
size_t Input::read(std::span<char> out) { return top_->read(out); }

void Input::rewind() {
  decoded_.clear();
  raw_->rewind();
  decode();
}

}  // namespace footfall
