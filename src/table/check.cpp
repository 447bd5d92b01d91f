#include "table/check.h"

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

// Returns the names of the files that it replaced.
FileNames rebuild_trails(Store& store, const FileNames& damaged, Job& job) {
  Transaction transaction(store, job);
  IdDictionary ids(transaction);
  std::map<std::string, StoredFile> rebuilt;
  FileNames replaced;
  for (Table& table : transaction.manifest().tables) {
    for (TableState* state : table.states()) {
      for (Part& part : state->parts) {
        if (!part.trails || !damaged.contains(part.trails->name) || damaged.contains(part.data.name)) continue;
        const std::string old = part.trails->name;
        if (replaced.insert(old).second) rebuilt[old] = build_trails(transaction, ids, table.name, *state, part);
        part.trails = rebuilt[old];
      }
    }
  }
  ids.save();
  if (!replaced.empty()) transaction.commit();
  return replaced;
}

}  // namespace

std::vector<TableHealth> check_store(Store& store, Job& job) {
  const auto snapshot = store.snapshot();
  const FileNames damaged = damaged_files(*snapshot, job);
  std::string lost;
  const auto report = [&](const StoredFile& file, std::string_view owner) {
    lost += fmt::format("\n  {} ({})", snapshot->path(file).string(), owner);
  };
  for (const IdFile& ids : snapshot->manifest().ids) {
    if (damaged.contains(ids.file.name)) report(ids.file, "the id dictionary");
  }
  const FileNames replaced = damaged.empty() || !lost.empty() ? FileNames() : rebuild_trails(store, damaged, job);

  std::vector<TableHealth> health;
  for (const Table& table : snapshot->manifest().tables) {
    health.push_back({.table = table.name});
    for (const StoredFile& file : table.files()) {
      ++health.back().files;
      if (replaced.contains(file.name)) {
        ++health.back().rebuilt;
        job.say(fmt::format("Rebuilt the index {}, which was damaged.", snapshot->path(file).string()));
      } else if (damaged.contains(file.name)) {
        report(file, "table " + table.name);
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
