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

// Arguments that no user gives: what --recipe's file holds, and that the table has been loaded with that before.
constexpr std::string_view kRecipeText = "recipe text";
constexpr std::string_view kRecipeRecalled = "recipe recalled";
// Reads --recipe's file. Its id, time and key stand in for those options where they are not given.
Call with_recipe(Call call);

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
