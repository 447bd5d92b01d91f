// Goes through the entries of a zip or tar archive, with libarchive. For one thread. It throws an Error that names
// the archive if that is cut short, damaged or encrypted.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "read/input.h"

namespace footfall {

// Any entry but a folder.
struct ArchiveEntry {
  // As it is stored, so not to be trusted as a path.
  std::string name;
  // What the archive says it is.
  uint64_t size = 0;
  // Not a link, device or the like.
  bool has_bytes = false;
  // Of a hard link: the name of the earlier entry that has its bytes.
  std::string same_as;
};

class ArchiveReader {
 public:
  // `input` is an archive, stands at its start, and was opened as `path`.
  ArchiveReader(Input& input, const std::string& path);
  ArchiveReader(const ArchiveReader&) = delete;
  ArchiveReader& operator=(const ArchiveReader&) = delete;
  ~ArchiveReader();

  std::optional<ArchiveEntry> next();
  // Fills `out` unless the entry ends first, and returns the count.
  size_t read(std::span<char> out);

 private:
  struct Library;

  [[noreturn]] void fail() const;

  Input& input_;
  std::unique_ptr<Library> library_;
  bool is_empty_ = false;
  std::string entry_name_;
  bool is_encrypted_ = false;
};

}  // namespace footfall
