#include "parquet/reader.h"

#include <arrow/array/array_binary.h>
#include <arrow/io/memory.h>
#include <arrow/record_batch.h>
#include <arrow/table.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/file_reader.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.h"

namespace footfall {
namespace {

Type canonical(const Type& type);

arrow::FieldVector canonical(arrow::FieldVector fields) {
  for (auto& field : fields) field = field->WithType(canonical(field->type()))->RemoveMetadata();
  return fields;
}

Type canonical(const Type& type) {
  using Id = arrow::Type;
  switch (type->id()) {
    case Id::LARGE_STRING:
    case Id::STRING_VIEW:
      return arrow::utf8();
    case Id::LARGE_BINARY:
    case Id::BINARY_VIEW:
      return arrow::binary();
    case Id::DICTIONARY:
      return canonical(dynamic_cast<const arrow::DictionaryType&>(*type).value_type());
    case Id::TIMESTAMP:
      return dynamic_cast<const arrow::TimestampType&>(*type).timezone().empty() ? type : time_type();
    case Id::LIST:
    case Id::LARGE_LIST:
      return arrow::list(canonical(type->fields())[0]);
    case Id::MAP:
      return std::make_shared<arrow::MapType>(canonical(type->fields())[0]);
    case Id::STRUCT:
      return arrow::struct_(canonical(type->fields()));
    default:
      return type;
  }
}

void add_leaves(const parquet::arrow::SchemaField& field, std::set<int>& leaves) {
  if (field.is_leaf()) leaves.insert(field.column_index);
  for (const auto& child : field.children) add_leaves(child, leaves);
}

// Much quicker than checking each text: they are all valid if the whole is and none starts inside a character.
bool is_plainly_utf8(const arrow::Array& column) {
  const auto* texts = dynamic_cast<const arrow::StringArray*>(&column);
  if (texts == nullptr || texts->length() == 0) return false;
  const std::string_view chars(texts->GetView(0).begin(), texts->GetView(texts->length() - 1).end());
  const int32_t first = texts->value_offset(0);
  const auto splits = [&](size_t start) {
    return start - first < chars.size() && (chars[start - first] & 0xc0) == 0x80;
  };
  return is_utf8(chars) && std::ranges::none_of(std::span(texts->raw_value_offsets(), texts->length()), splits);
}

}  // namespace

class ParquetReader::Impl {
 public:
  Impl(std::string_view bytes, std::string name)
      : bytes_(std::make_shared<arrow::Buffer>(bytes)), name_(std::move(name)) {
    naming_the_file([&] {
      const auto file = open();
      footer_ = file->parquet_reader()->metadata();
      ok(file->GetSchema(&schema_));
      schema_ = arrow::schema(canonical(schema_->fields()));
      for (int group = 0; group < footer_->num_row_groups(); ++group) {
        rows_.push_back(footer_->RowGroup(group)->num_rows());
        if (rows_.back() < 0) throw Error("A row group has a negative number of rows");
      }
    });
  }

  const Schema& schema() const { return schema_; }
  const std::vector<int64_t>& rows() const { return rows_; }

  Batch read(int group, const Schema& wanted) const {
    Batch batch;
    naming_the_file([&] { batch = conform(decode(group, *wanted), wanted); });
    return batch;
  }

 private:
  void naming_the_file(const std::function<void()>& work) const {
    try {
      work();
    } catch (const std::exception& failure) {
      throw Error("Cannot read the Parquet file {}, which may be damaged: {}", name_, excerpt(failure.what(), 300));
    }
  }

  // Arrow's reader is for one thread, but cheap to make once the footer is parsed.
  std::unique_ptr<parquet::arrow::FileReader> open() const {
    parquet::ReaderProperties properties;
    properties.set_page_checksum_verification(true);
    parquet::ArrowReaderProperties arrow_properties(/*use_threads=*/false);
    arrow_properties.set_pre_buffer(false);
    arrow_properties.set_arrow_extensions_enabled(false);
    parquet::arrow::FileReaderBuilder builder;
    ok(builder.Open(std::make_shared<arrow::io::BufferReader>(bytes_), properties, footer_));
    return value(builder.properties(arrow_properties)->Build());
  }

  Batch decode(int group, const arrow::Schema& wanted) const {
    const auto file = open();
    std::set<int> leaves;
    for (const auto& field : wanted.fields()) {
      if (const auto index = find_column(*schema_, field->name())) {
        add_leaves(file->manifest().schema_fields[*index], leaves);
      }
    }
    const int64_t rows = rows_.at(group);
    if (leaves.empty() || rows == 0) return arrow::RecordBatch::Make(arrow::schema({}), rows, std::vector<Column>());
    const auto table = value(file->ReadRowGroup(group, {leaves.begin(), leaves.end()}));
    if (table->num_rows() != rows) throw Error("A row group has {} rows, not {}", table->num_rows(), rows);
    Batch batch = value(table->CombineChunksToBatch());
    for (const Column& column : batch->columns()) {
      if (!is_plainly_utf8(*column)) ok(column->ValidateFull());
    }
    return batch;
  }

  std::shared_ptr<arrow::Buffer> bytes_;
  std::string name_;
  std::shared_ptr<parquet::FileMetaData> footer_;
  Schema schema_;
  std::vector<int64_t> rows_;
};

ParquetReader::ParquetReader(std::string_view bytes, std::string name)
    : impl_(std::make_unique<Impl>(bytes, std::move(name))) {}

ParquetReader::~ParquetReader() = default;

const Schema& ParquetReader::schema() const { return impl_->schema(); }

int ParquetReader::groups() const { return static_cast<int>(impl_->rows().size()); }

int64_t ParquetReader::rows_in(int group) const { return impl_->rows().at(group); }

Batch ParquetReader::read(int group, const Schema& wanted) const { return impl_->read(group, wanted); }

}  // namespace footfall
