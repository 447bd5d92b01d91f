#include "formats/log/marks.h"

#include <limits>

#include "base/error.h"

// Wider vectors gain nothing here, and scalable ones may exceed a chunk.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | (HWY_AVX2 - 1) | HWY_ALL_SVE)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formats/log/marks.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace footfall::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr size_t kChunk = 64;

struct ChunkBits {
  uint64_t marks = 0;
  uint64_t newlines = 0;
};

HWY_INLINE ChunkBits classify(const char* chunk) {
  const hn::CappedTag<int8_t, kChunk> tag;
  ChunkBits bits;
  HWY_UNROLL(4)
  for (size_t at = 0; at < kChunk; at += hn::Lanes(tag)) {
    const auto bytes = hn::LoadU(tag, reinterpret_cast<const int8_t*>(chunk + at));
    const auto quoting = hn::Or(hn::Eq(bytes, hn::Set(tag, '"')), hn::Eq(bytes, hn::Set(tag, '\\')));
    // As signed numbers, non-ASCII bytes are below the space too.
    bits.marks |= hn::BitsFromMask(tag, hn::Or(quoting, hn::Lt(bytes, hn::Set(tag, ' ')))) << at;
    bits.newlines |= hn::BitsFromMask(tag, hn::Eq(bytes, hn::Set(tag, '\n'))) << at;
  }
  return bits;
}

// Writes a few positions too many rather than branch on how many there are.
HWY_INLINE uint32_t* write_positions(uint64_t bits, size_t start, uint32_t* out) {
  constexpr size_t kAtOnce = 5;
  uint32_t* const end = out + hwy::PopCount(bits);
  do {
    HWY_UNROLL(5)
    for (size_t i = 0; i < kAtOnce; ++i, bits &= bits - 1) *out++ = start + __builtin_ctzg(bits, 64);
  } while (out < end);
  return end;
}

size_t scan(std::string_view block, uint32_t* positions) {
  size_t newlines = 0;
  size_t at = 0;
  for (; at + kChunk <= block.size(); at += kChunk) {
    const ChunkBits bits = classify(block.data() + at);
    newlines += hwy::PopCount(bits.newlines);
    positions = write_positions(bits.marks, at, positions);
  }
  const ChunkBits last = classify(block.data() + at);
  const uint64_t inside = (uint64_t{1} << (block.size() - at)) - 1;
  write_positions(last.marks & inside, at, positions);
  return newlines + hwy::PopCount(last.newlines & inside);
}

}  // namespace
}  // namespace footfall::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace footfall {

HWY_EXPORT(scan);

Marks find_marks(std::string_view block) {
  if (block.size() > std::numeric_limits<int32_t>::max()) throw Error("A line of the log is longer than 2 GB.");
  constexpr size_t kSpare = 8;
  Marks marks{.positions = Bytes((block.size() + kSpare) * sizeof(uint32_t))};
  marks.newlines = HWY_DYNAMIC_DISPATCH(scan)(block, marks.positions.data<uint32_t>());
  return marks;
}

}  // namespace footfall
#endif
