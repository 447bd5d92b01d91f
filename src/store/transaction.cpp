#include "store/transaction.h"

#include <chrono>
#include <thread>

namespace footfall {
namespace {

std::unique_ptr<FileLock> wait_for_writers(const StoreFolder& folder, Job& job) {
  constexpr std::chrono::milliseconds kPause{5};
  constexpr int kPausesBeforeSaying = 200;
  for (int64_t pauses = 0;; ++pauses) {
    folder.files().create_folder(folder.path());
    if (auto lock = folder.files().try_lock(folder.path(), LockKind::kExclusive)) return lock;
    if (pauses == kPausesBeforeSaying) job.say("Waiting for another command to finish writing to this store.");
    job.stop_if_cancelled();
    std::this_thread::sleep_for(kPause);
  }
}

}  // namespace

NewFile::NewFile(Transaction& transaction, std::string_view label, std::string_view kind)
    : transaction_(transaction), stored_{.name = StoreFolder::new_name(label, kind)} {
  const StoreFolder& folder = transaction.store_.folder();
  file_ = folder.files().create(folder.path() / stored_.name);
}

void NewFile::append(std::string_view bytes) {
  // In pieces, so that the second pass over each finds it in the cache.
  constexpr size_t kPiece = 256 << 10;
  for (size_t at = 0; at < bytes.size(); at += kPiece) {
    checksum_.add(bytes.substr(at, kPiece));
    file_->append(bytes.substr(at, kPiece));
  }
  stored_.bytes += bytes.size();
}

StoredFile NewFile::finish() {
  transaction_.sync_later(std::move(file_));
  stored_.checksum = checksum_.value();
  return stored_;
}

Transaction::Transaction(Store& store, Job& job)
    : store_(store), job_(job), lock_(wait_for_writers(store.folder(), job)) {
  const StoreFolder& folder = store.folder();
  folder.prepare();
  current_ = folder.read_current();
  manifest_ = folder.read_manifest(current_);
  base_ = std::make_shared<Snapshot>(folder.files(), folder.path(), manifest_);
  // What a killed writer left may be the space that this one needs.
  tidy();
}

Transaction::~Transaction() { tidy(); }

StoredFile Transaction::write(std::string_view label, std::string_view kind, std::string_view bytes) {
  NewFile file(*this, label, kind);
  file.append(bytes);
  return file.finish();
}

// By the time that a file's turn comes, the disk has mostly done the work, and no thread waits for it.
void Transaction::sync_later(std::unique_ptr<WritableFile> file) {
  constexpr size_t kMostOpen = 16;
  file->start_sync();
  const std::scoped_lock lock(mutex_);
  unsynced_.push_back(std::move(file));
  if (unsynced_.size() <= kMostOpen) return;
  unsynced_.front()->sync();
  unsynced_.pop_front();
}

void Transaction::commit() {
  const StoreFolder& folder = store_.folder();
  ++manifest_.version;
  const Current next{.manifest = write(fmt::format("v{}", manifest_.version), "manifest", write_manifest(manifest_))};
  for (const auto& file : std::exchange(unsynced_, {})) file->sync();
  folder.sync_new_files();
  job_.stop_if_cancelled();
  folder.replace_current(next);
  try {
    folder.sync_current();
  } catch (const Error& failure) {
    // The change shows but may not last. Take it back, so that a failure always means that nothing changed.
    try {
      folder.replace_current(current_);
    } catch (const Error&) {
      throw Error("{} The change shows, but a power cut may undo it.", failure.what());
    }
    throw;
  }
  store_.release_snapshot();
}

void Transaction::tidy() noexcept {
  try {
    store_.folder().remove_garbage();
  } catch (const std::exception& failure) {
    job_.say(fmt::format("Some unused files stay in the store until its next change. {}", failure.what()));
  }
}

}  // namespace footfall
