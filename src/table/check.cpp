#include "table/check.h"

#include <algorithm>
#include <map>
#include <set>

#include "index/trail_builder.h"
#include "store/transaction.h"
#include "table/scan.h"

namespace footfall {
namespace {

using FileNames = std::set<std::string>;

FileNames damaged_files(const Snapshot& snapshot, Job& job) {
  const std::vector<StoredFile> files = snapshot.manifest().files();
  FileNames damaged;
  run_in_order(files.size(), [&](size_t i) -> InOrder {
    job.stop_if_cancelled();
    const bool intact = snapshot.is_intact(files[i]);
    return [&, i, intact] {
      job.progress("Checking", i + 1, files.size());
      if (!intact) damaged.insert(files[i].name);
    };
  });
  return damaged;
}

StoredFile build_trails(Transaction& transaction, IdDictionary& ids, const std::string& table, const TableState& state,
                        const Part& part) {
  const Roles& roles = state.roles;
  TrailBuilder builder;
  scan_parts(transaction.base(), {part}, Selection(1), select_fields(*state.schema, {roles.id, roles.time}),
             transaction.job())
      .stream([&](const Batch& batch) {
        return [&builder, events = std::make_shared<BatchEvents>(*batch, roles, ids)] { builder.add(events); };
      });
  return builder.store(transaction, table);
}

// Returns the names of the trails that it replaced. The parts hold the ids as text, and only trails hold their codes,
// so a damaged dictionary is made again along with all the trails.
FileNames rebuild_indexes(Store& store, const FileNames& damaged, Job& job) {
  Transaction transaction(store, job);
  std::vector<IdFile>& id_files = transaction.manifest().ids;
  const bool ids_lost =
      std::ranges::any_of(id_files, [&](const IdFile& ids) { return damaged.contains(ids.file.name); });
  if (ids_lost) id_files.clear();
  IdDictionary ids(transaction);
  std::map<std::string, StoredFile> rebuilt;
  FileNames replaced;
  for (Table& table : transaction.manifest().tables) {
    for (TableState* state : table.states()) {
      for (Part& part : state->parts) {
        if (!part.trails || (!ids_lost && !damaged.contains(part.trails->name))) continue;
        if (damaged.contains(part.data.name)) {
          if (ids_lost) return {};
          continue;
        }
        const std::string old = part.trails->name;
        if (replaced.insert(old).second) rebuilt[old] = build_trails(transaction, ids, table.name, *state, part);
        part.trails = rebuilt[old];
      }
    }
  }
  ids.save();
  if (ids_lost || !replaced.empty()) transaction.commit();
  if (ids_lost) job.say("Rebuilt the id dictionary, which was damaged.");
  return replaced;
}

}  // namespace

std::vector<TableHealth> check_store(Store& store, Job& job) {
  const auto snapshot = store.snapshot();
  const FileNames damaged = damaged_files(*snapshot, job);
  const FileNames replaced = damaged.empty() ? FileNames() : rebuild_indexes(store, damaged, job);

  std::string lost;
  std::vector<TableHealth> health;
  for (const Table& table : snapshot->manifest().tables) {
    health.push_back({.table = table.name});
    for (const StoredFile& file : table.files()) {
      ++health.back().files;
      if (replaced.contains(file.name)) {
        ++health.back().rebuilt;
        if (damaged.contains(file.name))
          job.say(fmt::format("Rebuilt the index {}, which was damaged.", snapshot->path(file).string()));
      } else if (damaged.contains(file.name)) {
        lost += fmt::format("\n  {} (table {})", snapshot->path(file).string(), table.name);
      }
    }
  }
  if (!lost.empty()) {
    throw Error(
        "These files are damaged or missing. Restore them from a backup, or drop the table and load it again.{}", lost);
  }
  return health;
}

}  // namespace footfall
