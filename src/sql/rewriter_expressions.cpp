#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/text.h"
#include "sql/nested_names.h"
#include "sql/rewriter.h"

namespace footfall::sql {
namespace {

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::contains(names, name);
}

bool is_call(const Json& node, std::string_view function) {
  return same_name(text_at(node, "function_name"), function);
}

std::vector<Json*> pointers_to(Json& nodes) {
  std::vector<Json*> pointers;
  for (Json& node : nodes) pointers.push_back(&node);
  return pointers;
}

// The members of a row such as (a, b), or else the expression itself.
std::vector<Json*> members_of(Json& node) {
  return is_call(node, "row") ? pointers_to(node["children"]) : std::vector{&node};
}

Meaning worked_out(Meaning meaning) { return is_id(meaning) ? Meaning::kIds : Meaning::kOther; }

}  // namespace

void Rewriter::expressions_within(Json& tree, const Scope& scope) {
  if (!text_at(tree, "class").empty()) {
    expression(tree, scope);
  } else if (tree.is_structured()) {
    for (Json& child : tree) expressions_within(child, scope);
  }
}

Meaning Rewriter::expression(Json& node, const Scope& scope) {
  const std::string kind = node["class"];
  const std::string type = node["type"];
  if (join_nested_names(node, scope)) ++edits_;
  if (kind == "COLUMN_REF") return column(node, scope);
  if (kind == "CONSTANT") return constant(node);
  if (kind == "FUNCTION" || kind == "WINDOW") return function(node, scope);
  if (kind == "SUBQUERY") return subquery(node, scope);

  Meaning meaning = Meaning::kOther;
  if (kind == "COMPARISON") {
    compare({&node["left"], &node["right"]}, scope);
  } else if (kind == "BETWEEN") {
    compare({&node["input"], &node["lower"], &node["upper"]}, scope);
  } else if (type == "COMPARE_IN" || type == "COMPARE_NOT_IN") {
    compare(pointers_to(node["children"]), scope);
  } else if (type == "OPERATOR_COALESCE") {
    for (Json& child : node["children"]) meaning = either(meaning, expression(child, scope));
  } else if (kind == "CASE") {
    for (Json& branch : node["case_checks"]) {
      expression(branch["when_expr"], scope);
      meaning = either(meaning, expression(branch["then_expr"], scope));
    }
    meaning = either(meaning, expression(node["else_expr"], scope));
  } else if (kind == "LAMBDA") {
    Scope inner{.outer = &scope};
    for (const Json* parameter : members_of(node["lhs"])) {
      if (parameter->contains("column_names")) inner.fields.push_back({.name = parameter->at("column_names").back()});
    }
    expression(node["expr"], inner);
  } else {
    for (Json& child : node) expressions_within(child, scope);
  }
  return meaning;
}

Meaning Rewriter::constant(Json& node) {
  const std::string type = node["value"]["type"]["id"];
  // The printer writes 1e3 as 1000.0, which would be read as a DECIMAL.
  if (type == "DOUBLE") {
    node = cast_to(std::move(node), type);
    ++edits_;
    ++kept_doubles_;
  }
  return type == "VARCHAR" ? Meaning::kText : Meaning::kOther;
}

Meaning Rewriter::column(Json& node, const Scope& scope) {
  const Field* field = scope.resolve(node);
  if (field == nullptr) return Meaning::kOther;
  if (field->type_witness.empty() || node["column_names"].size() == 1) return field->meaning;
  Json cast = syntax_.parse_expression(fmt::format("cast_to_type(NULL, ({}))", field->type_witness));
  cast["alias"] = std::exchange(node["alias"], "");
  cast["children"][0] = std::move(node);
  node = std::move(cast);
  ++edits_;
  return Meaning::kOther;
}

