// The bytes of one file, of an archive's member or of standard input, decompressed and in UTF-8. For one thread at a
// time.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/job.h"
#include "rows/batch.h"

namespace footfall {

constexpr std::string_view kStandardInput = "-";

// The bytes of a file that came out of an archive, from a Spill.
struct Member {
  std::vector<std::shared_ptr<arrow::Buffer>> pieces;
  uint64_t size = 0;
  // The number of archives around it.
  int depth = 0;
  // The outermost came through a pipe.
  bool piped = false;
};

enum class Packing : uint8_t { kNone, kZip, kTar };

[[noreturn]] void throw_ends_early(const std::string& name);

class Input {
 public:
  // A byte-order mark decides the encoding. Without one it is `encoding`, and if that is empty the bytes stay as
  // they are, as an archive's always do. With a `member`, the path is only its name.
  Input(const std::string& path, std::string encoding, Job& job, std::shared_ptr<const Member> member = nullptr);
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input();

  // For messages.
  const std::string& name() const;
  // False for standard input and pipes, which can be read only once.
  bool is_file() const;
  // Which kind of archive it is, once decompressed.
  Packing packing() const { return packing_; }
  // Of the file as it lies on disk, for progress.
  uint64_t size() const;
  uint64_t position() const;

  // The next 64 KB, or as many as there are, without taking them. Padded like a block.
  std::string_view peek();
  // Fills `out` unless the input ends first, and returns the count.
  size_t read(std::span<char> out);
  // Goes back to the start of the same file, even if it has been renamed. Needs is_file().
  void rewind();

 private:
  class Stream;
  class Raw;
  class File;
  class Held;
  class Decoded;

  void decode();

  std::string encoding_;
  std::unique_ptr<Raw> raw_;
  // Each decoder reads the stream before it.
  std::vector<std::unique_ptr<Stream>> decoded_;
  Stream* top_ = nullptr;
  Packing packing_ = Packing::kNone;
};

}  // namespace footfall
