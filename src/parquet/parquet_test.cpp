#include <arrow/array/array_base.h>
#include <arrow/json/from_string.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <gmock/gmock.h>

#include "parquet/reader.h"
#include "parquet/writer.h"

namespace footfall {
namespace {

TEST(Parquet, ReadsBackWhatWasWritten) {
  const Schema schema =
      arrow::schema({arrow::field("id", arrow::utf8()), arrow::field("time", time_type()),
                     arrow::field("tags", arrow::list(arrow::int32())), arrow::field("none", arrow::null())});
  const Batch batch = value(arrow::RecordBatch::FromStructArray(value(arrow::json::ArrayFromJSONString(
      arrow::struct_(schema->fields()),
      R"([["a", 1, [1, null], null], [null, null, null, null], ["", 3, [], null]])"))));
  std::string file;
  ParquetWriter writer([&](std::string_view bytes) { file += bytes; }, schema, {.group_rows = 2});
  writer.append(batch);
  writer.finish();
  const ParquetReader reader(file, "test");
  ASSERT_EQ(reader.groups(), 2);
  EXPECT_TRUE(reader.read(0, schema)->Equals(*batch->Slice(0, 2)));
  EXPECT_TRUE(reader.read(1, schema)->Equals(*batch->Slice(2)));
}

}  // namespace
}  // namespace footfall
