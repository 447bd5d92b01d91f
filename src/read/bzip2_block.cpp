#include "read/bzip2_block.h"

#include <bzlib.h>

#include <algorithm>
#include <array>

#include "read/decoders.h"

namespace footfall {

uint64_t BitWindow::bits(uint64_t position, int count) const {
  const uint64_t stop = position + count;
  uint64_t value = 0;
  for (uint64_t at = position / 8 * 8; at < stop; at += 8) value = (value << 8) | byte(at);
  return (value >> (-stop % 8)) & ((uint64_t{1} << count) - 1);
}

std::string_view BitWindow::copy(uint64_t position, std::span<char> out) const {
  const size_t size = std::min(out.size(), (end() - position) / 8);
  const auto* from = reinterpret_cast<const uint8_t*>(bytes_.c_str()) + (position / 8 - dropped_);
  const unsigned shift = position % 8;
  for (size_t i = 0; i < size; ++i) out[i] = static_cast<char>((from[i] << shift) | (from[i + 1] >> (8 - shift)));
  return {out.data(), size};
}

void BitWindow::drop_before(uint64_t position) {
  // Seldom, as it moves the rest.
  if (position / 8 <= dropped_ + (bytes_.size() / 2)) return;
  bytes_.erase(0, (position / 8) - dropped_);
  dropped_ = position / 8;
}

// To the library, the block is the first of a stream.
struct Bzip2Block::Library : Interface {
  Library() {
    if (BZ2_bzDecompressInit(&stream, 0, 0) != BZ_OK) throw std::bad_alloc();
  }
  ~Library() override { BZ2_bzDecompressEnd(&stream); }

  // False if the data is damaged.
  bool decode(std::string_view& in, std::span<char>& out) {
    const int status = with_buffers(stream, in, out, BZ2_bzDecompress);
    if (status == BZ_MEM_ERROR) throw std::bad_alloc();
    return status == BZ_OK;
  }

  bz_stream stream{};
  bool has_all_symbols = false;
  // The bytes that complete the next magic.
  std::array<char, kBzip2MagicBits / 8> last_bytes{};
  std::string_view unread;
};

Bzip2Block::Bzip2Block(uint64_t start, char level) : position_(start), level_(level) {}

Bzip2Block::~Bzip2Block() = default;

void Bzip2Block::advance(const BitWindow& window) {
  if (state_ == State::kNeedsInput) read_symbols(window);
  if (state_ == State::kNeedsInput && library_->has_all_symbols) find_end(window);
  if (state_ == State::kHasMoreText) expand();
  if (state_ == State::kEnded || state_ == State::kDamaged) library_ = nullptr;
}

// With no room for text, the library stops at the byte that holds the block's last bit.
void Bzip2Block::read_symbols(const BitWindow& window) {
  std::span<char> no_room;
  if (!library_) {
    library_ = std::make_unique<Library>();
    const std::array header{'B', 'Z', 'h', level_};
    std::string_view in(header);
    library_->decode(in, no_room);
  }
  std::array<char, 4096> shifted;
  while (!library_->has_all_symbols) {
    std::string_view in = window.copy(position_, shifted);
    const size_t offered = in.size();
    if (offered == 0) return;
    if (!library_->decode(in, no_room)) {
      state_ = State::kDamaged;
      return;
    }
    position_ += 8 * (offered - in.size());
    library_->has_all_symbols = !in.empty();
  }
}

// The next magic starts within 8 bits, and no two magics can lie that close. The library will check that it starts
// exactly where the block ends.
void Bzip2Block::find_end(const BitWindow& window) {
  library_->unread = window.copy(position_, library_->last_bytes);
  if (library_->unread.size() < library_->last_bytes.size()) return;
  for (uint64_t end = position_ - 7; end <= position_; ++end) {
    if (const uint64_t magic = window.bits(end, kBzip2MagicBits);
        magic == kBzip2BlockMagic || magic == kBzip2EndMagic) {
      position_ = end;
      state_ = State::kHasMoreText;
      return;
    }
  }
  state_ = State::kDamaged;
}

// A block has up to 900 KB of text, but runs of one byte can make that 46 MB.
void Bzip2Block::expand() {
  if (memory_.size() == 0) memory_ = Bytes(size_t{2} << 20);
  std::span room(memory_.data(), memory_.size());
  if (!library_->decode(library_->unread, room)) {
    state_ = State::kDamaged;
    return;
  }
  text = {memory_.data(), room.data()};
  if (!room.empty()) state_ = State::kEnded;
}

}  // namespace footfall
