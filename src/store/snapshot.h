// One version of a store, whose files stay on disk for as long as this lives. Any thread may use it.
#pragma once

#include <filesystem>
#include <memory>

#include "base/file_system.h"
#include "store/manifest.h"
#include "store/row_set.h"

namespace footfall {

class Snapshot {
 public:
  Snapshot(FileSystem& files, std::filesystem::path folder, Manifest manifest, std::unique_ptr<FileLock> pin = {});
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;
  ~Snapshot();

  const Manifest& manifest() const { return manifest_; }
  // Both absolute.
  const std::filesystem::path& folder() const { return folder_; }
  std::filesystem::path path(const StoredFile& file) const { return folder_ / file.name; }

  // The file's bytes, valid while the snapshot lives. Throws if they are not those that were written.
  std::string_view read(const StoredFile& file) const;
  // Looks at the file afresh, and keeps no mapping.
  bool is_intact(const StoredFile& file) const;
  RowSet deleted_rows(const Part& part) const;

 private:
  struct Mappings;

  FileSystem& files_;
  std::filesystem::path folder_;
  Manifest manifest_;
  std::unique_ptr<FileLock> pin_;
  std::unique_ptr<Mappings> mappings_;
};

}  // namespace footfall
