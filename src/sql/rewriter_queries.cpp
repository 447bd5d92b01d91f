#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/text.h"
#include "sql/nested_names.h"
#include "sql/quote.h"
#include "sql/rewriter.h"

namespace footfall::sql {
namespace {

// Empty where DuckDB names the column after the expression's text.
std::string given_name(const Json& item) {
  if (const std::string_view alias = text_at(item, "alias"); !alias.empty()) return std::string(alias);
  return text_at(item, "class") == "COLUMN_REF" ? item.at("column_names").back().get<std::string>() : "";
}

Names shared_names(Fields& left, const Fields& right) {
  Names names;
  for (const Field& field : right) {
    if (!field.is_wildcard && find_field(left, field.name) != nullptr) names.push_back(field.name);
  }
  return names;
}

void append(Fields& fields, const Fields& more) { fields.insert(fields.end(), more.begin(), more.end()); }

}  // namespace

Fields Rewriter::query(Json& node, const Scope& outer) {
  Scope scope{.outer = &outer};
  for (Json& definition : node["cte_map"]["map"]) {
    Fields fields = query(definition["value"]["query"]["node"], scope);
    rename_fields(fields, definition["value"]["aliases"]);
    scope.queries.emplace_back(definition["key"], std::move(fields));
  }
  if (node["type"] == "SELECT_NODE") return select(node, scope);
  if (node.contains("left")) return set_operation(node, scope);
  return {{.is_wildcard = true}};
}

Fields Rewriter::select(Json& node, Scope& scope) {
  scope.fields = source(node["from_table"], scope);
  Fields result;
  Scope aliases{.outer = &scope};
  for (Json& item : node["select_list"]) {
    const bool has_alias = !text_at(item, "alias").empty();
    const Fields fields = select_item(item, scope);
    append(result, fields);
    if (!has_alias) continue;
    append(scope.fields, fields);
    const auto is_namesake = [&](const Json& group) { return same_name(given_name(group), fields[0].name); };
    if (!fields.empty() && std::ranges::none_of(node["group_expressions"], is_namesake)) append(aliases.fields, fields);
  }
  for (const char* clause : {"where_clause", "group_expressions", "qualify", "modifiers"}) {
    expressions_within(node[clause], scope);
  }
  // Only here does an alias hide a column, unless that is grouped by.
  expressions_within(node["having"], aliases);
  return result;
}

Fields Rewriter::select_item(Json& item, const Scope& scope) {
  if (join_nested_names(item, scope)) ++edits_;
  if (item["class"] == "STAR") {
    Fields fields = scope.expand(item);
    for (Json& replacement : item["replace_list"]) {
      const Meaning meaning = expression(replacement["value"], scope);
      if (Field* field = find_field(fields, text_at(replacement, "key"))) field->meaning = meaning;
    }
    return fields;
  }
  const Json original = item;
  const size_t earlier_edits = edits_;
  const Field field{.name = given_name(original), .meaning = expression(item, scope)};
  // An edit must not rename the result. COLUMNS(...) makes its own names.
  if (edits_ != earlier_edits && !original.dump().contains(R"("columns":true)")) {
    item["alias"] = field.name.empty() ? syntax_.print_expression(original) : field.name;
  }
  return {field};
}

Fields Rewriter::set_operation(Json& node, Scope& scope) {
  Fields result = query(node["left"], scope);
  if (node["type"] == "RECURSIVE_CTE_NODE") {
    rename_fields(result, node["aliases"]);
    scope.queries.emplace_back(node["cte_name"], result);
  }
  const Fields right = query(node["right"], scope);
  const bool by_name = text_at(node, "setop_type") == "UNION_BY_NAME";
  for (size_t i = 0; i < right.size(); ++i) {
    Field* field = by_name ? find_field(result, right[i].name) : i < result.size() ? &result[i] : nullptr;
    if (field != nullptr) {
      field->meaning = either(field->meaning, right[i].meaning);
    } else if (by_name) {
      result.push_back(right[i]);
    }
  }
  scope.fields = result;
  expressions_within(node["modifiers"], scope);
  return result;
}

Fields Rewriter::source(Json& node, const Scope& scope) {
  const std::string type = node["type"];
  if (type == "EMPTY") return {};
  if (type == "JOIN") return join(node, scope);

  Fields fields = {{.is_wildcard = true}};
  std::string relation = node["alias"];
  if (type == "SUBQUERY") {
    fields = query(node["subquery"]["node"], scope);
  } else if (type == "SHOW_REF") {
    if (node["query"].is_object()) query(node["query"], scope);
  } else if (type == "PIVOT") {
    Scope inner{.outer = &scope, .fields = source(node["source"], scope)};
    expressions_within(node["aggregates"], inner);
    fields = ask_duckdb(node);
    for (Field& field : fields) {
      if (const Field* kept = find_field(inner.fields, field.name)) field.meaning = kept->meaning;
    }
  } else if (type == "BASE_TABLE") {
    const std::string name = node["table_name"];
    const std::string schema = lower_case(text_at(node, "schema_name"));
    const std::string catalog = lower_case(text_at(node, "catalog_name"));
    const bool is_ours =
        (schema.empty() || schema == "main" || schema == "temp") && (catalog.empty() || catalog == "temp");
    const Fields* defined = schema.empty() ? scope.find_query(name) : nullptr;
    const Table* table = is_ours ? manifest_.find_table(name) : nullptr;
    fields = defined != nullptr ? *defined : table != nullptr ? fields_of(*table) : ask_duckdb(node);
    if (relation.empty()) relation = name;
  } else {
    expressions_within(node, scope);
    if (type != "EXPRESSION_LIST") fields = ask_duckdb(node);
    if (relation.empty() && node.contains("function")) relation = text_at(node["function"], "function_name");
  }

  rename_fields(fields, node.value("column_name_alias", Json::array()));
  for (Field& field : fields) {
    field.relation = relation;
    field.source = &node;
  }
  return fields;
}

Fields Rewriter::join(Json& node, const Scope& scope) {
  // The right side can see the left one's columns.
  Scope joined{.outer = &scope, .fields = source(node["left"], scope)};
  Fields right = source(node["right"], joined);
  const bool only_filters = node["join_type"] == "SEMI" || node["join_type"] == "ANTI";
  const Names columns =
      node["ref_type"] == "NATURAL" ? shared_names(joined.fields, right) : node["using_columns"].get<Names>();
  if (only_filters) {
    spell_out_condition(node, columns, joined.fields, right);
  } else {
    for (const std::string& name : columns) {
      Field* kept = find_field(joined.fields, name);
      Field* merged = find_field(right, name);
      if (kept != nullptr && merged != nullptr) merge(*kept, *merged);
    }
  }

  const size_t left_count = joined.fields.size();
  append(joined.fields, right);
  expressions_within(node["condition"], joined);
  if (only_filters) joined.fields.resize(left_count);
  return std::move(joined.fields);
}

// Turns USING into ON, which changes nothing else where the right side gives no columns.
void Rewriter::spell_out_condition(Json& node, const Names& columns, Fields& left, Fields& right) {
  const auto full_name = [](Fields& fields, const Field& wanted) {
    for (Field& field : fields) {
      if (field.source != wanted.source || !field.relation.empty()) continue;
      (*field.source)["alias"] = field.relation = fmt::format("subquery at {}", fmt::ptr(field.source));
    }
    return quote_name(wanted.relation) + "." + quote_name(wanted.name);
  };
  std::string condition;
  for (const std::string& name : columns) {
    const Field* ours = find_field(left, name);
    const Field* theirs = find_field(right, name);
    if (ours == nullptr || theirs == nullptr) return;
    condition +=
        fmt::format("{}{} = {}", condition.empty() ? "" : " AND ", full_name(left, *ours), full_name(right, *theirs));
  }
  if (condition.empty()) return;
  node["condition"] = syntax_.parse_expression(condition);
  node["ref_type"] = "REGULAR";
  node["using_columns"].clear();
}

// Makes one column of two, as USING does.
void Rewriter::merge(Field& left, Field& right) {
  right.is_merged = true;
  if (!is_id(left.meaning) && !is_id(right.meaning)) return;
  for (Field* side : {&left, &right}) {
    if (!is_text(side->meaning)) join_as_text(*side);
  }
  if (!is_id(left.meaning)) left.meaning = right.meaning;
}

// USING has no expression to cast, so the source gives the column as text. Its full name casts it back.
void Rewriter::join_as_text(Field& field) {
  const std::string name = quote_name(field.name);
  const std::string from = syntax_.print_source(*field.source);
  *field.source = syntax_.parse_source(fmt::format("(SELECT * REPLACE ({0}::VARCHAR AS {0}) FROM {1})", name, from));
  (*field.source)["alias"] = field.relation;
  field.type_witness = fmt::format("SELECT {} FROM {}", name, from);
  ++edits_;
}

// The columns of what is not the store's: a temporary table, a file, a table function.
Fields Rewriter::ask_duckdb(const Json& node) const {
  Prepared statement;
  try {
    statement = connection_.prepare("FROM " + syntax_.print_source(node));
  } catch (const UsageError&) {
    // It leans on the query around it, or is wrong, which DuckDB will report of the whole.
    return {{.is_wildcard = true}};
  }
  Fields fields;
  for (idx_t i = 0; i < duckdb_prepared_statement_column_count(statement.get()); ++i) {
    const bool holds_text = duckdb_prepared_statement_column_type(statement.get(), i) == DUCKDB_TYPE_VARCHAR;
    fields.push_back({.name = column_name(statement, i), .meaning = holds_text ? Meaning::kText : Meaning::kOther});
  }
  return fields;
}

}  // namespace footfall::sql
