#include "parquet/packing.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>

namespace footfall {
namespace {

static_assert(std::endian::native == std::endian::little);

// Values are packed eight at a time, which always fills whole bytes.
constexpr size_t kGroup = 8;

void add_varint(uint64_t number, ByteWriter& out) {
  for (; number >= 0x80; number >>= 7) out.add(static_cast<char>(number | 0x80));
  out.add(static_cast<char>(number));
}

void add_zigzag(int64_t number, ByteWriter& out) {
  add_varint((static_cast<uint64_t>(number) << 1) ^ static_cast<uint64_t>(number >> 63), out);
}

// With the width a constant, this unrolls to a shift and an OR a value. It writes up to 8 bytes too many.
template <typename U, size_t kWidth>
void pack_groups(const U* values, size_t groups, char* out) {
  for (; groups > 0; --groups, values += kGroup, out += kWidth) {
    uint64_t word = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < kGroup; ++i) {
      const size_t shift = i * kWidth % 64;
      word |= uint64_t{values[i]} << shift;
      if (shift + kWidth < 64) continue;
      std::memcpy(out + (i * kWidth / 64 * 8), &word, 8);
      word = uint64_t{values[i]} >> 1 >> (63 - shift);
    }
    std::memcpy(out + (kWidth / 8 * 8), &word, 8);
  }
}

template <typename U>
void pack(const U* values, size_t groups, size_t width, ByteWriter& out) {
  static constexpr auto kPackers = []<size_t... kWidths>(std::index_sequence<kWidths...>) {
    return std::array{pack_groups<U, kWidths>...};
  }(std::make_index_sequence<std::numeric_limits<U>::digits + 1>());
  char* start = out.room_for((groups * width) + 8);
  kPackers[width](values, groups, start);
  out.end_at(start + (groups * width));
}

void add_packed_run(std::span<const uint32_t> codes, int width, ByteWriter& out) {
  if (codes.empty()) return;
  start_packed_run(codes.size(), out);
  pack(codes.data(), codes.size() / kGroup, width, out);
  if (codes.size() % kGroup == 0) return;
  std::array<uint32_t, kGroup> last{};
  std::ranges::copy(codes.last(codes.size() % kGroup), last.begin());
  pack(last.data(), 1, width, out);
}

template <size_t kCount>
bool all_equal(const uint32_t* codes, uint32_t code) {
  uint32_t differences = 0;
  for (size_t i = 0; i < kCount; ++i) differences |= codes[i] ^ code;
  return differences == 0;
}

constexpr size_t kMiniblock = 32;
constexpr size_t kMiniblocks = 8;
constexpr size_t kBlock = kMiniblock * kMiniblocks;

// Of the differences between `values[0 .. kBlock]`, the first `count` matter. All arithmetic wraps, as readers' does.
template <typename T>
void add_delta_block(const T* values, size_t count, ByteWriter& out) {
  using U = std::make_unsigned_t<T>;
  std::array<U, kBlock> deltas;
  T least = std::numeric_limits<T>::max();
  for (size_t i = 0; i < kBlock; ++i) {
    deltas[i] = static_cast<U>(values[i + 1]) - static_cast<U>(values[i]);
    least = std::min(least, static_cast<T>(deltas[i]));
  }
  add_zigzag(least, out);
  std::array<char, kMiniblocks> widths{};
  for (size_t mini = 0; mini * kMiniblock < count; ++mini) {
    U bits = 0;
    for (size_t i = 0; i < kMiniblock; ++i) bits |= deltas[(mini * kMiniblock) + i] -= static_cast<U>(least);
    widths[mini] = static_cast<char>(std::bit_width(bits));
  }
  out.add({widths.data(), widths.size()});
  for (size_t mini = 0; mini < kMiniblocks; ++mini) {
    pack(&deltas[mini * kMiniblock], kMiniblock / kGroup, widths[mini], out);
  }
}

}  // namespace

void add_repeated_run(uint32_t value, size_t count, int width, ByteWriter& out) {
  add_varint(count << 1, out);
  for (int bit = 0; bit < width; bit += 8) out.add(static_cast<char>(value >> bit));
}

void start_packed_run(size_t count, ByteWriter& out) { add_varint(((count + kGroup - 1) / kGroup << 1) | 1, out); }

void add_codes(std::span<const uint32_t> codes, uint32_t highest, ByteWriter& out) {
  // Shorter runs would slow the writer and the readers, and zstd shrinks them anyway.
  constexpr size_t kShortestRun = 32;
  const int width = std::bit_width(highest | 1);
  out.add(static_cast<char>(width));
  size_t written = 0;
  for (size_t at = 0; at + kShortestRun <= codes.size();) {
    const uint32_t code = codes[at];
    size_t end = at + kShortestRun;
    if (all_equal<kShortestRun>(&codes[at], code)) {
      while (end + kGroup <= codes.size() && all_equal<kGroup>(&codes[end], code)) end += kGroup;
      while (end < codes.size() && codes[end] == code) ++end;
      add_packed_run(codes.subspan(written, at - written), width, out);
      add_repeated_run(code, end - at, width, out);
      written = end;
    }
    at = end;
  }
  add_packed_run(codes.subspan(written), width, out);
}

template <typename T>
void add_deltas(std::span<const T> values, ByteWriter& out) {
  add_varint(kBlock, out);
  add_varint(kMiniblocks, out);
  add_varint(values.size(), out);
  add_zigzag(values.empty() ? 0 : values[0], out);
  for (; values.size() > kBlock; values = values.subspan(kBlock)) add_delta_block(values.data(), kBlock, out);
  if (values.size() < 2) return;
  std::array<T, kBlock + 1> last;
  std::fill(std::ranges::copy(values, last.begin()).out, last.end(), values.back());
  add_delta_block(last.data(), values.size() - 1, out);
}

template void add_deltas(std::span<const int32_t>, ByteWriter&);
template void add_deltas(std::span<const int64_t>, ByteWriter&);

}  // namespace footfall
