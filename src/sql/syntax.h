// Queries as trees, by DuckDB's own parser and printer (json_serialize_sql and json_deserialize_sql).
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <optional>
#include <string>
#include <string_view>

#include "sql/connection.h"

namespace footfall::sql {

using Json = nlohmann::json;

// Empty where the tree has no such member.
std::string_view text_at(const Json& tree, std::string_view member);

class Syntax {
 public:
  explicit Syntax(const Connection& connection) : connection_(connection) {}

  // Nothing unless the text is one query that has a tree. A PIVOT that does not list its values has none.
  std::optional<Json> parse_query(const std::string& sql) const;
  // These throw a UsageError instead. A source is what follows FROM.
  Json parse_expression(const std::string& sql) const;
  Json parse_source(const std::string& sql) const;

  std::string print_query(Json query) const;
  std::string print_expression(const Json& expression) const;
  std::string print_source(const Json& source) const;

 private:
  Json parse_or_throw(const std::string& sql) const;

  const Connection& connection_;
};

// The expression, cast to a type without parameters.
Json cast_to(Json expression, std::string_view type);

}  // namespace footfall::sql
