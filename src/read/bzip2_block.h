// One block of a bzip2 file, which may start at any bit, decoded by libbz2 apart from the others.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "rows/builders.h"

namespace footfall {

// A block and a stream's end each open with one of these, and then a CRC.
constexpr uint64_t kBzip2BlockMagic = 0x314159265359;
constexpr uint64_t kBzip2EndMagic = 0x177245385090;
constexpr int kBzip2MagicBits = 48;

// A moving stretch of a file. Positions count bits from the file's start.
class BitWindow {
 public:
  uint64_t end() const { return 8 * (dropped_ + bytes_.size()); }
  uint8_t byte(uint64_t position) const { return bytes_[(position / 8) - dropped_]; }
  // At most 56 bits, which must be there.
  uint64_t bits(uint64_t position, int count) const;
  // Shifts as many whole bytes as there are into `out`, and returns them.
  std::string_view copy(uint64_t position, std::span<char> out) const;

  void append(std::string_view bytes) { bytes_ += bytes; }
  void drop_before(uint64_t position);

 private:
  std::string bytes_;
  uint64_t dropped_ = 0;
};

class Bzip2Block {
 public:
  enum class State : uint8_t { kNeedsInput, kHasMoreText, kEnded, kDamaged };

  // `level` is the digit in its stream's header.
  Bzip2Block(uint64_t start, char level);
  Bzip2Block(const Bzip2Block&) = delete;
  Bzip2Block& operator=(const Bzip2Block&) = delete;
  ~Bzip2Block();

  // Goes as far as the window allows, and fills `text`, which must have been used up, with at most 2 MB.
  void advance(const BitWindow& window);

  State state() const { return state_; }
  char level() const { return level_; }
  // How far it has read. Once it has text, that is where the next magic starts.
  uint64_t position() const { return position_; }

  std::string_view text;

 private:
  struct Library;

  void read_symbols(const BitWindow& window);
  void find_end(const BitWindow& window);
  void expand();

  std::unique_ptr<Library> library_;
  Bytes memory_;
  uint64_t position_;
  char level_;
  State state_ = State::kNeedsInput;
};

}  // namespace footfall
