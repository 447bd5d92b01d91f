#include "output/output.h"

#include <arrow/array/array_base.h>
#include <arrow/json/from_string.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <string>

#include "base/random.h"
#include "base/time.h"
#include "parquet/reader.h"

namespace footfall {
namespace {

using arrow::field;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;
using testing::ThrowsMessage;
using enum OutputForm;

Batch batch_of(const arrow::FieldVector& fields, const std::string& json_rows) {
  return value(
      arrow::RecordBatch::FromStructArray(value(arrow::json::ArrayFromJSONString(arrow::struct_(fields), json_rows))));
}

Rows one_column(const Type& type, const std::string& json_values) {
  const Column column = value(arrow::json::ArrayFromJSONString(type, json_values));
  return rows_of(arrow::RecordBatch::Make(arrow::schema({field("v", type)}), column->length(), {column}));
}

// 0, 1, 2 ... in slices.
Rows counting(int count, int slice) {
  std::string numbers = "[[0]";
  for (int i = 1; i < count; ++i) numbers += fmt::format(",[{}]", i);
  const Batch all = batch_of({field("n", arrow::int64())}, numbers + "]");
  return {.schema = all->schema(), .stream = [=](const Sink& sink) {
            run_in_order((count / slice) + 1,
                         [&](size_t i) { return sink(all->Slice(static_cast<int64_t>(i) * slice, slice)); });
          }};
}

std::string printed(const Rows& rows, OutputForm form, Screen screen = {}) {
  std::string text;
  write_rows(rows, form, [&](std::string_view bytes) { text += bytes; }, screen);
  return text;
}

TEST(Output, NamesItsForms) {
  EXPECT_EQ(parse_output_form("jsonl"), kJsonl);
  EXPECT_THAT([] { parse_output_form("json"); }, ThrowsMessage<UsageError>(HasSubstr("Did you mean 'jsonl'?")));
}

TEST(Output, TsvKeepsEveryTextApart) {
  EXPECT_EQ(printed(one_column(arrow::utf8(), R"([null, "", "\"\"", "a\tb\r\n", "a\\tb", "\"é\""])"), kTsv), R"(v

""
\"\"
a\tb\r\n
a\\tb
"é"
)");
}

TEST(Output, CsvGuardsTextButNotNumbers) {
  const Batch batch = batch_of({field("=a", arrow::utf8()), field("n", arrow::int8())},
                               R"([["-1", -1], ["@a,\"b\"", null], ["", 0], [null, 1], ["\tx", 2], ["a;=b", 3]])");
  EXPECT_EQ(printed(rows_of(batch), kCsv),
            "'=a,n\r\n'-1,-1\r\n\"'@a,\"\"b\"\"\",\r\n\"\",0\r\n,1\r\n\"'\tx\",2\r\n\"a;=b\",3\r\n");
}

TEST(Output, PrintsEachTypeExactly) {
  struct Case {
    Type type;
    std::string value, text, json;
  };
  const Type nested = arrow::struct_({field("a\"", arrow::list(arrow::date32()))});
  const std::vector<Case> cases{
      {arrow::int64(), "-9223372036854775808", "-9223372036854775808"},
      {arrow::uint64(), "18446744073709551615", "18446744073709551615"},
      {arrow::boolean(), "true", "true"},
      {arrow::null(), "null", "", "null"},
      {arrow::float64(), "12.0", "12", "12.0"},
      {arrow::float64(), "-0.0", "-0", "-0.0"},
      {arrow::float64(), "123456789012.0", "123456789012", "123456789012.0"},
      {arrow::float64(), "0.30000000000000004", "0.30000000000000004"},
      {arrow::float64(), "1e300", "1e+300"},
      {arrow::float64(), "NaN", "NaN", R"("NaN")"},
      {arrow::float64(), "-Inf", "-Infinity", R"("-Infinity")"},
      {arrow::float32(), "0.1", "0.1"},
      {arrow::decimal128(38, 10), R"("-0.0000000012")", "-0.0000000012"},
      {arrow::decimal128(38, 0), R"("99999999999999999999999")", "99999999999999999999999"},
      {time_type(), "1709632801000000", "2024-03-05T10:00:01Z", R"("2024-03-05T10:00:01Z")"},
      {time_type(), "-9223372036854775807", "-infinity", R"("-infinity")"},
      {arrow::timestamp(arrow::TimeUnit::NANO), "-1", "1969-12-31T23:59:59.999999999Z",
       R"("1969-12-31T23:59:59.999999999Z")"},
      {arrow::timestamp(arrow::TimeUnit::SECOND), "1", "1970-01-01T00:00:01Z", R"("1970-01-01T00:00:01Z")"},
      {arrow::date32(), "2147483647", "infinity", R"("infinity")"},
      {arrow::time64(arrow::TimeUnit::MICRO), "3601500000", "01:00:01.500000", R"("01:00:01.500000")"},
      {arrow::month_day_nano_interval(), "[1, 2, -3500000000]", "P1M2DT-3.5S", R"("P1M2DT-3.5S")"},
      {arrow::binary(), R"("a\u0000")", R"(a\\x00)", R"("a\\x00")"},
      {arrow::utf8(), R"("\u001b\"")", "\x1b\"", R"("\u001b\"")"},
      {nested, "[[0, null]]", R"({"a\\"":["1970-01-01",null]})", R"({"a\"":["1970-01-01",null]})"},
      {arrow::map(arrow::int32(), arrow::utf8()), R"([[1, "a"], [2, null]])", R"({"1":"a","2":null})"},
  };
  for (const auto& [type, given, text, json] : cases) {
    const Rows rows = one_column(type, "[" + given + "]");
    EXPECT_EQ(printed(rows, kTsv), "v\n" + text + "\n");
    EXPECT_EQ(printed(rows, kJsonl), "{\"v\":" + (json.empty() ? text : json) + "}\n");
  }
}

