#include "source/file_source.h"

#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>

#include "base/text.h"
#include "rows/roles.h"
#include "source/null_keys.h"
#include "table/keys.h"

namespace footfall {
namespace {

// Leaves out the columns that were parsed only for a condition.
Schema without_unwanted(const arrow::Schema& grown, const arrow::Schema& parsed, const arrow::Schema& wanted) {
  arrow::FieldVector fields = grown.fields();
  std::erase_if(fields, [&](const auto& field) {
    return find_column(parsed, field->name()) && !find_column(wanted, field->name());
  });
  return arrow::schema(std::move(fields));
}

}  // namespace

FileSource::FileSource(FileSet files, std::unique_ptr<Cleaner> cleaner, const View& view,
                       const std::shared_ptr<const Snapshot>& snapshot, Database& database, Job& job)
    : Source(files.files.size() == 1 ? excerpt(files.files[0].path, 1000) : "The input",
             cleaner ? *cleaner->schema() : *files.schema,
             cleaner ? files.roles.within(*cleaner->schema()) : files.roles, view, job),
      files_(std::move(files)),
      key_(view.key.empty() ? "" : schema_->field(column_index(*schema_, view.key))->name()),
      cleaner_(std::move(cleaner)) {
  if (!key_.empty() && arrow::is_nested(schema_->GetFieldByName(key_)->type()->id())) {
    throw UsageError("The column '{}' holds lists, so it can't be the key.", key_);
  }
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
    const bool has_grown = !cleaner_ && !batch->schema()->Equals(*parsed);
    if (has_grown) check_conditions_hold(*batch->schema(), *parsed);
    if (converts) batch = with_roles(batch, roles_);
    for (const auto& condition : filters_) batch = filter(batch, condition->matches(batch));
    return sink(conform(batch, has_grown ? without_unwanted(*batch->schema(), *parsed, *wanted) : wanted));
  };
  Clean clean;
  if (cleaner_ || !key_.empty()) {
    clean = [this](const Batch& batch) {
      Cleaned cleaned = cleaner_ ? cleaner_->clean(batch) : Cleaned{.rows = batch};
      if (!key_.empty()) reject_null_keys(cleaned, key_);
      return cleaned;
    };
  }
  ReadCounts counts = read_files(files_, cleaner_ ? cleaner_->fields() : parsed, narrow, ledger, job_, clean);
  const std::string report = cleaner_ ? cleaner_->report() : "";
  if (!report.empty() && counts.files > 0) job_.say(report);
  return counts;
}

void FileSource::check_conditions_hold(const arrow::Schema& grown, const arrow::Schema& parsed) const {
  for (const auto& condition : filters_) {
    if (!select_fields(grown, condition->columns())->Equals(*select_fields(parsed, condition->columns()))) {
      throw Misfit("A column of the condition has its first value late.");
    }
  }
}

Rows FileSource::rows(const Names& columns) {
  const Names needed = key_.empty() ? columns : with_names(columns, {key_});
  Rows rows{.schema = select_fields(*schema_, needed), .roles = roles_};
  rows.stream = [this, needed](const Sink& sink) {
    const ReadCounts counts = read(needed, sink, nullptr);
    if (counts.rejected == 0) return;
    job_.say(fmt::format("Left out {} that could not be read. A load would keep them all in its rejects.{}",
                         count_of(counts.rejected, "line"), counts.first_reasons));
  };
  if (!key_.empty()) rows = latest_by_key(std::move(rows), key_, job_);
  const Schema wanted = select_fields(*schema_, columns);
  return transform(std::move(rows), wanted, [wanted](const Batch& batch) { return conform(batch, wanted); });
}

}  // namespace footfall
