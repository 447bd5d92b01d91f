// One version of a store: its tables and the files that hold them. Plain values; docs/storage.md has the format.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rows/rows.h"

namespace footfall {

constexpr int kStoreFormat = 1;

// An immutable file of the store.
struct StoredFile {
  // Relative to the store's folder.
  std::string name;
  uint64_t bytes = 0;
  uint64_t checksum = 0;

  bool operator==(const StoredFile&) const = default;
};

// Some of a table's rows, in load order.
struct Part {
  StoredFile data;
  // The Parquet file's own columns. A later load may have given the table more, or wider ones.
  Schema schema;
  // Deleted ones too.
  uint64_t rows = 0;
  // A Roaring bitmap of the numbers of the deleted rows.
  std::optional<StoredFile> mask;
  uint64_t deleted = 0;
  std::optional<StoredFile> trails;
};

// The start of a file's decompressed bytes.
struct Prefix {
  uint64_t bytes = 0;
  uint64_t checksum = 0;

  bool operator==(const Prefix&) const = default;
};

// How far a file was read, by which a later load knows it again.
struct SourcePosition {
  std::string path;
  // A short start, to rule most files out quickly.
  Prefix head;
  // Up to the end of the last whole record, and the lines in that.
  Prefix whole;
  uint64_t lines = 0;
  // Everything. Longer than `whole` if the last line had no newline.
  Prefix all;
  // Where that unfinished line went, counting through all the parts and their deleted rows.
  std::optional<uint64_t> unfinished_row;
  std::optional<uint64_t> unfinished_reject;
};

// All that `undo` restores.
struct TableState {
  Schema schema;
  Roles roles;
  bool sorted_by_id = false;
  std::vector<Part> parts;
  // The lines that could not be read, stored as rows are.
  std::vector<Part> rejects;
  std::vector<SourcePosition> sources;
  // The load options to use again, by name.
  std::map<std::string, std::string, std::less<>> options;
};

struct Table : TableState {
  std::string name;
  bool can_undo = false;
  // Absent if the last load made the table.
  std::optional<TableState> before_last_load;

  // This one, and the one before the last load if there is one.
  std::vector<TableState*> states();
  // Those of both states, each once.
  std::vector<StoredFile> files() const;
};

// The texts of a range of id codes.
struct IdFile {
  StoredFile file;
  uint32_t ids = 0;
};

struct Manifest {
  uint64_t version = 0;
  std::vector<Table> tables;
  std::vector<IdFile> ids;

  // Names ignore case. table() throws a UsageError that suggests the nearest one.
  const Table* find_table(std::string_view name) const;
  const Table& table(std::string_view name) const;
  Table& table(std::string_view name);

  // Every file that this version needs.
  std::vector<StoredFile> files() const;
};

uint64_t live_rows(const std::vector<Part>& parts);

}  // namespace footfall
