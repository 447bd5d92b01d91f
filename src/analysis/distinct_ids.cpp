#include "analysis/distinct_ids.h"

#include <arrow/array/array_binary.h>
#include <arrow/record_batch.h>
#include <tbb/parallel_sort.h>

#include "rows/builders.h"
#include "rows/interner.h"

namespace footfall {
namespace {

void stream_ids(Source& source, const Schema& schema, const Sink& sink) {
  Interner seen;
  source.rows({source.roles().id}).stream([&](const Batch& batch) {
    return [&seen, batch] {
      for (const auto id : dynamic_cast<const arrow::StringArray&>(*batch->column(0))) {
        if (id) seen.intern(*id);
      }
    };
  });
  std::vector<std::string_view> ids(seen.size());
  for (uint32_t number = 0; number < ids.size(); ++number) ids[number] = seen[number];
  tbb::parallel_sort(ids);

  constexpr size_t kBatchRows = 8192;
  run_in_order((ids.size() + kBatchRows - 1) / kBatchRows, [&](size_t piece) {
    const auto own =
        std::span(ids).subspan(piece * kBatchRows, std::min(kBatchRows, ids.size() - (piece * kBatchRows)));
    TextBuilder column(own.size(), 0);
    for (const std::string_view id : own) column.add(id);
    return sink(arrow::RecordBatch::Make(schema, std::ssize(own), {column.finish()}));
  });
}

}  // namespace

Rows distinct_ids(const std::shared_ptr<Source>& source) {
  source->require_id();
  const Schema schema = select_fields(*source->schema(), {source->roles().id});
  return {.schema = schema,
          .roles = {.id = source->roles().id},
          .stream = [=](const Sink& sink) { stream_ids(*source, schema, sink); },
          .sorted_by_id = true};
}

}  // namespace footfall
