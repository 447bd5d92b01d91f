#include "store/manifest.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace footfall {
namespace {

void add_files(const TableState& state, std::vector<StoredFile>& files) {
  for (const auto* parts : {&state.parts, &state.rejects}) {
    for (const Part& part : *parts) {
      files.push_back(part.data);
      if (part.mask) files.push_back(*part.mask);
      if (part.trails) files.push_back(*part.trails);
    }
  }
}

}  // namespace

std::vector<TableState*> Table::states() {
  if (before_last_load) return {this, &*before_last_load};
  return {this};
}

std::vector<StoredFile> Table::files() const {
  std::vector<StoredFile> files;
  add_files(*this, files);
  if (before_last_load) add_files(*before_last_load, files);
  std::ranges::sort(files, {}, &StoredFile::name);
  files.erase(std::ranges::unique(files).begin(), files.end());
  return files;
}

const Table* Manifest::find_table(std::string_view name) const {
  const auto found = std::ranges::find_if(tables, [&](const Table& table) { return same_name(table.name, name); });
  return found == tables.end() ? nullptr : &*found;
}

const Table& Manifest::table(std::string_view name) const {
  if (const Table* found = find_table(name)) return *found;
  Names names;
  for (const Table& known : tables) names.push_back(known.name);
  throw UsageError("There is no table '{}'. {}", excerpt(name),
                   names.empty() ? "This store has none yet: 'footfall load' makes one." : suggest(name, names));
}

Table& Manifest::table(std::string_view name) { return tables[&std::as_const(*this).table(name) - tables.data()]; }

std::vector<StoredFile> Manifest::files() const {
  std::vector<StoredFile> files;
  for (const Table& each : tables) files.append_range(each.files());
  for (const IdFile& each : ids) files.push_back(each.file);
  return files;
}

uint64_t live_rows(const std::vector<Part>& parts) {
  uint64_t rows = 0;
  for (const Part& part : parts) rows += part.rows - part.deleted;
  return rows;
}

}  // namespace footfall
