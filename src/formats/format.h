// A format turns blocks of a file's bytes into rows. Opening, decompressing, cutting into blocks, threads, repeats and
// the keeping of rejects are the read layer's work.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/job.h"
#include "rows/rows.h"

namespace footfall {

// A block may be read this far past its end. What lies there is arbitrary.
constexpr size_t kBlockPadding = 128;

// How much of a file a format sees before it is read.
constexpr size_t kHeadBytes = size_t{64} << 10;

// A record that could not be read.
struct Reject {
  // Counted from 0 at the start of the block.
  int64_t line = 0;
  std::string reason;
  std::string text;
};

struct ParsedBlock {
  Batch rows;
  std::vector<Reject> rejects;
  // Blank and rejected ones too. In a binary format, a record is a line.
  int64_t lines = 0;
};

// Where the records of one file lie. The methods of every kind of format may run on many threads at once.
class Framing : public Interface {
 public:
  // How many of these bytes, which begin at a record, are whole records.
  virtual size_t whole_records(std::string_view bytes) const { return bytes.rfind('\n') + 1; }
  // Whether a file that ends inside a record has merely not got its last newline, rather than being cut short.
  virtual bool allows_unfinished_record() const { return true; }
};

// The reader of a file whose columns and types are known from its start.
class Format : public Framing {
 public:
  virtual Schema schema() const = 0;
  virtual Roles roles() const = 0;

  // `block` is whole records, or else the file's unfinished last one. The rows have the columns of `wanted`, which are
  // some of schema()'s in any order. Which records are rejected does not depend on `wanted`.
  virtual ParsedBlock parse(std::string_view block, const Schema& wanted) const = 0;
};

// The reader of a file whose columns and types only its values show: formats/typing/records.h.
class UntypedFormat;
// The reader of a file that is not read from start to end: formats/whole_file.h.
class WholeFileFormat;

// The reading options that the user gave, by their names on the command line: "log-format" -> "...".
using FormatOptions = std::map<std::string, std::string, std::less<>>;

// What a format sees of a file before it is read.
struct FileStart {
  // Empty for standard input.
  std::filesystem::path path;
  // The first kHeadBytes of the decompressed bytes, or all of them. Padded like a block.
  std::string_view head;
};

// One entry in the list of formats. It has one of the three ways to open a file, which may run on many threads at once.
struct FormatKind {
  // The value of --format.
  std::string_view name;
  bool (*recognises)(const FileStart& file, const FormatOptions& options);
  std::shared_ptr<const Format> (*open)(const FileStart& file, const FormatOptions& options, Job& job);
  // Files that are read alike should get the same object: there may be a million of them.
  std::shared_ptr<const UntypedFormat> (*open_untyped)(const FileStart& file, const FormatOptions& options, Job& job);
  std::shared_ptr<const WholeFileFormat> (*open_whole)(std::string_view bytes, const std::string& name, Job& job);
};

}  // namespace footfall
