// Opens every file that a user's arguments stand for. An archive counts as a folder, wherever it is found.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "base/parallel.h"
#include "read/paths.h"

namespace footfall {

// Runs on any thread. The steps that it returns run once all files are seen, in the order of the files.
using FileVisit = std::function<InOrder(const InputPath& path, const std::shared_ptr<Input>& input)>;

// Visits at least one file, or throws. Says what it leaves out of archives.
void walk_files(const Names& arguments, const std::string& encoding, Job& job, const FileVisit& visit);

void say_skipped(const Names& paths, std::string_view why, Job& job);

}  // namespace footfall
