// Looks at the start of each file that a user names, or that is in a folder named, and opens those that belong
// together.
#pragma once

#include <string>
#include <vector>

#include "read/input_file.h"
#include "read/walk.h"

namespace footfall {

struct ReadOptions {
  // Empty to go by content.
  std::string format;
  std::string encoding;
  FormatOptions format_options;
  bool strict = false;
  bool skip_repeats = true;
  // These two shape the columns of untyped files: the user's choice, and the table that the rows will join, if any.
  Roles roles;
  Schema stored;
  // Those of their columns that a recipe needs as they are spelled.
  Names text_columns;
};

struct FileChoice {
  std::vector<InputFile> files;
  // Found in a folder with nothing in them.
  Names empty;
};

// Leaves out, and says so: files in a folder that no format knows or that are not in the format of most, and copies of
// another in the set. Throws if a folder's files are different tables. If all are empty, one of them stays.
FileChoice choose_files(const Names& arguments, const ReadOptions& options, Job& job);

}  // namespace footfall
