// SQL only reads a store. These explain that to a statement that expects otherwise.
#pragma once

#include <string>

#include "base/job.h"
#include "sql/connection.h"
#include "store/manifest.h"

namespace footfall::sql {

// Throws a UsageError that names the right command, if the statement would change or hide a table of the store.
void refuse_changes(const std::string& statement, const Manifest& manifest);

// For a statement that has run: says so if it made a table that looks permanent and is not.
void warn_of_passing_table(const std::string& statement, const Connection& connection, Job& job);

}  // namespace footfall::sql
