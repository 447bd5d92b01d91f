// Parquet's encodings of integers, as its Encodings.md defines them. Each function appends to `out`.
#pragma once

#include <cstdint>
#include <span>

#include "rows/byte_writer.h"

namespace footfall {

// The two kinds of run in the RLE encoding, of values that have `width` bits. A packed run's bits follow its start.
void add_repeated_run(uint32_t value, size_t count, int width, ByteWriter& out);
void start_packed_run(size_t count, ByteWriter& out);

// RLE_DICTIONARY, for codes up to `highest`.
void add_codes(std::span<const uint32_t> codes, uint32_t highest, ByteWriter& out);

// DELTA_BINARY_PACKED, for int32_t and int64_t.
template <typename T>
void add_deltas(std::span<const T> values, ByteWriter& out);

}  // namespace footfall
