// The options of every command that reads a SOURCE, and the opening of one.
#pragma once

#include <memory>

#include "commands/command.h"
#include "source/file_source.h"

namespace footfall {

Parameter source_parameter();
Parameter table_parameter(std::string help);
// --id and --time.
Parameters role_parameters();
// Those, the options that narrow rows, and the options that say how to read files.
Parameters source_options();

// A bare name is a table. Anything else is files.
bool names_table(const Names& source);

std::shared_ptr<Source> open_source(const Call& call, const Names& source);
// `stored` is the schema of the table that the rows will join, or null.
FileSet find_files(const Call& call, const Names& files, bool skip_repeats, const Schema& stored);
std::shared_ptr<FileSource> open_files(const Call& call, FileSet set);
// The source that --join names, to be matched to `first` by id. It takes the options for files that `first` has no use
// for.
std::shared_ptr<Source> open_joined_source(const Call& call, const Source& first);

}  // namespace footfall
