// Knows bytes that were read before, whatever their file is now called and however it is compressed.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/checksum.h"
#include "read/unpacker.h"
#include "store/manifest.h"

namespace footfall {

// The bytes of an input that have been taken so far.
class Fingerprint {
 public:
  void add(std::string_view bytes) {
    checksum_.add(bytes);
    bytes_ += bytes.size();
  }
  Prefix prefix() const { return {.bytes = bytes_, .checksum = checksum_.value()}; }

  // Takes bytes from the input until it has `bytes` of them. False if the input ends first.
  bool advance_to(uint64_t bytes, Input& input);

 private:
  Checksum checksum_;
  uint64_t bytes_ = 0;
};

// The start by which a file is first looked for: SourcePosition::head.
Prefix head_of(std::string_view start);

// What a table already has of a file.
struct Repeat {
  // The earlier file that this one repeats, as its place among the table's sources.
  std::optional<size_t> source;
  // Nothing in the file is new.
  bool entirely = false;
  // The earlier file's unfinished last line goes on in this one.
  bool finishes_line = false;
  // The bytes to skip.
  Fingerprint skipped;
};

class RepeatFinder {
 public:
  RepeatFinder(std::vector<SourcePosition> sources, std::string encoding, Job& job);

  const SourcePosition& source(size_t place) const { return sources_[place]; }
  // Unless the file is entirely a repeat, leaves the input at its first new byte.
  Repeat find(Input& input) const;

 private:
  // The sources that share a head, by their places in `sources_`. There may be thousands, in a folder of small files.
  struct Family {
    // By each length at which one ended or had its last whole line, and then by the checksum up to there.
    std::map<uint64_t, std::unordered_map<uint64_t, size_t>> by_end;
    // The last that was loaded from each path.
    std::map<std::string, size_t> by_path;
  };
  using Families = std::vector<const Family*>;

  Families families_of(std::string_view start) const;
  std::optional<Prefix> start_of_original(const std::string& path, const SourcePosition& source, uint64_t size) const;
  std::optional<size_t> find_longer_original(Input& input, uint64_t size, const Families& families) const;

  std::vector<SourcePosition> sources_;
  // By the length of the head and then its checksum.
  std::map<uint64_t, std::unordered_map<uint64_t, Family>> by_head_;
  std::string encoding_;
  Job& job_;
  // For earlier files that lie in archives.
  mutable Unpacker originals_{job_};
};

// A file among several that are read together.
struct FileToCompare {
  std::string path;
  std::shared_ptr<const Member> member;
  // Its first kComparedStart bytes, or all of them.
  std::string start;
};
constexpr size_t kComparedStart = 1024;

// For each file, the place of another that begins with all of its bytes, if there is one. Of equal files the first
// stays.
std::vector<std::optional<size_t>> find_copies(std::span<const FileToCompare> files, const std::string& encoding,
                                               Job& job);

}  // namespace footfall
