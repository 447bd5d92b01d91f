#include "store/snapshot.h"

#include "base/checksum.h"

namespace footfall {

namespace {

bool matches(const MappedFile& mapped, const StoredFile& file) {
  return mapped.bytes().size() == file.bytes && Checksum::of(mapped.bytes()) == file.checksum;
}

}  // namespace

Snapshot::Snapshot(FileSystem& files, std::filesystem::path folder, Manifest manifest, std::unique_ptr<FileLock> pin)
    : files_(files), folder_(std::move(folder)), manifest_(std::move(manifest)), pin_(std::move(pin)) {}

std::shared_ptr<const void> Snapshot::remembered(const std::string& key,
                                                 const std::function<std::shared_ptr<const void>()>& open) const {
  std::unique_lock lock(mutex_);
  if (const auto known = remembered_.find(key); known != remembered_.end()) return known->second;
  lock.unlock();
  const auto opened = open();
  lock.lock();
  return remembered_.try_emplace(key, opened).first->second;
}

std::string_view Snapshot::read(const StoredFile& file) const {
  const auto open = [&] {
    if (!files_.exists(path(file))) throw Error("{} is missing. Run 'footfall check'.", path(file).string());
    std::shared_ptr<const MappedFile> mapped = files_.map(path(file));
    if (!matches(*mapped, file)) throw Error("{} is damaged. Run 'footfall check'.", path(file).string());
    return mapped;
  };
  return std::static_pointer_cast<const MappedFile>(remembered(file.name, open))->bytes();
}

bool Snapshot::is_intact(const StoredFile& file) const {
  return files_.exists(path(file)) && matches(*files_.map(path(file)), file);
}

RowSet Snapshot::deleted_rows(const Part& part) const {
  return part.mask ? RowSet::deserialize(read(*part.mask), part.rows) : RowSet(part.rows);
}

}  // namespace footfall
