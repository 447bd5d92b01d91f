#include "formats/csv/byte_map.h"

// Scalable vectors may be longer than a word has bits.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | (HWY_AVX2 - 1) | HWY_ALL_SVE)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formats/csv/byte_map.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace footfall::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

void map_bytes(const int8_t* text, char first, char second, uint64_t* words, size_t count) {
  const hn::CappedTag<int8_t, 64> tag;
  const auto firsts = hn::Set(tag, first);
  const auto seconds = hn::Set(tag, second);
  for (size_t i = 0; i < count; ++i, text += 64) {
    uint64_t word = 0;
    HWY_UNROLL(4)
    for (size_t lane = 0; lane < 64; lane += hn::Lanes(tag)) {
      const auto bytes = hn::LoadU(tag, text + lane);
      word |= hn::BitsFromMask(tag, hn::Or(hn::Eq(bytes, firsts), hn::Eq(bytes, seconds))) << lane;
    }
    words[i] = word;
  }
}

}  // namespace
}  // namespace footfall::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace footfall {

HWY_EXPORT(map_bytes);

ByteMap::ByteMap(std::string_view text, char first, char second) : words_(((text.size() / 64) + 1) * sizeof(uint64_t)) {
  const size_t last = text.size() / 64;
  auto* words = words_.data<uint64_t>();
  HWY_DYNAMIC_DISPATCH(map_bytes)(reinterpret_cast<const int8_t*>(text.data()), first, second, words, last + 1);
  words[last] |= uint64_t{1} << (text.size() % 64);
}

}  // namespace footfall
#endif
