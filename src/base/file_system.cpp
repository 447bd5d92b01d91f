#include "base/file_system.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <future>

#include "base/descriptor.h"
#include "base/error.h"

namespace footfall {
namespace {

using Path = FileSystem::Path;

Descriptor open_path(const Path& path, int flags) {
  std::string name = path.string();
  return {::open(path.c_str(), flags | O_CLOEXEC, 0666), std::move(name)};
}

void check(const std::error_code& error, std::string_view action, const Path& path) {
  if (error) throw Error("Cannot {} {}: {}.", action, path.string(), error.message());
}

class LocalWritableFile : public WritableFile {
 public:
  explicit LocalWritableFile(const Path& path) : file_(open_path(path, O_WRONLY | O_CREAT | O_TRUNC)) {}

  void append(std::string_view bytes) override {
    file_.write(bytes);
    written_ += static_cast<off_t>(bytes.size());
    constexpr off_t kStride = 4 << 20;
    const bool is_sending = sending_.valid() && sending_.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
    if (written_ - sent_ >= kStride && !is_sending) send_up_to(written_ / kStride * kStride);
  }

  void start_sync() override {
    if (sent_ > 0) send_up_to(written_);
  }

  void sync() override {
    if (::fsync(file_.number()) != 0) throw_system_error("sync", file_.name());
  }

 private:
  // Starts the disk early, so that sync() has little left to wait for. A busy disk blocks the thread that asks.
  void send_up_to(off_t end) {
#ifdef __linux__
    sending_ = std::async(std::launch::async, [number = file_.number(), end, before = std::move(sending_)] {
      ::sync_file_range(number, 0, end, SYNC_FILE_RANGE_WRITE);
    });
#endif
    sent_ = end;
  }

  Descriptor file_;
  off_t written_ = 0;
  off_t sent_ = 0;
  std::future<void> sending_;
};

class LocalMappedFile : public MappedFile {
 public:
  explicit LocalMappedFile(const Path& path) {
    const Descriptor file = open_path(path, O_RDONLY);
    struct stat status{};
    if (::fstat(file.number(), &status) != 0) throw_system_error("read", file.name());
    size_ = status.st_size;
    if (size_ > 0) start_ = ::mmap(nullptr, size_, PROT_READ, MAP_SHARED, file.number(), 0);
    if (start_ == MAP_FAILED) throw_system_error("map", file.name());
  }
  ~LocalMappedFile() override {
    if (size_ > 0) ::munmap(start_, size_);
  }

  std::string_view bytes() const override { return {static_cast<const char*>(start_), size_}; }

 private:
  void* start_ = nullptr;
  size_t size_ = 0;
};

struct LocalLock : FileLock {
  LocalLock(int number, const Path& path) : file(number, path.string()) {}
  Descriptor file;
};

class LocalFileSystem : public FileSystem {
 public:
  std::unique_ptr<WritableFile> create(const Path& path) override { return std::make_unique<LocalWritableFile>(path); }
  std::unique_ptr<MappedFile> map(const Path& path) override { return std::make_unique<LocalMappedFile>(path); }

  void rename(const Path& from, const Path& to) override {
    if (::rename(from.c_str(), to.c_str()) != 0) throw_system_error("replace", to.native());
  }

  void remove(const Path& path) override {
    if (::unlink(path.c_str()) != 0 && errno != ENOENT) throw_system_error("remove", path.native());
  }

  bool exists(const Path& path) override {
    std::error_code error;
    const bool found = std::filesystem::exists(path, error);
    check(error, "look at", path);
    return found;
  }

  void create_folder(const Path& path) override {
    std::error_code error;
    std::filesystem::create_directories(path, error);
    check(error, "create the folder", path);
  }

  void sync_folder(const Path& path) override {
    if (::fsync(open_path(path, O_RDONLY | O_DIRECTORY).number()) != 0) throw_system_error("sync", path.native());
  }

  std::vector<std::string> list(const Path& folder) override {
    std::error_code error;
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
      names.push_back(entry.path().filename().string());
    }
    check(error, "list", folder);
    return names;
  }

  std::unique_ptr<FileLock> try_lock(const Path& path, LockKind kind) override {
    const int number = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (number < 0 && errno == ENOENT) return nullptr;
    auto lock = std::make_unique<LocalLock>(number, path);
    if (::flock(number, (kind == LockKind::kShared ? LOCK_SH : LOCK_EX) | LOCK_NB) == 0) return lock;
    if (errno != EWOULDBLOCK) throw_system_error("lock", path.native());
    return nullptr;
  }
};

}  // namespace

FileSystem& local_file_system() {
  static LocalFileSystem files;
  return files;
}

}  // namespace footfall