TEST(Output, ShortcutsAgreeWithThePlainWay) {
  Random random(1);
  std::string json = "[[0, 0, \"\"]";
  std::string expected = "n\tt\ts\n0\t1970-01-01T00:00:00Z\t\"\"\n";
  for (int i = 0; i < 5000; ++i) {
    const int64_t number = static_cast<int64_t>(random.next()) >> random.below(64);
    const Micros time = random.chance(0.9) ? number / kSecond * kSecond : number;
    json += fmt::format(",[{}, {}, \"a\"]", number, time);
    expected += fmt::format("{}\t{}\ta\n", number, format_time(time));
  }
  const Batch batch =
      batch_of({field("n", arrow::int64()), field("t", time_type()), field("s", arrow::utf8())}, json + "]");
  EXPECT_EQ(printed(rows_of(batch), kTsv), expected);
}

TEST(Output, FindsALoneSpecialCharacterAnywhere) {
  for (const size_t place : {1, 63, 64, 130}) {
    const auto among_letters = [&](const std::string& text) {
      return std::string(place, 'a') + text + std::string(70, 'b');
    };
    const auto column = [&](const std::string& text) {
      return one_column(arrow::utf8(), "[\"" + among_letters(text) + "\"]");
    };
    EXPECT_THAT(printed(column("\\\\"), kTsv), HasSubstr("a\\\\b"));
    EXPECT_THAT(printed(column("\\n"), kTsv), HasSubstr("a\\nb"));
    EXPECT_THAT(printed(column("\\\""), kJsonl), HasSubstr("a\\\"b"));
    EXPECT_THAT(printed(column(","), kCsv), EndsWith("b\"\r\n"));
  }
  EXPECT_EQ(printed(one_column(arrow::utf8(), R"(["a", "+1"])"), kCsv), "v\r\na\r\n'+1\r\n");
}

