// A store's folder: the names in it, the switch from one version to the next, and the removal of what no version
// needs. Readers may call read_current() and read_manifest(); the rest is for the holder of the writers' lock.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/file_system.h"
#include "store/manifest_json.h"

namespace footfall {

class StoreFolder {
 public:
  StoreFolder(FileSystem& files, const std::filesystem::path& path);

  FileSystem& files() const { return files_; }
  const std::filesystem::path& path() const { return path_; }

  // A folder that does not exist is an empty store.
  Current read_current() const;
  Manifest read_manifest(const Current& current) const;

  // Makes an empty store if there is none.
  void prepare() const;
  // A name that no file of the store has had, relative to the folder.
  static std::string new_name(std::string_view label, std::string_view kind);
  // Makes the names of new files durable.
  void sync_new_files() const;
  // Readers see the change at once. It is durable after sync_current().
  void replace_current(const Current& current) const;
  void sync_current() const;

  // Removes the files that neither the current version nor one that a reader has pinned needs.
  void remove_garbage() const;

 private:
  FileSystem& files_;
  std::filesystem::path path_;
};

}  // namespace footfall
