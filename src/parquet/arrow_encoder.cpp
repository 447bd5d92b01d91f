#include "parquet/arrow_encoder.h"

#include <arrow/chunked_array.h>
#include <arrow/io/memory.h>
#include <parquet/arrow/schema.h>
#include <parquet/arrow/writer.h>
#include <parquet/column_page.h>
#include <parquet/column_reader.h>
#include <parquet/file_reader.h>
#include <parquet/page_index.h>

#include "base/text.h"
#include "parquet/compressor.h"

namespace footfall {
namespace {

std::unique_ptr<parquet::arrow::FileWriter> open_writer(const arrow::Schema& schema,
                                                        std::shared_ptr<arrow::io::OutputStream> out) {
  static const auto properties = parquet::WriterProperties::Builder().enable_write_page_index()->build();
  static const auto arrow_properties = parquet::ArrowWriterProperties::Builder().store_schema()->build();
  return value(parquet::arrow::FileWriter::Open(schema, arrow::default_memory_pool(), std::move(out), properties,
                                                arrow_properties));
}

[[noreturn]] void refuse(const arrow::Field& field) {
  const std::string name = excerpt(field.name());
  const std::string advice =
      field.type()->id() == arrow::Type::INTERVAL_MONTH_DAY_NANO
          ? fmt::format("Select epoch({}) for its length in seconds, or cast it to VARCHAR.", name)
          : "Cast it to another type, such as VARCHAR.";
  throw Error("Tables and Parquet files cannot hold the column '{}' of type {}. {}", name,
              excerpt(type_name(*field.type())), advice);
}

ValueStatistics chunk_statistics(const parquet::ColumnChunkMetaData& metadata) {
  ValueStatistics statistics{.values = metadata.num_values(), .nulls = ValueStatistics::kUnknown};
  if (const auto known = metadata.encoded_statistics()) {
    if (known->has_null_count) statistics.nulls = known->null_count;
    if (known->has_min && known->has_max) statistics.bounds = {.min = known->min(), .max = known->max()};
  }
  return statistics;
}

Chunk lift_chunk(parquet::ParquetFileReader& file, int leaf) {
  const auto group = file.RowGroup(0);
  const auto indexes = file.GetPageIndexReader()->RowGroup(0);
  const auto places = indexes->GetOffsetIndex(leaf);
  const auto bounds = indexes->GetColumnIndex(leaf);
  Chunk chunk{.statistics = chunk_statistics(*group->metadata()->ColumnChunk(leaf))};
  PageCompressor compressor;
  const auto pages = group->GetColumnPageReader(leaf);
  while (const auto page = pages->NextPage()) {
    const std::string_view bytes(*page->buffer());
    if (const auto* dictionary = dynamic_cast<const parquet::DictionaryPage*>(page.get())) {
      chunk.dictionary = bytes;
      chunk.dictionary_values = dictionary->num_values();
      continue;
    }
    const auto& data = dynamic_cast<const parquet::DataPage&>(*page);
    const size_t number = chunk.pages.size();
    ValueStatistics statistics{.values = data.num_values(), .nulls = ValueStatistics::kUnknown};
    if (bounds && bounds->has_null_counts()) statistics.nulls = bounds->null_counts()[number];
    if (bounds && !bounds->null_pages()[number]) {
      statistics.bounds = {.min = bounds->encoded_min_values()[number], .max = bounds->encoded_max_values()[number]};
    }
    chunk.pages.push_back({.body = compressor.compress(bytes),
                           .encoding = static_cast<PageEncoding>(data.encoding()),
                           .first_row = places->page_locations()[number].first_row_index,
                           .statistics = std::move(statistics)});
  }
  // Arrow's bounds ignore NaN, which DuckDB sorts last: it would skip rows that match.
  const auto type = file.metadata()->schema()->Column(leaf)->physical_type();
  if (type == parquet::Type::FLOAT || type == parquet::Type::DOUBLE) chunk.statistics.bounds.reset();
  return chunk;
}

}  // namespace

std::shared_ptr<parquet::FileMetaData> empty_footer(const Schema& schema) {
  if (schema->num_fields() == 0) throw Error("A Parquet file needs at least one column.");
  for (const auto& field : schema->fields()) {
    parquet::schema::NodePtr node;
    const arrow::Status status = parquet::arrow::FieldToNode(field, *parquet::default_writer_properties(),
                                                             *parquet::default_arrow_writer_properties(), &node);
    if (!status.ok()) refuse(*field);
  }
  const auto writer = open_writer(*schema, std::make_shared<arrow::io::MockOutputStream>());
  ok(writer->Close());
  return writer->metadata();
}

// Arrow writes only whole files, so the column goes to an uncompressed one in memory and its pages are lifted out.
std::vector<Chunk> encode_with_arrow(const std::shared_ptr<arrow::Field>& field, const std::vector<Column>& pieces) {
  const auto memory = value(arrow::io::BufferOutputStream::Create());
  const auto writer = open_writer(arrow::Schema({field}), memory);
  ok(writer->NewRowGroup());
  const arrow::Status status = writer->WriteColumnChunk(std::make_shared<arrow::ChunkedArray>(pieces));
  if (!status.ok()) {
    throw Error("Cannot write the column '{}' as Parquet ({}). Cast it to another type, such as VARCHAR.",
                excerpt(field->name()), excerpt(status.message(), 200));
  }
  ok(writer->Close());

  const auto file =
      parquet::ParquetFileReader::Open(std::make_shared<arrow::io::BufferReader>(value(memory->Finish())));
  std::vector<Chunk> chunks(file->metadata()->num_columns());
  for (size_t leaf = 0; leaf < chunks.size(); ++leaf) chunks[leaf] = lift_chunk(*file, static_cast<int>(leaf));
  return chunks;
}

}  // namespace footfall
