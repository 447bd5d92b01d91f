// One all-or-nothing change to a store: write new files, edit the manifest, commit. Dropping it uncommitted, or dying
// at any point, leaves the store as it was.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/checksum.h"
#include "base/job.h"
#include "store/store.h"

namespace footfall {

// A file of the store as it is written.
class NewFile {
 public:
  NewFile(const StoreFolder& folder, std::string_view label, std::string_view kind);

  void append(std::string_view bytes);
  // Syncs it.
  StoredFile finish();

 private:
  StoredFile stored_;
  std::unique_ptr<WritableFile> file_;
  Checksum checksum_;
};

class Transaction {
 public:
  // Waits for any other writer.
  Transaction(Store& store, Job& job);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  Job& job() const { return job_; }
  // The store as this change found it. It reads this change's finished files too.
  const std::shared_ptr<const Snapshot>& base() const { return base_; }
  // The store as it will be.
  Manifest& manifest() { return manifest_; }

  // `label` tells a person what the file belongs to, and `kind` is its extension. Any thread may call these two.
  NewFile create(std::string_view label, std::string_view kind) const { return {store_.folder(), label, kind}; }
  StoredFile write(std::string_view label, std::string_view kind, std::string_view bytes) const;

  void commit();

 private:
  void tidy() noexcept;

  Store& store_;
  Job& job_;
  std::unique_ptr<FileLock> lock_;
  Current current_;
  std::shared_ptr<const Snapshot> base_;
  Manifest manifest_;
};

}  // namespace footfall
