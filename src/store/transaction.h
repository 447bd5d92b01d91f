// One all-or-nothing change to a store: write new files, edit the manifest, commit. Dropping it uncommitted, or dying
// at any point, leaves the store as it was.
#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "base/checksum.h"
#include "base/job.h"
#include "store/store.h"

namespace footfall {

class Transaction;

// A file of the store as it is written.
class NewFile {
 public:
  NewFile(Transaction& transaction, std::string_view label, std::string_view kind);

  void append(std::string_view bytes);
  // It can be read after this, and is synced by the commit at the latest.
  StoredFile finish();

 private:
  Transaction& transaction_;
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

  // `label` tells a person what the file belongs to, and `kind` is its extension. Any thread may write files.
  StoredFile write(std::string_view label, std::string_view kind, std::string_view bytes);

  void commit();

 private:
  friend class NewFile;

  void sync_later(std::unique_ptr<WritableFile> file);
  void tidy() noexcept;

  Store& store_;
  Job& job_;
  std::unique_ptr<FileLock> lock_;
  Current current_;
  std::shared_ptr<const Snapshot> base_;
  Manifest manifest_;
  std::mutex mutex_;
  std::deque<std::unique_ptr<WritableFile>> unsynced_;
};

}  // namespace footfall
