#include "read/paths.h"

#include <algorithm>
#include <filesystem>

#include "base/text.h"
#include "read/input.h"

namespace footfall {
namespace {

namespace fs = std::filesystem;

bool is_store(const fs::path& folder) { return fs::exists(folder / "CURRENT") && fs::is_directory(folder / "files"); }

Names files_in(const fs::path& folder) {
  Names files;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    if (entry->path().filename().native().starts_with('.') || (entry->is_directory() && is_store(*entry))) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file()) {
      files.push_back(entry->path());
    }
  }
  std::ranges::sort(files);
  return files;
}

[[noreturn]] void throw_missing(const fs::path& path) {
  std::error_code ignored;
  Names neighbours;
  for (const auto& entry : fs::directory_iterator(path.has_parent_path() ? path.parent_path() : ".", ignored)) {
    neighbours.push_back(entry.path().filename());
  }
  const auto near = nearest_name(path.filename().native(), neighbours);
  throw Error("There is no file or folder {}.{}", excerpt(path.native(), 1000),
              near ? fmt::format(" Did you mean {}?", excerpt((path.parent_path() / *near).native(), 1000)) : "");
}

}  // namespace

std::vector<InputPath> list_inputs(const Names& arguments) {
  if (std::ranges::count(arguments, kStandardInput) > 1)
    throw UsageError("Standard input, '-', can be read only once.");
  std::vector<InputPath> paths;
  for (const std::string& argument : arguments) {
    try {
      if (argument != kStandardInput && !fs::exists(argument)) throw_missing(argument);
      if (argument == kStandardInput || !fs::is_directory(argument)) {
        paths.push_back({.path = argument});
        continue;
      }
      const Names files = files_in(argument);
      if (files.empty()) throw Error("The folder {} has no files.", argument);
      for (const std::string& file : files) paths.push_back({.path = file, .found = true});
    } catch (const fs::filesystem_error& error) {
      throw Error("Cannot read {}: {}.", error.path1().empty() ? argument : error.path1().string(),
                  error.code().message());
    }
  }
  return paths;
}

}  // namespace footfall
