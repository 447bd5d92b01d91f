// The files of one load or SOURCE, each with the format that its content shows, and the columns that they have
// together. Making one reads only the start of each file; read_files.h reads the rest.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "formats/format.h"
#include "read/input.h"

namespace footfall {

struct ReadOptions {
  // Empty to go by content.
  std::string format;
  std::string encoding;
  FormatOptions format_options;
  bool strict = false;
  bool skip_repeats = true;
};

struct FileSet {
  struct File {
    std::string path;
    std::shared_ptr<const Format> format;
    // On disk. 0 for a pipe.
    uint64_t size = 0;
    // Set if the file can be opened only once.
    std::shared_ptr<Input> pipe;
  };

  // Leaves out, and says so: empty files, files in a folder that no format knows, and copies of another in the set.
  FileSet(const Names& arguments, ReadOptions read_options, Job& job);

  ReadOptions options;
  std::vector<File> files;
  Schema schema;
  Roles roles;
};

}  // namespace footfall
