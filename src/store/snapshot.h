// One version of a store, whose files stay on disk for as long as this lives. Any thread may use it.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "base/file_system.h"
#include "store/manifest.h"
#include "store/row_set.h"

namespace footfall {

class Snapshot {
 public:
  Snapshot(FileSystem& files, std::filesystem::path folder, Manifest manifest, std::unique_ptr<FileLock> pin = {});

  const Manifest& manifest() const { return manifest_; }
  // Both absolute.
  const std::filesystem::path& folder() const { return folder_; }
  std::filesystem::path path(const StoredFile& file) const { return folder_ / file.name; }

  // The file's bytes, valid while the snapshot lives. Throws if they are not those that were written.
  std::string_view read(const StoredFile& file) const;
  // Looks at the file afresh, and keeps no mapping.
  bool is_intact(const StoredFile& file) const;
  RowSet deleted_rows(const Part& part) const;

  // What `open` gives, which is kept for the next caller with this key: an opened index, say. It must not hold on to
  // the snapshot.
  std::shared_ptr<const void> remembered(const std::string& key,
                                         const std::function<std::shared_ptr<const void>()>& open) const;

 private:
  FileSystem& files_;
  std::filesystem::path folder_;
  Manifest manifest_;
  std::unique_ptr<FileLock> pin_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, std::shared_ptr<const void>> remembered_;
};

}  // namespace footfall
