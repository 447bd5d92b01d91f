// For tests: the local file system, with one operation that fails, and with a power cut to follow if wanted.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "base/error.h"
#include "base/file_system.h"

namespace footfall {

class FaultyFileSystem : public FileSystem {
 public:
  // Operations count from 0. With `fatal`, all later ones fail too, as if the process had been killed.
  FaultyFileSystem(int64_t failing, bool fatal) : failing_(failing), fatal_(fatal) {}

  bool has_failed() const { return operations_ > failing_; }

  // Loses all that was not synced: files' bytes, new names and renames.
  void cut_power() {
    for (const auto& [path, size] : synced_sizes_) {
      if (std::filesystem::exists(path)) std::filesystem::resize_file(path, size);
    }
    for (const auto& [path, before] : unsynced_names_) {
      std::filesystem::remove(path);
      if (before) std::ofstream(path) << *before;
    }
  }

  std::unique_ptr<WritableFile> create(const Path& path) override {
    const auto lock = operate();
    remember(path);
    synced_sizes_[path] = 0;
    return std::make_unique<File>(*this, path);
  }

  void rename(const Path& from, const Path& to) override {
    const auto lock = operate();
    remember(to);
    synced_sizes_[to] = synced_sizes_[from];
    local_.rename(from, to);
  }

  void sync_folder(const Path& path) override {
    const auto lock = operate();
    std::erase_if(unsynced_names_, [&](const auto& entry) { return entry.first.parent_path() == path; });
  }

  void remove(const Path& path) override { local().remove(path); }
  std::unique_ptr<MappedFile> map(const Path& path) override { return local().map(path); }
  bool exists(const Path& path) override { return local().exists(path); }
  void create_folder(const Path& path) override { local().create_folder(path); }
  std::vector<std::string> list(const Path& folder) override { return local().list(folder); }
  std::unique_ptr<FileLock> try_lock(const Path& path, LockKind kind) override { return local().try_lock(path, kind); }

 private:
  class File : public WritableFile {
   public:
    File(FaultyFileSystem& owner, Path path)
        : owner_(owner), path_(std::move(path)), file_(owner.local_.create(path_)) {}

    // A full disk takes some of the bytes before it fails.
    void append(std::string_view bytes) override {
      file_->append(bytes.substr(0, bytes.size() / 2));
      owner_.local();
      file_->append(bytes.substr(bytes.size() / 2));
    }

    void sync() override {
      const auto lock = owner_.operate();
      owner_.synced_sizes_[path_] = std::filesystem::file_size(path_);
    }

   private:
    FaultyFileSystem& owner_;
    Path path_;
    std::unique_ptr<WritableFile> file_;
  };

  std::unique_lock<std::mutex> operate() {
    std::unique_lock lock(mutex_);
    const int64_t number = operations_++;
    if (number == failing_ || (fatal_ && number > failing_)) throw Error("Operation {} failed on purpose.", number);
    return lock;
  }

  FileSystem& local() {
    const auto lock = operate();
    return local_;
  }

  void remember(const Path& path) {
    unsynced_names_.try_emplace(
        path, local_.exists(path) ? std::optional<std::string>(local_.map(path)->bytes()) : std::nullopt);
  }

  FileSystem& local_ = local_file_system();
  int64_t failing_;
  bool fatal_;
  std::mutex mutex_;
  int64_t operations_ = 0;
  std::map<Path, uint64_t> synced_sizes_;
  // What each name held when its folder was last synced.
  std::map<Path, std::optional<std::string>> unsynced_names_;
};

}  // namespace footfall
