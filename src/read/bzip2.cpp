#include "read/bzip2.h"

#include <algorithm>
#include <array>
#include <bit>
#include <deque>

#include "base/error.h"
#include "base/parallel.h"
#include "read/bzip2_block.h"

namespace footfall {
namespace {

constexpr int kHeaderBits = 32;
constexpr int kCrcBits = 32;

// For each value of a magic's second byte, the bits of the first byte at which it could start.
constexpr auto kStartsBefore = [] {
  std::array<uint8_t, 256> starts{};
  for (int bit = 0; bit < 8; ++bit) starts[(kBzip2BlockMagic >> (32 + bit)) & 0xff] |= 1 << bit;
  return starts;
}();

// The level of the stream whose header this is, or else 0.
char level_in(uint64_t header) {
  const char level = static_cast<char>(header & 0xff);
  return header >> 8 == 0x425a68 && level >= '1' && level <= '9' ? level : '\0';
}

[[noreturn]] void throw_damaged() { throw Error("its bzip2 data is damaged"); }

class Bzip2 : public Decoder {
 public:
  bool step(std::string_view& in, std::span<char>& out) override {
    while (!out.empty()) {
      if (level_ == 0 ? start_stream() : current_ ? give_text(out) : start_block(/*more_input=*/!in.empty())) continue;
      take(std::exchange(in, {}));
      break;
    }
    return level_ == 0 && position_ == window_.end();
  }

 private:
  struct Guess {
    uint64_t start = 0;
    // Null until it is decoded.
    std::unique_ptr<Bzip2Block> block;
    char level = 0;
  };

  // These three return false if they need more input.

  bool start_stream() {
    // Zeros may pad the streams, as on a tape.
    while (position_ < window_.end() && window_.byte(position_) == 0) position_ += 8;
    if (position_ < window_.end() && window_.byte(position_) != 'B') throw_damaged();
    if (position_ + kHeaderBits > window_.end()) return false;
    level_ = level_in(window_.bits(position_, kHeaderBits));
    if (level_ == 0) throw_damaged();
    position_ += kHeaderBits;
    stream_crc_ = 0;
    return true;
  }

  bool start_block(bool more_input) {
    const uint64_t after_crc = position_ + kBzip2MagicBits + kCrcBits;
    if (after_crc > window_.end()) return false;
    const uint64_t magic = window_.bits(position_, kBzip2MagicBits);
    const uint32_t crc = window_.bits(position_ + kBzip2MagicBits, kCrcBits);
    if (magic == kBzip2EndMagic && crc == stream_crc_) {
      position_ = (after_crc + 7) / 8 * 8;
      level_ = 0;
      return true;
    }
    if (magic != kBzip2BlockMagic) throw_damaged();

    // The scan has passed this magic, so it is among the guesses.
    while (guesses_.front().start < position_) guesses_.pop_front();
    if (!guesses_.front().block) {
      constexpr uint64_t kMostBitsABlock = 8 << 20;
      if (more_input && guesses_.size() <= batch_ && window_.end() - position_ < batch_ * kMostBitsABlock) return false;
      decode_batch();
    }
    current_ = std::move(guesses_.front().block);
    guesses_.pop_front();
    if (current_->level() != level_) current_ = std::make_unique<Bzip2Block>(position_, level_);
    stream_crc_ = std::rotl(stream_crc_, 1) ^ crc;
    return true;
  }

  bool give_text(std::span<char>& out) {
    if (current_->text.empty()) current_->advance(window_);
    if (current_->state() == Bzip2Block::State::kDamaged) throw_damaged();
    position_ = current_->position();
    if (current_->state() == Bzip2Block::State::kNeedsInput) return false;
    const size_t size = current_->text.copy(out.data(), out.size());
    current_->text.remove_prefix(size);
    out = out.subspan(size);
    if (current_->text.empty() && current_->state() == Bzip2Block::State::kEnded) current_ = nullptr;
    return true;
  }

  // The batches start with one block and grow, so that a look at a file's start costs little.
  void decode_batch() {
    parallel_for(std::min(batch_, guesses_.size()), [&](size_t i) {
      guesses_[i].block = std::make_unique<Bzip2Block>(guesses_[i].start, guesses_[i].level);
      guesses_[i].block->advance(window_);
    });
    constexpr size_t kBlocksAThread = 8;
    constexpr size_t kMostBlocks = 128;
    batch_ = std::min({2 * batch_, kBlocksAThread * thread_count(), kMostBlocks});
  }

  void take(std::string_view bytes) {
    // What lies just behind may still be looked at: a block's last byte, or a header before a magic.
    constexpr uint64_t kKeptBits = 128;
    const uint64_t keep_from = position_ - std::min(position_, kKeptBits);
    window_.drop_before(keep_from);
    while (!guesses_.empty() && guesses_.front().start < keep_from) guesses_.pop_front();
    window_.append(bytes);
    scan();
  }

  void scan() {
    for (; scanned_ + 8 + kBzip2MagicBits <= window_.end(); scanned_ += 8) {
      for (unsigned starts = kStartsBefore[window_.byte(scanned_ + 8)]; starts != 0; starts &= starts - 1) {
        const uint64_t start = scanned_ + std::countr_zero(starts);
        if (window_.bits(start, kBzip2MagicBits) != kBzip2BlockMagic) continue;
        if (start >= kHeaderBits) {
          if (const char level = level_in(window_.bits(start - kHeaderBits, kHeaderBits))) scanned_level_ = level;
        }
        guesses_.push_back({.start = start, .level = scanned_level_});
      }
    }
  }

  BitWindow window_;
  // How far the file is truly decoded. The level is 0 between streams.
  uint64_t position_ = 0;
  char level_ = 0;
  uint32_t stream_crc_ = 0;
  std::unique_ptr<Bzip2Block> current_;

  uint64_t scanned_ = 0;
  char scanned_level_ = '9';
  std::deque<Guess> guesses_;
  size_t batch_ = 1;
};

}  // namespace

std::unique_ptr<Decoder> bzip2_decoder() { return std::make_unique<Bzip2>(); }

}  // namespace footfall
