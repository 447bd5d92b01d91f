// The seam through which a store touches its folder, so that tests can fail any operation or lose unsynced data.
// Every failure is an Error that names the path. Any thread may use a FileSystem; a file belongs to one at a time.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/interface.h"

namespace footfall {

class WritableFile : public Interface {
 public:
  virtual void append(std::string_view bytes) = 0;
  // A hint that no more bytes will come and that sync() will follow.
  virtual void start_sync() {}
  // Returns once the bytes would survive a power cut. The file's name needs sync_folder() too.
  virtual void sync() = 0;
};

class MappedFile : public Interface {
 public:
  virtual std::string_view bytes() const = 0;
};

// Released when it is dropped, or when its process ends in any way.
class FileLock : public Interface {};

enum class LockKind : uint8_t { kShared, kExclusive };

class FileSystem : public Interface {
 public:
  using Path = std::filesystem::path;

  virtual std::unique_ptr<WritableFile> create(const Path& path) = 0;
  virtual std::unique_ptr<MappedFile> map(const Path& path) = 0;
  // Replaces `to` atomically.
  virtual void rename(const Path& from, const Path& to) = 0;
  virtual void remove(const Path& path) = 0;
  virtual bool exists(const Path& path) = 0;

  virtual void create_folder(const Path& path) = 0;
  virtual void sync_folder(const Path& path) = 0;
  virtual std::vector<std::string> list(const Path& folder) = 0;

  // Locks a file or folder. Null if another holder is in the way or there is no such path.
  virtual std::unique_ptr<FileLock> try_lock(const Path& path, LockKind kind) = 0;
};

FileSystem& local_file_system();

}  // namespace footfall
