#include "store/snapshot.h"

#include <map>
#include <mutex>

#include "base/checksum.h"

namespace footfall {

namespace {

bool matches(const MappedFile& mapped, const StoredFile& file) {
  return mapped.bytes().size() == file.bytes && Checksum::of(mapped.bytes()) == file.checksum;
}

}  // namespace

struct Snapshot::Mappings {
  std::mutex mutex;
  std::map<std::string, std::unique_ptr<MappedFile>> by_name;
};

Snapshot::Snapshot(FileSystem& files, std::filesystem::path folder, Manifest manifest, std::unique_ptr<FileLock> pin)
    : files_(files),
      folder_(std::move(folder)),
      manifest_(std::move(manifest)),
      pin_(std::move(pin)),
      mappings_(std::make_unique<Mappings>()) {}

Snapshot::~Snapshot() = default;

std::string_view Snapshot::read(const StoredFile& file) const {
  std::unique_lock lock(mappings_->mutex);
  if (const auto known = mappings_->by_name.find(file.name); known != mappings_->by_name.end()) {
    return known->second->bytes();
  }
  lock.unlock();
  std::unique_ptr<MappedFile> mapped = files_.map(path(file));
  if (!matches(*mapped, file)) {
    throw Error("{} is damaged. Run 'footfall check'.", path(file).string());
  }
  lock.lock();
  return mappings_->by_name.try_emplace(file.name, std::move(mapped)).first->second->bytes();
}

bool Snapshot::is_intact(const StoredFile& file) const {
  return files_.exists(path(file)) && matches(*files_.map(path(file)), file);
}

RowSet Snapshot::deleted_rows(const Part& part) const {
  return part.mask ? RowSet::deserialize(read(*part.mask), part.rows) : RowSet(part.rows);
}

}  // namespace footfall
