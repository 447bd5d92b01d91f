#include "read/paths.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/text.h"
#include "rows/builders.h"

namespace footfall {
namespace {

namespace fs = std::filesystem;

bool is_store(const fs::path& folder) { return fs::exists(folder / "CURRENT") && fs::is_directory(folder / "files"); }

Names files_in(const fs::path& folder) {
  Names files;
  // Links may lead to one folder by several ways, or round in a circle.
  std::set<fs::path> seen{fs::canonical(folder)};
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink), end;
       entry != end; ++entry) {
    const bool is_hidden = entry->path().filename().native().starts_with('.');
    if (is_hidden || (entry->is_directory() && (is_store(*entry) || !seen.insert(fs::canonical(*entry)).second))) {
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

// Neighbours in one archive share it, so that it is read once.
void add_pick(InputPath archive, std::vector<InputPath>& paths) {
  if (!paths.empty() && paths.back().path == archive.path && !paths.back().picks.empty()) {
    paths.back().picks.append_range(archive.picks);
  } else {
    paths.push_back(std::move(archive));
  }
}

std::optional<std::string> locate(std::string listed, const fs::path& list_folder) {
  std::error_code ignored;
  while (true) {
    for (const fs::path& path : {fs::path(listed == kStandardInput ? "./-" : listed), list_folder / listed}) {
      if (fs::exists(path, ignored) || path_into_file(path)) return path;
    }
    // A list that was made on Windows.
    if (!listed.contains('\\')) return std::nullopt;
    std::ranges::replace(listed, '\\', '/');
  }
}

}  // namespace

std::optional<InputPath> path_into_file(const std::string& path) {
  for (size_t slash = path.find('/', 1); slash != std::string::npos; slash = path.find('/', slash + 1)) {
    std::error_code ignored;
    const fs::file_status status = fs::status(path.substr(0, slash), ignored);
    if (!fs::exists(status)) break;
    if (!fs::is_directory(status)) return InputPath{.path = path.substr(0, slash), .picks = {path.substr(slash + 1)}};
  }
  return std::nullopt;
}

Names read_path_list(const std::string& list, Job& job) {
  Input input(list, "", job);
  std::string text;
  const Bytes piece(size_t{64} << 10);
  while (const size_t size = input.read({piece.data(), piece.size()})) text.append(piece.data(), size);
  // As `find -print0` parts them.
  const char separator = text.contains('\0') ? '\0' : '\n';
  const fs::path folder = fs::path(list).parent_path();
  Names paths;
  size_t number = 0;
  for (std::string_view line : split(text, separator)) {
    ++number;
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (trim(line).empty()) continue;
    auto path = locate(std::string(line), folder);
    if (!path) {
      throw Error("Line {} of {} names {}, and there is no such file or folder{}.", number, input.name(),
                  excerpt(line, 1000), folder.empty() || line.starts_with('/') ? "" : " here or beside the list");
    }
    paths.push_back(std::move(*path));
  }
  if (paths.empty()) throw Error("{} names no files. --files-from takes a list with one path a line.", input.name());
  return paths;
}

std::vector<InputPath> list_inputs(const Names& arguments) {
  if (std::ranges::count(arguments, kStandardInput) > 1)
    throw UsageError("Standard input, '-', can be read only once.");
  std::vector<InputPath> paths;
  for (const std::string& argument : arguments) {
    try {
      if (argument != kStandardInput && !fs::exists(argument)) {
        auto archive = path_into_file(argument);
        if (!archive) throw_missing(argument);
        add_pick(std::move(*archive), paths);
        continue;
      }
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
