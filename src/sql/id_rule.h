// An id is text, and an integer compared with it means its text. DuckDB would cast the id instead, which fails on an
// address, makes 007 equal 7 and reads every row group. So whatever is compared with an id is cast to VARCHAR first.
// Finding the ids means following columns through the query, which also tells the result's roles.
#pragma once

#include <string>

#include "sql/connection.h"
#include "store/manifest.h"

namespace footfall::sql {

struct Rewritten {
  // The text as given, if the rule changes nothing.
  std::string sql;
  // The result's columns that pass a table's id or time through.
  Roles roles;
  // It is a query whose own FROM is a table that has parts.
  bool scans_parts = false;
};

// The connection must have views of the tables that the text names.
Rewritten apply_id_rule(const Connection& connection, const Manifest& manifest, const std::string& statement);
std::string apply_id_rule(const Connection& connection, const Manifest& manifest, const Table& subject,
                          const std::string& condition);

}  // namespace footfall::sql