TEST(Output, PrintsSlicesOfNestedColumns) {
  const Type type = arrow::list(arrow::struct_({field("m", arrow::map(arrow::utf8(), arrow::int32()))}));
  const Batch batch = collect_one(one_column(type, R"([[[[["a", 1]]]], [null, [[["b", 2]]]]])"));
  EXPECT_EQ(printed(rows_of(batch->Slice(1)), kJsonl), "{\"v\":[null,{\"m\":{\"b\":2}}]}\n");
}

TEST(Output, TableAlignsAndShowsControls) {
  const Batch batch = batch_of({field("name", arrow::utf8()), field("n", arrow::int32())},
                               R"([["日本語", 1], ["\u001b[2J\n", 100], ["\u009b\u202e", null]])");
  EXPECT_EQ(printed(rows_of(batch), kTable), R"(name             n
------------  ----
日本語           1
\u001b[2J\n    100
\u009b\u202e  null
)");
  EXPECT_THAT(printed(rows_of(batch), kTable, {.width = 80, .colour = true}), EndsWith("\x1b[2mnull\x1b[0m\n"));
}

TEST(Output, TableFitsATerminal) {
  const Rows rows = rows_of(batch_of({field("a", arrow::utf8()), field("b", arrow::int64()), field("c", time_type())},
                                     R"([["日本語日本語日本語日本語", 123456, 0]])"));
  EXPECT_THAT(printed(rows, kTable, {.width = 44}), EndsWith("\n日本語日本語…   123456  1970-01-01T00:00:00Z\n"));
  EXPECT_THAT(printed(rows, kTable, {.width = 21}),
              EndsWith("\n日本語日本語…  123456\n1 row, 3 columns (2 shown). Add -o tsv to see all.\n"));
}

TEST(Output, OnlyATerminalLeavesRowsOut) {
  for (const int slice : {7, 33, 5000}) {
    const std::string shown = printed(counting(1000, slice), kTable, {.width = 80});
    EXPECT_THAT(shown, StartsWith("  n\n---\n  0\n"));
    EXPECT_THAT(shown, HasSubstr("\n 19\n  …\n980\n"));
    EXPECT_THAT(shown, EndsWith("\n999\n1,000 rows (40 shown). Add -o tsv to see all.\n"));
  }
  EXPECT_EQ(std::ranges::count(printed(counting(40, 7), kTable, {.width = 80}), '\n'), 42);
  EXPECT_EQ(std::ranges::count(printed(counting(60'000, 5000), kTable), '\n'), 60'002);
}

TEST(Output, BareRowsAreJustTheirValues) {
  Rows rows = one_column(arrow::utf8(), R"(["a\tb", "\u001b"])");
  rows.bare = true;
  EXPECT_EQ(printed(rows, kTsv), "a\\tb\n\x1b\n");
  EXPECT_EQ(printed(rows, kTable, {.width = 80}), "a\\tb\n\\u001b\n");
  EXPECT_THAT(printed(rows, kCsv), StartsWith("v\r\n"));
}

TEST(Output, AnEmptyResultHasItsHeading) {
  const Rows rows = one_column(arrow::utf8(), "[]");
  EXPECT_EQ(printed(rows, kTsv), "v\n");
  EXPECT_EQ(printed(rows, kTable), "v\n-\n");
  EXPECT_EQ(printed(rows, kJsonl), "");
  const std::string file = printed(rows, kParquet);
  EXPECT_EQ(ParquetReader(file, "empty").schema()->field_names(), Names{"v"});
}

TEST(Output, AnEarlyFailurePrintsNothing) {
  Rows rows = one_column(arrow::utf8(), "[]");
  rows.stream = [](const Sink&) { throw Interrupted(); };
  for (const OutputForm form : {kTable, kTsv, kCsv, kJsonl, kParquet}) {
    EXPECT_THROW(write_rows(rows, form, [](std::string_view) { ADD_FAILURE(); }, {}), Interrupted);
  }
}

TEST(Output, ParquetIsNotForATerminal) { EXPECT_THROW(printed(counting(1, 1), kParquet, {.width = 80}), UsageError); }

}  // namespace
}  // namespace footfall
