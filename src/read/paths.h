// Turns the files, folders and lists that a user names into a list of files.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "read/input.h"
#include "rows/batch.h"

namespace footfall {

struct InputPath {
  std::string path;
  // Found in a folder or an archive, not named by the user.
  bool found = false;
  // The paths in it that the user named, as if it were an archive. None for all of it.
  Names picks;
  // Set if it lies in an archive.
  std::shared_ptr<const Member> member;
};

// Named files keep their order. A folder gives the files at any depth in it, by name, without hidden ones and
// without Footfall stores. Throws if a path does not exist or a folder has no files.
std::vector<InputPath> list_inputs(const Names& arguments);

// For a path that goes on past a file, as a.zip/b.csv does: that file, with the rest as its pick.
std::optional<InputPath> path_into_file(const std::string& path);

// The paths in a list, one a line. A relative one is looked for in the current folder and then in the list's.
Names read_path_list(const std::string& list, Job& job);

}  // namespace footfall
