// A folder of tables. Any number of threads and processes may read it while one at a time writes (transaction.h).
#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>

#include "store/folder.h"
#include "store/snapshot.h"

namespace footfall {

class Store {
 public:
  // Touches nothing on disk.
  explicit Store(const std::filesystem::path& path, FileSystem& files = local_file_system()) : folder_(files, path) {}

  const StoreFolder& folder() const { return folder_; }

  // The newest version. Never waits for a writer. The same object until the store changes, so that its files stay
  // mapped from one command to the next.
  std::shared_ptr<const Snapshot> snapshot();
  // Lets go of that object, so that a writer can remove its files.
  void release_snapshot();

 private:
  StoreFolder folder_;
  std::mutex mutex_;
  std::shared_ptr<const Snapshot> snapshot_;
  std::optional<StoredFile> snapshot_manifest_;
};

}  // namespace footfall
