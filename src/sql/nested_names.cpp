#include "sql/nested_names.h"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/text.h"

namespace footfall::sql {
namespace {

bool is_known(const Names& path, const Scope& scope) { return scope.resolve({{"column_names", path}}) != nullptr; }

// The column that the path spells, after its table if it starts with one.
std::optional<Names> nested_column(const Names& path, const Scope& scope) {
  if (path.size() < 2 || (path.size() == 2 && is_known(path, scope))) return std::nullopt;
  const auto joined_from = [&](int first) { return fmt::to_string(fmt::join(path.begin() + first, path.end(), ".")); };
  for (const Names& column : {Names{path[0], joined_from(1)}, Names{joined_from(0)}}) {
    if (is_known(column, scope)) return column;
  }
  return std::nullopt;
}

bool join_exclusions(Json& star, const Scope& scope) {
  bool changed = false;
  for (Json& name : star["qualified_exclude_list"]) {
    Names path;
    for (const char* part : {"catalog", "schema", "table", "column"}) {
      if (!text_at(name, part).empty()) path.push_back(name[part]);
    }
    const std::optional<Names> column = nested_column(path, scope);
    if (!column) continue;
    name = {{"catalog", ""},
            {"schema", ""},
            {"table", column->size() > 1 ? column->front() : ""},
            {"column", column->back()}};
    changed = true;
  }
  return changed;
}

// Makes `engine.*` a star that leaves out every other column.
bool narrow_to_object(Json& star, const Scope& scope) {
  const std::string object = star["relation_name"];
  const auto is_inside = [&](const Field& field) {
    return lower_case(field.name).starts_with(lower_case(object) + ".");
  };
  const auto hides_it = [&](const Field& field) { return field.is_wildcard || same_name(field.relation, object); };
  if (object.empty() || std::ranges::any_of(scope.fields, hides_it) || std::ranges::none_of(scope.fields, is_inside)) {
    return false;
  }
  star["relation_name"] = "";
  Json& excluded = star["exclude_list"];
  for (const Field& field : scope.fields) {
    if (field.source != nullptr && !is_inside(field) && !std::ranges::contains(excluded, Json(field.name))) {
      excluded.push_back(field.name);
    }
  }
  return true;
}

}  // namespace

bool join_nested_names(Json& node, const Scope& scope) {
  if (node["class"] == "STAR") {
    const bool changed = join_exclusions(node, scope);
    return narrow_to_object(node, scope) || changed;
  }
  if (node["class"] != "COLUMN_REF") return false;
  const std::optional<Names> column = nested_column(node["column_names"], scope);
  if (column) node["column_names"] = *column;
  return column.has_value();
}

}  // namespace footfall::sql
