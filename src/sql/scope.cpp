#include "sql/scope.h"

#include <arrow/type.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/text.h"

namespace footfall::sql {
namespace {

bool has_name(const Field& field, std::string_view relation, std::string_view name) {
  return same_name(field.name, name) && (relation.empty() || same_name(field.relation, relation));
}

// `name` is plain text, or a table and a column.
bool has_name(const Field& field, const Json& name) {
  return name.is_string() ? same_name(field.name, name.get<std::string>())
                          : has_name(field, text_at(name, "table"), text_at(name, "column"));
}

}  // namespace

Meaning either(Meaning left, Meaning right) {
  if (left == right) return left;
  return is_id(left) || is_id(right) ? Meaning::kIds : Meaning::kOther;
}

Fields fields_of(const Table& table) {
  Fields fields;
  for (const auto& column : table.schema->fields()) {
    Field& field = fields.emplace_back(Field{.name = column->name(), .relation = table.name});
    if (column->type()->id() == arrow::Type::STRING) field.meaning = Meaning::kText;
    if (field.name.empty()) continue;
    if (same_name(field.name, table.roles.id)) field.meaning = Meaning::kIdColumn;
    if (same_name(field.name, table.roles.time)) field.meaning = Meaning::kTimeColumn;
  }
  return fields;
}

Field* find_field(std::span<Field> fields, std::string_view name) {
  const auto found =
      std::ranges::find_if(fields, [&](const Field& field) { return !field.is_merged && same_name(field.name, name); });
  return found == fields.end() ? nullptr : &*found;
}

void rename_fields(Fields& fields, const Json& names) {
  for (size_t i = 0; i < names.size(); ++i) {
    // Past a wildcard, nobody knows which field gets which name.
    if (i == fields.size() || fields[i].is_wildcard) {
      fields.resize(i);
      fields.resize(names.size() + 1, {.is_wildcard = true});
    }
    fields[i].name = names[i];
  }
}

const Field* Scope::resolve(const Json& column_reference) const {
  const Names path = column_reference.at("column_names");
  const std::string_view relation = path.size() > 1 ? path[path.size() - 2] : std::string_view();
  bool may_be_here = false;
  for (const Field& field : fields) {
    if (has_name(field, relation, path.back()) && !(field.is_merged && relation.empty())) return &field;
    may_be_here |= relation.empty() ? field.is_wildcard : same_name(field.relation, relation);
  }
  return outer != nullptr && !may_be_here ? outer->resolve(column_reference) : nullptr;
}

const Fields* Scope::find_query(std::string_view name) const {
  for (const auto& [known, its_fields] : queries) {
    if (same_name(known, name)) return &its_fields;
  }
  return outer != nullptr ? outer->find_query(name) : nullptr;
}

Fields Scope::expand(const Json& star) const {
  if (!star.at("expr").is_null()) return {{.is_wildcard = true}};
  const std::string_view relation = text_at(star, "relation_name");
  Fields expanded;
  bool is_known = false;
  for (const Field& field : fields) {
    if (field.source == nullptr || (relation.empty() ? field.is_merged : !same_name(field.relation, relation)))
      continue;
    is_known = true;
    const auto names_it = [&](const Json& name) { return has_name(field, name); };
    if (std::ranges::any_of(star.at("exclude_list"), names_it) ||
        std::ranges::any_of(star.at("qualified_exclude_list"), names_it)) {
      continue;
    }
    expanded.push_back({.name = field.name, .meaning = field.meaning, .is_wildcard = field.is_wildcard});
    for (const Json& renaming : star.at("rename_list")) {
      if (names_it(renaming.at("key"))) expanded.back().name = renaming.at("value");
    }
  }
  if (!is_known) return {{.is_wildcard = true}};
  return expanded;
}

}  // namespace footfall::sql
