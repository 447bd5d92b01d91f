#include "source/file_source.h"

#include <arrow/record_batch.h>
#include <arrow/type.h>

#include "base/text.h"
#include "rows/roles.h"

namespace footfall {

FileSource::FileSource(FileSet files, std::unique_ptr<Cleaner> cleaner, const View& view,
                       const std::shared_ptr<const Snapshot>& snapshot, Database& database, Job& job)
    : Source(files.files.size() == 1 ? excerpt(files.files[0].path, 1000) : "The input",
             cleaner ? *cleaner->schema() : *files.schema,
             cleaner ? files.roles.within(*cleaner->schema()) : files.roles, view, job),
      files_(std::move(files)),
      cleaner_(std::move(cleaner)) {
  for (const std::string& condition : view.conditions) {
    filters_.push_back(std::make_unique<RowFilter>(database, snapshot, schema_, roles_, condition, job));
  }
}

ReadCounts FileSource::read(const Names& columns, const Sink& sink, Ledger* ledger) {
  Names needed = columns;
  for (const auto& condition : filters_) needed = with_names(std::move(needed), condition->columns());
  const Schema parsed = select_fields(cleaner_ ? *cleaner_->schema() : *files_.schema, needed);
  const bool converts = !parsed->Equals(*select_fields(*schema_, needed));
  const Schema wanted = select_fields(*schema_, columns);
  const auto narrow = [&](Batch batch) {
    if (converts) batch = with_roles(batch, roles_);
    for (const auto& condition : filters_) batch = filter(batch, condition->matches(batch));
    return sink(conform(batch, wanted));
  };
  if (!cleaner_) return read_files(files_, parsed, narrow, ledger, job_);
  ReadCounts counts =
      read_files(files_, cleaner_->fields(), narrow, ledger, job_, std::bind_front(&Cleaner::clean, cleaner_.get()));
  if (const std::string report = cleaner_->report(); !report.empty() && counts.files > 0) job_.say(report);
  return counts;
}

Rows FileSource::rows(const Names& columns) {
  const Schema wanted = select_fields(*schema_, columns);
  return {.schema = wanted, .roles = roles_.within(*wanted), .stream = [this, columns](const Sink& sink) {
            const ReadCounts counts = read(columns, sink, nullptr);
            if (counts.rejected == 0) return;
            job_.say(fmt::format("Left out {} that could not be read. A load would keep them all in its rejects.{}",
                                 count_of(counts.rejected, "line"), counts.first_reasons));
          }};
}

}  // namespace footfall
