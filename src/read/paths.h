// Turns the files and folders that a user names into a list of files.
#pragma once

#include <string>
#include <vector>

#include "rows/batch.h"

namespace footfall {

struct InputPath {
  std::string path;
  // Found in a folder, not named by the user.
  bool found = false;
};

// Named files keep their order. A folder gives the files at any depth in it, by name, without hidden ones and
// without Footfall stores. Throws if a path does not exist or a folder has no files.
std::vector<InputPath> list_inputs(const Names& arguments);

}  // namespace footfall
