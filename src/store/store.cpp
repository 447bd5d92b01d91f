#include "store/store.h"

#include <utility>

namespace footfall {
namespace {

std::shared_ptr<const Snapshot> pin(const StoreFolder& folder, const Current& current) {
  std::unique_ptr<FileLock> lock;
  if (current.manifest) lock = folder.files().try_lock(folder.path() / current.manifest->name, LockKind::kShared);
  Manifest manifest = folder.read_manifest(current);
  if (current.manifest && !lock) throw Error("Another program has locked the store {}.", folder.path().string());
  return std::make_shared<Snapshot>(folder.files(), folder.path(), std::move(manifest), std::move(lock));
}

}  // namespace

std::shared_ptr<const Snapshot> Store::snapshot() {
  const std::scoped_lock lock(mutex_);
  Current current = folder_.read_current();
  while (!snapshot_ || snapshot_manifest_ != current.manifest) {
    try {
      snapshot_ = pin(folder_, current);
      snapshot_manifest_ = current.manifest;
    } catch (const Error&) {
      // A writer may have replaced that version and removed it since we read its name.
      const Current tried = std::exchange(current, folder_.read_current());
      if (current.manifest == tried.manifest) throw;
    }
  }
  return snapshot_;
}

void Store::release_snapshot() {
  const std::scoped_lock lock(mutex_);
  snapshot_.reset();
}

}  // namespace footfall
