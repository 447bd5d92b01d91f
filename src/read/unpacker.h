// Turns archives into the files that they hold. Their bytes stay in memory up to a share of the job's, and then go
// to a nameless scratch file: a member's name is only ever a label.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "read/archive_reader.h"
#include "read/paths.h"
#include "rows/spill.h"

namespace footfall {

struct Unpacked {
  // In the order of the picks, and then by name. Each is called ARCHIVE/NAME.
  std::vector<InputPath> files;
  // What is left out: hidden files and a Mac's __MACOSX; links and devices; those that a later namesake replaces.
  Names hidden;
  Names special;
  Names replaced;
  // The archive is a workbook or the like, and then it gives no files.
  bool is_document = false;
};

class Unpacker {
 public:
  explicit Unpacker(Job& job) : job_(job), spill_(job.memory() / 8) {}

  // `input` is `archive`, at its start. Throws if a pick is not in it. Any number of threads may call this.
  Unpacked unpack(Input& input, const InputPath& archive);

  // The file that a path names, on disk or in an archive, which is unpacked only once. For one thread at a time.
  std::optional<InputPath> find(const std::string& path);

 private:
  std::shared_ptr<const Member> hold(ArchiveReader& reader, uint64_t stated_size, const Input& input, Member member);
  std::optional<InputPath> find_in(const InputPath& archive, const std::string& path);

  Job& job_;
  std::mutex spill_mutex_;
  Spill spill_;
  // For find(), by path.
  std::map<std::string, std::vector<InputPath>> unpacked_;
};

}  // namespace footfall
