#include "parquet/assembler.h"

#include <arrow/io/interfaces.h>
#include <parquet/column_page.h>
#include <parquet/column_writer.h>
#include <parquet/file_writer.h>
#include <parquet/page_index.h>

#include <string>
#include <utility>

#include "parquet/arrow_encoder.h"

namespace footfall {
namespace {

// Holds what the library writes, so that the sink's exceptions never pass through the library.
// NOLINTNEXTLINE(misc-multiple-inheritance): it is Arrow's class that has two bases.
class Spool : public arrow::io::OutputStream {
 public:
  using OutputStream::Write;
  arrow::Status Write(const void* data, int64_t size) override {
    held_.append(static_cast<const char*>(data), size);
    position_ += size;
    return arrow::Status::OK();
  }
  arrow::Result<int64_t> Tell() const override { return position_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }

  void drain(const ByteSink& out) {
    out(held_);
    held_.clear();
  }

 private:
  std::string held_ = "PAR1";
  int64_t position_ = std::ssize(held_);
};

parquet::EncodedStatistics encoded(const ValueStatistics& statistics, const parquet::ColumnDescriptor& column) {
  parquet::EncodedStatistics result;
  result.set_is_signed(column.sort_order() == parquet::SortOrder::SIGNED);
  if (statistics.nulls != ValueStatistics::kUnknown) result.set_null_count(statistics.nulls);
  result.all_null_value = statistics.nulls == statistics.values;
  if (const auto& bounds = statistics.bounds) {
    result.set_min(bounds->min).set_max(bounds->max);
    // Those of text may be shortened. Even where they are not, DuckDB 1.5 would answer min() and max() with the first
    // eight bytes of any that claimed to be exact.
    result.is_min_value_exact = result.is_max_value_exact = column.physical_type() != parquet::Type::BYTE_ARRAY;
  }
  return result;
}

std::shared_ptr<arrow::Buffer> borrow(const PageBody& body) {
  return std::make_shared<arrow::Buffer>(std::string_view(body.compressed));
}

}  // namespace

struct FileAssembler::State {
  ByteSink out;
  std::shared_ptr<parquet::FileMetaData> empty;
  std::shared_ptr<Spool> spool = std::make_shared<Spool>();
  std::unique_ptr<parquet::FileMetaDataBuilder> footer = parquet::FileMetaDataBuilder::Make(
      empty->schema(), parquet::WriterProperties::Builder().compression(parquet::Compression::ZSTD)->build());
  std::unique_ptr<parquet::PageIndexBuilder> index = parquet::PageIndexBuilder::Make(empty->schema());

  int64_t write(const Chunk& chunk, int leaf, parquet::ColumnChunkMetaDataBuilder& metadata) const;
};

FileAssembler::FileAssembler(ByteSink out, const Schema& schema)
    : state_(std::make_unique<State>(std::move(out), empty_footer(schema))) {}

FileAssembler::~FileAssembler() = default;

// Gives the chunk's size before compression.
int64_t FileAssembler::State::write(const Chunk& chunk, int leaf, parquet::ColumnChunkMetaDataBuilder& metadata) const {
  using parquet::Encoding;
  const auto pages = parquet::PageWriter::Open(
      spool, parquet::Compression::ZSTD, &metadata, /*row_group_ordinal=*/-1, /*column_chunk_ordinal=*/-1,
      arrow::default_memory_pool(), /*buffered_row_group=*/false, nullptr, nullptr,
      /*page_write_checksum_enabled=*/true, index->GetColumnIndexBuilder(leaf), index->GetOffsetIndexBuilder(leaf));
  int64_t size = 0;
  if (chunk.dictionary) {
    // The library compresses a dictionary itself, though not a data page.
    size += pages->WriteDictionaryPage({std::make_shared<arrow::Buffer>(std::string_view(*chunk.dictionary)),
                                        static_cast<int32_t>(chunk.dictionary_values), Encoding::PLAIN});
  }
  for (const EncodedPage& page : chunk.pages) {
    size += pages->WriteDataPage(parquet::DataPageV1(borrow(page.body), static_cast<int32_t>(page.statistics.values),
                                                     static_cast<Encoding::type>(page.encoding), Encoding::RLE,
                                                     Encoding::RLE, static_cast<int64_t>(page.body.plain_size),
                                                     encoded(page.statistics, *metadata.descr()), page.first_row));
  }
  metadata.SetStatistics(encoded(chunk.statistics, *metadata.descr()));
  pages->Close(chunk.dictionary.has_value(), /*fallback=*/false);
  return size;
}

void FileAssembler::add_group(int64_t rows, std::span<const std::vector<Chunk>> fields) {
  parquet::RowGroupMetaDataBuilder& group = *state_->footer->AppendRowGroup();
  state_->index->AppendRowGroup();
  int64_t size = 0;
  int leaf = 0;
  for (const std::vector<Chunk>& chunks : fields) {
    for (const Chunk& chunk : chunks) size += state_->write(chunk, leaf++, *group.NextColumnChunk());
  }
  group.set_num_rows(rows);
  group.Finish(size);
  state_->spool->drain(state_->out);
}

void FileAssembler::finish() {
  auto& [out, empty, spool, footer, index] = *state_;
  index->Finish();
  const auto places = index->WriteTo(spool.get());
  footer->SetIndexLocations(parquet::IndexKind::kColumnIndex, places.column_index_locations);
  footer->SetIndexLocations(parquet::IndexKind::kOffsetIndex, places.offset_index_locations);
  parquet::WriteFileMetaData(*footer->Finish(empty->key_value_metadata()), spool.get());
  spool->drain(out);
}

}  // namespace footfall
