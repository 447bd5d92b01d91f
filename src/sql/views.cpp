#include "sql/views.h"

#include <arrow/type.h>

#include "base/text.h"
#include "sql/quote.h"
#include "sql/table_query.h"

namespace footfall::sql {
namespace {

// Differs whenever the view would.
std::string fingerprint(const Snapshot& snapshot, const Table& table) {
  std::string text = fmt::format("{}\n{}\n{}", snapshot.folder().string(), table.name, table.schema->fingerprint());
  for (const Part& part : table.parts) {
    text += fmt::format("\n{} {}", part.data.name, part.data.checksum);
    if (part.mask) text += fmt::format(" {} {}", part.mask->name, part.mask->checksum);
  }
  return text;
}

}  // namespace

void Views::drop_stale(const std::shared_ptr<const Snapshot>& snapshot) {
  if (trusted_ && checked_against_.lock() == snapshot) return;
  checked_against_.reset();
  for (auto& [name, view] : views_) {
    const Table* table = snapshot->manifest().find_table(name);
    if (trusted_ && (view.fingerprint.empty() || (table && view.fingerprint == fingerprint(*snapshot, *table)))) {
      continue;
    }
    try {
      connection_.run("DROP VIEW IF EXISTS temp.main." + quote_name(name));
    } catch (const UsageError&) {  // NOLINT(bugprone-empty-catch): a temporary table has the name now, so no view does.
    }
    view = {};
  }
  checked_against_ = snapshot;
  trusted_ = true;
}

bool Views::make(const Snapshot& snapshot, const Table& table) {
  View& view = views_[lower_case(table.name)];
  if (table.schema->num_fields() == 0) return false;
  if (!view.fingerprint.empty()) {
    check_parts(snapshot, table);
    return false;
  }
  TableQuery query = table_query(snapshot, table, masks_, Numbering::kNone);
  connection_.run(fmt::format("CREATE OR REPLACE TEMP VIEW {} AS {}", quote_name(table.name), query.sql));
  view = {.fingerprint = fingerprint(snapshot, table), .masks = std::move(query.masks)};
  return true;
}

void Views::distrust() { trusted_ = false; }

}  // namespace footfall::sql
