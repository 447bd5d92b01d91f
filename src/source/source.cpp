#include "source/source.h"

#include <arrow/buffer.h>
#include <arrow/record_batch.h>

#include <algorithm>

#include "base/text.h"
#include "index/trail_builder.h"
#include "rows/roles.h"

namespace footfall {
namespace {

Roles roles_in(const arrow::Schema& schema, const Roles& own, View view) {
  if (view.roles.id.empty()) view.roles.id = view.key;
  if (own.id.empty() && view.roles.id.empty() && find_column(schema, view.likely_id)) view.roles.id = view.likely_id;
  return choose_roles(schema, own, view.roles);
}

}  // namespace

Source::Source(std::string name, const arrow::Schema& schema, const Roles& own_roles, const View& view, Job& job)
    : name_(std::move(name)),
      roles_(roles_in(schema, own_roles, view)),
      schema_(with_roles(schema, roles_)),
      job_(job) {}

void Source::require_id() const {
  if (roles_.id.empty()) throw UsageError("{} has no id column. Name one with --id.", name_);
}

void Source::require_time() const {
  if (roles_.time.empty()) throw UsageError("{} has no time column. Name one with --time.", name_);
}

Events Source::events(const Names& columns) {
  KeptRows kept(select_fields(*schema_, columns), memory_share());
  IdDictionary ids;
  TrailBuilder builder;
  Spill spill(memory_share());
  std::vector<Trails::Run> runs;
  std::vector<std::shared_ptr<const void>> owners;
  const auto end_run = [&] {
    const uint64_t first_row = kept.rows() - builder.rows();
    const TrailBytes bytes = builder.finish(/*with_rows=*/!columns.empty());
    const auto events = spill.keep(bytes.events);
    const auto directory = spill.keep(bytes.directory);
    runs.push_back(
        {.trails = TrailRun(std::string_view(*events), std::string_view(*directory)), .first_row = first_row});
    owners.insert(owners.end(), {events, directory});
  };
  rows(with_names({roles_.id, roles_.time}, columns)).stream([&](const Batch& batch) {
    return [&, batch, events = std::make_shared<BatchEvents>(*batch, roles_, ids)] {
      kept.add(*batch);
      builder.add(events);
      if (builder.rows() >= most_rows_in_run(job_.memory())) end_run();
    };
  });
  if (builder.rows() > 0) end_run();
  const uint64_t count = kept.rows();
  return {.trails = std::make_shared<Trails>(runs, ids),
          .selection = Selection(runs.size()),
          .owners = std::move(owners),
          .columns = std::move(kept),
          .rows = count};
}

Names with_names(Names names, const Names& more) {
  for (const std::string& name : more) {
    if (std::ranges::none_of(names, [&](const auto& known) { return same_name(known, name); })) names.push_back(name);
  }
  return names;
}

}  // namespace footfall
