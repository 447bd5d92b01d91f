#include "store/folder.h"

#include <algorithm>
#include <random>
#include <set>

#include "base/checksum.h"

namespace footfall {
namespace {

constexpr std::string_view kCurrent = "CURRENT";
constexpr std::string_view kFiles = "files";
constexpr size_t kTagDigits = 16;

// LABEL-TAG.KIND, so that a file that somebody else put in the folder is never removed.
bool is_ours(std::string_view name) {
  const size_t tag = name.rfind('-') + 1;
  return tag != 0 && name.find_first_not_of("0123456789abcdef", tag) == tag + kTagDigits &&
         name[tag + kTagDigits] == '.';
}

}  // namespace

StoreFolder::StoreFolder(FileSystem& files, const std::filesystem::path& path)
    : files_(files), path_((std::filesystem::absolute(path) / "").parent_path()) {}

Current StoreFolder::read_current() const {
  const auto path = path_ / kCurrent;
  if (!files_.exists(path)) {
    // A new store gets CURRENT before any other file, so looking again tells a race from a loss.
    if (!files_.exists(path_ / kFiles) || std::ranges::none_of(files_.list(path_ / kFiles), is_ours)) return {};
    if (!files_.exists(path)) throw Error("{} is missing. Restore it from a backup.", path.string());
  }
  const auto text = files_.map(path);
  Current current;
  try {
    current = footfall::read_current(text->bytes());
  } catch (const Error&) {
    throw Error("{} is damaged, or is not a Footfall store's. Restore it from a backup, or pick another --store.",
                path.string());
  }
  if (current.format > kStoreFormat) {
    throw Error("The store {} has format {}, and this Footfall reads up to format {}. Use a newer Footfall.",
                path_.string(), current.format, kStoreFormat);
  }
  return current;
}

Manifest StoreFolder::read_manifest(const Current& current) const {
  if (!current.manifest) return {};
  const auto path = path_ / current.manifest->name;
  const auto text = files_.map(path);
  if (Checksum::of(text->bytes()) != current.manifest->checksum) {
    throw Error("{} is damaged. Restore the store from a backup.", path.string());
  }
  return footfall::read_manifest(text->bytes());
}

void StoreFolder::prepare() const {
  if (read_current().manifest) return;
  files_.create_folder(path_ / kFiles);
  replace_current({});
  sync_current();
  files_.sync_folder(path_.parent_path());
}

std::string StoreFolder::new_name(std::string_view label, std::string_view kind) {
  std::random_device random;
  return fmt::format("{}/{}-{:08x}{:08x}.{}", kFiles, label, random(), random(), kind);
}

void StoreFolder::sync_new_files() const { files_.sync_folder(path_ / kFiles); }

void StoreFolder::replace_current(const Current& current) const {
  const auto draft = path_ / fmt::format("{}.new", kCurrent);
  const auto file = files_.create(draft);
  file->append(write_current(current));
  file->sync();
  files_.rename(draft, path_ / kCurrent);
}

void StoreFolder::sync_current() const { files_.sync_folder(path_); }

void StoreFolder::remove_garbage() const {
  std::set<std::string> garbage;
  for (const std::string& name : files_.list(path_ / kFiles)) {
    if (is_ours(name)) garbage.insert(fmt::format("{}/{}", kFiles, name));
  }
  const auto spare = [&](const Manifest& manifest) {
    for (const StoredFile& file : manifest.files()) garbage.erase(file.name);
  };
  const Current current = read_current();
  if (current.manifest) garbage.erase(current.manifest->name);
  spare(read_manifest(current));
  if (garbage.empty()) return;

  // A writer may have died before its switch was durable, and a power cut would then bring the old version back.
  sync_current();
  for (const std::string& name : std::set(garbage)) {
    if (!name.ends_with(".manifest")) continue;
    if (const auto unpinned = files_.try_lock(path_ / name, LockKind::kExclusive)) {
      files_.remove(path_ / name);
    } else {
      spare(footfall::read_manifest(files_.map(path_ / name)->bytes()));
    }
    garbage.erase(name);
  }
  for (const std::string& name : garbage) files_.remove(path_ / name);
}

}  // namespace footfall
