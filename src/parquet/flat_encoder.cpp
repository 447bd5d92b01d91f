#include "parquet/flat_encoder.h"

#include <arrow/array/array_binary.h>
#include <arrow/chunked_array.h>
#include <arrow/util/bitmap_ops.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "parquet/compressor.h"
#include "parquet/dictionary.h"
#include "parquet/numbers.h"
#include "parquet/packing.h"
#include "parquet/texts.h"

namespace footfall {
namespace {

constexpr int64_t kPageRows = int64_t{1} << 15;
constexpr int64_t kPageBytes = int64_t{1} << 20;

// Booleans, or which rows are not null.
class Bits {
 public:
  using Range = NumberRange<int8_t>;

  size_t size() const { return size_; }
  void truncate(size_t size) { size_ = static_cast<int64_t>(size); }

  // No bitmap means all ones.
  void add(const uint8_t* bitmap, int64_t from, int64_t count) {
    bytes_.resize(arrow::bit_util::BytesForBits(size_ + count));
    bitmap == nullptr ? arrow::bit_util::SetBitsTo(bytes_.data(), size_, count, true)
                      : arrow::internal::CopyBitmap(bitmap, from, count, bytes_.data(), size_);
    size_ += count;
  }
  void add(const arrow::ArrayData& column, int64_t from, int64_t count) {
    add(column.GetValues<uint8_t>(1, 0), column.offset + from, count);
  }

  Range range(size_t from, size_t to) const {
    const auto count = static_cast<int64_t>(to - from);
    const int64_t ones = arrow::internal::CountSetBits(bytes_.data(), static_cast<int64_t>(from), count);
    Range range;
    if (count > 0) range.add(std::array<int8_t, 2>{ones == count, ones > 0});
    return range;
  }

  PageEncoding write(ByteWriter& out) const {
    out.add({reinterpret_cast<const char*>(bytes_.data()), (size() + 7) / 8});
    return PageEncoding::kPlain;
  }

 private:
  std::vector<uint8_t> bytes_;
  int64_t size_ = 0;
};

// Starts a page with its definition levels, after their size. They are the bits of Arrow's validity bitmaps.
void start_page(const arrow::ChunkedArray& rows, ByteWriter& page) {
  page.add("size");
  if (rows.null_count() == 0 || rows.null_count() == rows.length()) {
    add_repeated_run(rows.null_count() == 0 ? 1 : 0, rows.length(), /*width=*/1, page);
  } else {
    Bits valid;
    for (const Column& piece : rows.chunks()) valid.add(piece->null_bitmap_data(), piece->offset(), piece->length());
    start_packed_run(valid.size(), page);
    valid.write(page);
  }
  const size_t end = page.size();
  const auto size = static_cast<uint32_t>(end - sizeof(uint32_t));
  page.truncate(0);
  std::memcpy(page.room_for(end), &size, sizeof(size));
  page.truncate(end);
}

// Stands in for a Dictionary of Bits: nothing is smaller than a bit.
struct NoDictionary {
  explicit NoDictionary(int64_t /*chunk_values*/) {}
  static std::optional<Bits::Range> write(const arrow::ChunkedArray& /*rows*/, ByteWriter& /*page*/) { return {}; }
  static void finish(Chunk& /*chunk*/) {}
};

int64_t rows_per_page(const arrow::ChunkedArray& column) {
  if (column.null_count() == column.length()) return column.length();
  int64_t bytes = 1;
  for (const Column& piece : column.chunks()) {
    if (const auto* texts = dynamic_cast<const arrow::StringArray*>(piece.get())) bytes += texts->total_values_length();
  }
  return std::clamp<int64_t>(kPageBytes * column.length() / bytes, 1, kPageRows);
}

template <typename Values, typename Coder = Dictionary<Values>>
Chunk encode(const std::vector<Column>& pieces) {
  const arrow::ChunkedArray column(pieces);
  const int64_t page_rows = rows_per_page(column);
  Chunk chunk;
  Coder dictionary(column.length() - column.null_count());
  PageCompressor compressor;
  typename Values::Range whole_range;
  Values values;
  ByteWriter page;
  for (int64_t first_row = 0; first_row < column.length(); first_row += page_rows) {
    const auto rows = column.Slice(first_row, page_rows);
    page.truncate(0);
    start_page(*rows, page);
    auto range = dictionary.write(*rows, page);
    PageEncoding encoding = PageEncoding::kDictionary;
    if (!range) {
      values.truncate(0);
      for_each_run(*rows, [&](const auto& piece, int64_t from, int64_t count) { values.add(piece, from, count); });
      encoding = values.write(page);
      range = values.range(0, values.size());
    }
    whole_range.add(*range);
    chunk.pages.push_back(
        {.body = compressor.compress(page.view()),
         .encoding = encoding,
         .first_row = first_row,
         .statistics = {.values = rows->length(), .nulls = rows->null_count(), .bounds = range->bounds()}});
  }
  dictionary.finish(chunk);
  chunk.statistics = {.values = column.length(), .nulls = column.null_count(), .bounds = whole_range.bounds()};
  return chunk;
}

}  // namespace

std::optional<Chunk> encode_flat(const arrow::Field& field, const std::vector<Column>& pieces) {
  if (!field.nullable()) return std::nullopt;
  switch (field.type()->id()) {
    case arrow::Type::STRING:
      return encode<Texts>(pieces);
    case arrow::Type::BOOL:
      return encode<Bits, NoDictionary>(pieces);
    case arrow::Type::DOUBLE:
      return encode<Numbers<double>>(pieces);
    case arrow::Type::INT32:
    case arrow::Type::DATE32:
      return encode<Numbers<int32_t>>(pieces);
    case arrow::Type::TIMESTAMP:
      // Parquet has no seconds, so Arrow scales those.
      if (dynamic_cast<const arrow::TimestampType&>(*field.type()).unit() == arrow::TimeUnit::SECOND) break;
      [[fallthrough]];
    case arrow::Type::INT64:
      return encode<Numbers<int64_t>>(pieces);
    default:
      break;
  }
  return std::nullopt;
}

}  // namespace footfall