Meaning Rewriter::function(Json& node, const Scope& scope) {
  const std::string name = lower_case(text_at(node, "function_name"));
  Json arguments = std::exchange(node["children"], Json::array());
  for (Json& clause : node) expressions_within(clause, scope);

  Meaning first = Meaning::kOther;
  if (name == "nullif" && arguments.size() == 2) {
    first = compare(pointers_to(arguments), scope);
  } else if (is_one_of(name, {"contains", "list_contains"}) && arguments.size() == 2 &&
             is_call(arguments[0], "list_value")) {
    // This is what `id IN [1, 2]` becomes.
    std::vector<Json*> operands = pointers_to(arguments[0]["children"]);
    operands.push_back(&arguments[1]);
    compare(operands, scope);
  } else {
    for (size_t i = 0; i < arguments.size(); ++i) {
      const Meaning meaning = expression(arguments[i], scope);
      if (i == 0) first = meaning;
    }
  }
  node["children"] = std::move(arguments);

  const bool picks_a_value =
      is_one_of(name, {"any_value", "arg_max", "arg_min", "first", "first_value", "greatest", "ifnull", "lag", "last",
                       "last_value", "lead", "least", "max", "max_by", "min", "min_by", "mode", "nth_value", "nullif"});
  return picks_a_value ? worked_out(first) : Meaning::kOther;
}

Meaning Rewriter::subquery(Json& node, const Scope& scope) {
  Json& inner = node["subquery"]["node"];
  const Fields fields = query(inner, scope);
  if (node["subquery_type"] == "SCALAR" && !fields.empty()) return worked_out(fields[0].meaning);
  if (node["subquery_type"] != "ANY") return Meaning::kOther;

  // IN, ANY and ALL compare each member with a column of the subquery.
  const std::vector<Json*> members = members_of(node["child"]);
  const bool is_known = std::ranges::none_of(fields, &Field::is_wildcard);
  Names items;
  bool casts_a_column = false;
  for (size_t i = 0; i < members.size(); ++i) {
    const Meaning ours = expression(*members[i], scope);
    const Meaning theirs = is_known && i < fields.size() ? fields[i].meaning : Meaning::kOther;
    if (is_id(theirs) && !is_text(ours)) make_text(*members[i]);
    const bool is_cast = is_id(ours) && !is_text(theirs);
    items.push_back(fmt::format("#{}{}", i + 1, is_cast ? "::VARCHAR" : ""));
    casts_a_column |= is_cast;
  }
  // A wrong number of columns is left for DuckDB to report.
  if (casts_a_column && (!is_known || fields.size() == members.size())) {
    const std::string list = members.size() == 1 ? "COLUMNS(*)::VARCHAR" : fmt::to_string(fmt::join(items, ", "));
    Json wrapper = syntax_.parse_query(fmt::format("SELECT {} FROM (SELECT 1)", list)).value();
    wrapper["from_table"]["subquery"]["node"] = std::move(inner);
    inner = std::move(wrapper);
    ++edits_;
  }
  return Meaning::kOther;
}

Meaning Rewriter::compare(const std::vector<Json*>& operands, const Scope& scope) {
  const size_t width = members_of(*operands[0]).size();
  const auto is_like_row = [&](Json* node) { return is_call(*node, "row") && members_of(*node).size() == width; };
  if (std::ranges::all_of(operands, is_like_row)) {
    for (size_t i = 0; i < width; ++i) {
      std::vector<Json*> members(operands.size());
      std::ranges::transform(operands, members.begin(), [i](Json* row) { return &(*row)["children"][i]; });
      compare(members, scope);
    }
    return Meaning::kOther;
  }

  std::vector<Meaning> meanings(operands.size());
  std::ranges::transform(operands, meanings.begin(), [&](Json* operand) { return expression(*operand, scope); });
  if (std::ranges::any_of(meanings, is_id)) {
    for (size_t i = 0; i < operands.size(); ++i) {
      if (!is_text(meanings[i])) make_text(*operands[i]);
    }
  }
  return meanings[0];
}

void Rewriter::make_text(Json& node) {
  node = cast_to(std::move(node), "VARCHAR");
  ++edits_;
}

}  // namespace footfall::sql
