#include <arrow/array/array_base.h>
#include <arrow/array/util.h>
#include <arrow/io/memory.h>
#include <arrow/json/from_string.h>
#include <arrow/record_batch.h>
#include <arrow/table.h>
#include <arrow/type.h>
#include <gmock/gmock.h>
#include <parquet/arrow/writer.h>
#include <parquet/file_reader.h>
#include <parquet/page_index.h>
#include <parquet/statistics.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "base/parallel.h"
#include "base/random.h"
#include "base/text.h"
#include "parquet/reader.h"
#include "parquet/writer.h"
#include "rows/builders.h"

namespace footfall {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Column from_json(const Type& type, const std::string& json) {
  return value(arrow::json::ArrayFromJSONString(type, json));
}

Batch batch_of(const std::vector<Column>& columns) {
  arrow::FieldVector fields;
  for (const Column& column : columns)
    fields.push_back(arrow::field(fmt::format("c{}", fields.size()), column->type()));
  return arrow::RecordBatch::Make(arrow::schema(fields), columns[0]->length(), columns);
}

std::string written(const Batch& batch, ParquetLayout layout = {}, int64_t slice = 5000) {
  std::string file;
  ParquetWriter writer([&](std::string_view bytes) { file += bytes; }, batch->schema(), layout);
  for (int64_t row = 0; row < batch->num_rows(); row += slice) writer.append(batch->Slice(row, slice));
  writer.finish();
  return file;
}

std::unique_ptr<parquet::ParquetFileReader> inspect(std::string_view file) {
  return parquet::ParquetFileReader::Open(
      std::make_shared<arrow::io::BufferReader>(std::make_shared<arrow::Buffer>(file)));
}

// Picks which value each row has, in runs or not, from few or many, and changes its habits now and then.
Column random_positions(Random& random, int64_t rows, uint64_t values) {
  NumberBuilder<int64_t> positions(arrow::int64(), rows);
  uint64_t choices = 1;
  uint64_t position = 0;
  double nulls = 0;
  double repeats = 0;
  for (int64_t row = 0; row < rows; ++row) {
    if (row == 0 || random.below(rows) == 0) {
      choices = std::max<uint64_t>(1, values >> (random.chance(0.4) ? 0 : random.below(std::bit_width(values))));
      nulls = std::array{0.0, 0.0, 0.1, 0.95, 1.0}[random.below(5)];
      repeats = std::array{0.0, 0.0, 0.98}[random.below(3)];
    }
    if (!random.chance(repeats)) position = random.below(choices);
    random.chance(nulls) ? positions.add_null() : positions.add(static_cast<int64_t>(position));
  }
  return positions.finish();
}

template <typename T>
Column random_numbers(Random& random, const Type& type, size_t count, const std::vector<T>& extremes) {
  NumberBuilder<T> numbers(type, count);
  const uint64_t shift = random.below(64);
  const double odd = random.chance(0.5) ? 2.0 / static_cast<double>(count) : 0;
  for (size_t i = 0; i < count; ++i) {
    numbers.add(random.chance(odd) ? extremes[random.below(extremes.size())]
                                   : static_cast<T>(static_cast<int64_t>(random.next()) >> shift));
  }
  return numbers.finish();
}

Column random_texts(Random& random, size_t count) {
  const std::vector<std::string> letters{"a", "b", "7", std::string(1, '\0'), "\x7f", "é", "ÿ", "\U0010ffff"};
  const uint64_t longest = std::array{2, 8, 24}[random.below(3)];
  const std::string prefix(std::array{0, 0, 9, 62}[random.below(4)], 'p');
  TextBuilder texts(count, 0);
  for (size_t i = 0; i < count; ++i) {
    std::string text = prefix;
    for (uint64_t length = random.below(longest); length > 0; --length) text += letters[random.below(letters.size())];
    texts.add(text);
  }
  return texts.finish();
}

constexpr int kFlatKinds = 7;

Column random_values(Random& random, uint64_t kind, size_t count) {
  using Real = std::numeric_limits<double>;
  const std::vector<std::pair<Type, std::string>> others{
      {arrow::null(), "[null]"},
      {arrow::int8(), "[-128, 127]"},
      {arrow::uint64(), "[0, 18446744073709551615]"},
      {arrow::float32(), "[NaN, -0.0, 1.5]"},
      {arrow::binary(), R"(["", "\u0000"])"},
      {arrow::decimal128(38, 2), R"(["-0.01", "999999999999999999999999999999999999.99"])"},
      {arrow::time64(arrow::TimeUnit::MICRO), "[0, 86399999999]"},
      {arrow::list(arrow::list(arrow::utf8())), R"([[], [null, [], ["a", null]], [["b"]]])"},
      {arrow::struct_({arrow::field("a", time_type()), arrow::field("b", arrow::null())}), "[[1, null], [null, null]]"},
      {arrow::map(arrow::utf8(), arrow::float64()), R"([[], [["a", 1], ["b", null]]])"}};
  switch (kind) {
    case 0:
    case 1:
      return random_texts(random, count);
    case 2:
      return random_numbers<int64_t>(random, random.chance(0.5) ? arrow::int64() : time_type(), count,
                                     {INT64_MIN, INT64_MAX});
    case 3:
      return random_numbers<int32_t>(random, random.chance(0.5) ? arrow::int32() : arrow::date32(), count,
                                     {INT32_MIN, INT32_MAX});
    case 4:
    case 5:
      return random_numbers<double>(random, arrow::float64(), count,
                                    {Real::quiet_NaN(), -0.0, 0.0, Real::infinity(), -Real::infinity()});
    case 6:
      return from_json(arrow::boolean(), random.chance(0.5) ? "[true, false]" : "[false, true]");
    default:
      const auto& [type, json] = others[random.below(others.size())];
      return from_json(type, json);
  }
}

Column random_column(Random& random, uint64_t kind, int64_t rows) {
  const Column values = random_values(random, kind, 2 * rows);
  return take(values, random_positions(random, rows, values->length()));
}

template <typename T>
T decoded(const std::string& plain) {
  if constexpr (std::is_same_v<T, std::string_view>) {
    EXPECT_TRUE(is_utf8(plain));
    EXPECT_LE(plain.size(), 64);
    return plain;
  } else {
    T number{};
    EXPECT_EQ(plain.size(), sizeof(T));
    std::memcpy(&number, plain.data(), sizeof(T));
    return number;
  }
}

template <typename T>
std::vector<T> values_of(const Column& column) {
  const arrow::ArrayData& data = *column->data();
  std::vector<T> values;
  for (int64_t row = 0; row < data.length; ++row) {
    if (column->IsNull(row)) continue;
    if constexpr (std::is_same_v<T, std::string_view>) {
      const int32_t* offsets = data.GetValues<int32_t>(1) + row;
      values.emplace_back(data.GetValues<char>(2, offsets[0]), offsets[1] - offsets[0]);
    } else if constexpr (std::is_same_v<T, bool>) {
      values.push_back(arrow::bit_util::GetBit(data.GetValues<uint8_t>(1, 0), data.offset + row));
    } else {
      values.push_back(data.GetValues<T>(1)[row]);
    }
  }
  return values;
}

template <typename T>
void check_statistics(parquet::ParquetFileReader& file, int group, const Column& column) {
  const auto chunk = file.metadata()->RowGroup(group)->ColumnChunk(0)->encoded_statistics();
  const std::vector<T> values = values_of<T>(column);
  const bool has_nan = std::ranges::any_of(values, [](T a) { return std::not_equal_to<T>()(a, a); });
  EXPECT_EQ(chunk->null_count, column->null_count());
  ASSERT_EQ(chunk->has_min, !values.empty() && !has_nan);
  if (!chunk->has_min) return;
  const auto [min, max] = std::ranges::minmax(values);
  constexpr bool kIsText = std::is_same_v<T, std::string_view>;
  EXPECT_EQ(chunk->is_max_value_exact, !kIsText);
  bool is_tight = true;
  if constexpr (kIsText) is_tight = std::max(min.size(), max.size()) <= 64;
  EXPECT_TRUE(is_tight ? decoded<T>(chunk->min()) == min : decoded<T>(chunk->min()) <= min);
  EXPECT_TRUE(is_tight ? decoded<T>(chunk->max()) == max : decoded<T>(chunk->max()) >= max);

  const auto indexes = file.GetPageIndexReader()->RowGroup(group);
  const auto bounds = indexes->GetColumnIndex(0);
  const auto pages = indexes->GetOffsetIndex(0)->page_locations();
  for (size_t page = 0; page < pages.size(); ++page) {
    const int64_t end = page + 1 < pages.size() ? pages[page + 1].first_row_index : column->length();
    const Column rows = column->Slice(0, end)->Slice(pages[page].first_row_index);
    EXPECT_EQ(bounds->null_counts()[page], rows->null_count());
    ASSERT_EQ(bounds->null_pages()[page], rows->null_count() == rows->length());
    if (bounds->null_pages()[page]) continue;
    const auto [low, high] = std::ranges::minmax(values_of<T>(rows));
    EXPECT_LE(decoded<T>(bounds->encoded_min_values()[page]), low);
    EXPECT_GE(decoded<T>(bounds->encoded_max_values()[page]), high);
  }
}

// Also checks the statistics of the first column, which must be of a flat kind.
void check_round_trip(const Batch& batch, const std::string& file) {
  const ParquetReader reader(file, "test");
  ASSERT_TRUE(reader.schema()->Equals(*batch->schema())) << reader.schema()->ToString();
  const auto inspected = inspect(file);
  int64_t row = 0;
  for (int group = 0; group < reader.groups(); row += reader.rows_in(group++)) {
    const Batch expected = batch->Slice(row, reader.rows_in(group));
    EXPECT_TRUE(reader.read(group, batch->schema())
                    ->Equals(*expected, arrow::EqualOptions().nans_equal(true).signed_zeros_equal(false)));
    const Column first = expected->column(0);
    const arrow::Type::type id = first->type_id();
    (id == arrow::Type::STRING          ? check_statistics<std::string_view>
     : id == arrow::Type::BOOL          ? check_statistics<bool>
     : id == arrow::Type::DOUBLE        ? check_statistics<double>
     : first->type()->bit_width() == 32 ? check_statistics<int32_t>
                                        : check_statistics<int64_t>)(*inspected, group, first);
  }
  EXPECT_EQ(row, batch->num_rows());
}

TEST(Parquet, RandomTablesReadBackWithTrueStatistics) {
  for (uint64_t seed = 0; seed < 250; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const ThreadLimit threads(1 + random.below(2));
    const auto rows = static_cast<int64_t>(1 + random.below(uint64_t{4} << random.below(10)));
    std::vector<Column> columns{random_column(random, random.below(kFlatKinds), rows)};
    while (random.chance(0.6)) columns.push_back(random_column(random, random.below(2 * kFlatKinds), rows));
    const auto part = [&](int64_t most_parts) {
      return 1 + (rows / static_cast<int64_t>(1 + random.below(most_parts)));
    };
    const Batch batch = batch_of(columns);
    check_round_trip(batch, written(batch, {.group_rows = part(3), .group_bytes = 100 * part(4)}, part(9)));
  }
}

TEST(Parquet, ChunksOfSeveralPagesReadBack) {
  for (uint64_t seed = 0; seed < kFlatKinds; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Batch batch = batch_of({random_column(random, seed, 70'000), random_column(random, kFlatKinds, 70'000)});
    check_round_trip(batch, written(batch, {}, 9999));
  }
}

TEST(Parquet, GivesUpADictionaryMidway) {
  NumberBuilder<int64_t> numbers(arrow::int64(), 90'000);
  for (int64_t i = 0; i < 90'000; ++i) numbers.add(i < 40'000 ? i / 100 : -i);
  const Column column = numbers.finish();
  for (const Batch& batch : {batch_of({column}), batch_of({cast(column, arrow::utf8())})}) {
    const std::string file = written(batch);
    check_round_trip(batch, file);
    const auto inspected = inspect(file);
    // The dictionary, its page, and the pages after.
    EXPECT_EQ(inspected->metadata()->RowGroup(0)->ColumnChunk(0)->encoding_stats().size(), 3);
  }
}

TEST(Parquet, HugeTextsEndAGroupAndKeepTheFooterSmall) {
  TextBuilder texts(3, 0);
  for (const char letter : {'a', 'b', 'c'}) texts.add(std::string(3 << 20, letter));
  const Batch batch = batch_of({texts.finish()});
  const std::string file = written(batch, {.group_bytes = 7 << 20});
  check_round_trip(batch, file);
  EXPECT_EQ(ParquetReader(file, "huge").groups(), 2);
  EXPECT_LT(file.size(), 4000);
}

TEST(Parquet, IgnoresWhatLiesUnderANull) {
  const Column texts = from_json(arrow::utf8(), R"(["a", "zzz", "b"])");
  texts->data()->buffers[0] = arrow::Buffer::FromString("\x05");
  texts->data()->null_count = 1;
  const Batch batch = batch_of({arrow::MakeArray(texts->data())});
  check_round_trip(batch, written(batch));
}

TEST(Parquet, NamesAColumnThatItCannotHold) {
  for (const Column& column :
       {from_json(arrow::month_day_nano_interval(), "[[1, 2, 3]]"), from_json(arrow::struct_({}), "[[]]")}) {
    EXPECT_THAT([&] { written(batch_of({column})); }, ThrowsMessage<Error>(HasSubstr("column 'c0'")));
  }
}

TEST(Parquet, PassesOnWhatTheSinkThrows) {
  const Batch batch = batch_of({from_json(arrow::int64(), "[1, 2, 3]")});
  for (int calls = 0; calls < 4; ++calls) {
    const auto out = [left = calls](std::string_view) mutable {
      if (left-- == 0) throw Interrupted();
    };
    ParquetWriter writer(out, batch->schema(), {.group_rows = 1});
    EXPECT_THROW((writer.append(batch), writer.finish()), Interrupted);
  }
}

TEST(Parquet, ReadsJustTheWantedColumns) {
  const std::string file =
      written(batch_of({from_json(arrow::list(arrow::utf8()), "[[], []]"), from_json(arrow::int32(), "[1, 2]")}));
  const ParquetReader reader(file, "test");
  const Batch batch = reader.read(0, arrow::schema({{"new", arrow::utf8()}, {"C1", arrow::int64()}}));
  EXPECT_EQ(batch->column(0)->null_count(), 2);
  EXPECT_THAT(values_of<int64_t>(batch->column(1)), ElementsAre(1, 2));
  EXPECT_EQ(reader.read(0, arrow::schema(arrow::FieldVector()))->num_rows(), 2);
}

TEST(Parquet, ReadsOtherWritersTypesAsOurs) {
  const Batch theirs = batch_of({from_json(arrow::dictionary(arrow::int32(), arrow::utf8()), R"(["a"])"),
                                 from_json(arrow::large_list(arrow::large_utf8()), R"([["b"]])"),
                                 from_json(arrow::timestamp(arrow::TimeUnit::MILLI, "Asia/Tokyo"), "[1]")});
  const auto out = value(arrow::io::BufferOutputStream::Create());
  ok(parquet::arrow::WriteTable(*value(arrow::Table::FromRecordBatches({theirs})), arrow::default_memory_pool(), out, 1,
                                parquet::default_writer_properties(),
                                parquet::ArrowWriterProperties::Builder().store_schema()->build()));
  const std::string file = value(out->Finish())->ToString();
  const ParquetReader reader(file, "theirs");
  const Batch ours = batch_of({from_json(arrow::utf8(), R"(["a"])"),
                               from_json(arrow::list(arrow::utf8()), R"([["b"]])"), from_json(time_type(), "[1000]")});
  EXPECT_TRUE(reader.read(0, reader.schema())->Equals(*ours));
}

TEST(Parquet, NamesADamagedFile) {
  const auto read = [](const std::string& file) {
    return [file] {
      const ParquetReader reader(file, "part-7");
      reader.read(0, reader.schema());
    };
  };
  std::string file = written(batch_of({from_json(arrow::utf8(), R"(["first", "second"])")}));
  EXPECT_THAT(read(""), ThrowsMessage<Error>(HasSubstr("part-7")));
  EXPECT_THAT(read(file.substr(0, file.size() - 1)), ThrowsMessage<Error>(HasSubstr("part-7")));
  ++file[file.find("firstsecond")];
  EXPECT_THAT(read(file), ThrowsMessage<Error>(AllOf(HasSubstr("part-7"), HasSubstr("checksum"))));

  // Together the two are UTF-8, but neither is alone.
  TextBuilder halves(2, 0);
  halves.add("\xc3");
  halves.add("\xa9");
  EXPECT_THAT(read(written(batch_of({halves.finish()}))), ThrowsMessage<Error>(HasSubstr("UTF8")));
}

}  // namespace
}  // namespace footfall
