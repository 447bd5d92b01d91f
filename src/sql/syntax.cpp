#include "sql/syntax.h"

#include <nlohmann/json.hpp>

#include "sql/quote.h"

namespace footfall::sql {

std::string_view text_at(const Json& tree, std::string_view member) {
  const auto found = tree.find(member);
  return found != tree.end() && found->is_string() ? found->get_ref<const std::string&>() : std::string_view();
}

Json cast_to(Json expression, std::string_view type) {
  Json alias = std::exchange(expression["alias"], "");
  return {{"class", "CAST"},
          {"type", "OPERATOR_CAST"},
          {"alias", std::move(alias)},
          {"child", std::move(expression)},
          {"cast_type", {{"id", type}}}};
}

std::optional<Json> Syntax::parse_query(const std::string& sql) const {
  const std::string text = connection_.texts(fmt::format("SELECT json_serialize_sql({})", quote_text(sql))).at(0);
  Json document = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (document.is_discarded()) throw UsageError("A number in the query is out of range. Write 'infinity'::DOUBLE.");
  if (document["statements"].size() != 1) return std::nullopt;
  return std::move(document["statements"][0]["node"]);
}

Json Syntax::parse_or_throw(const std::string& sql) const {
  std::optional<Json> query = parse_query(sql);
  if (!query) throw UsageError("A PIVOT in this place must list its values, as in ON year IN (2023, 2024).");
  return std::move(*query);
}

Json Syntax::parse_expression(const std::string& sql) const {
  return parse_or_throw(fmt::format("SELECT ({}\n)", sql))["select_list"][0];
}

Json Syntax::parse_source(const std::string& sql) const { return parse_or_throw("FROM " + sql)["from_table"]; }

std::string Syntax::print_query(Json query) const {
  const Json statement = {{"node", std::move(query)}};
  const Json document = {{"error", false}, {"statements", Json::array({statement})}};
  return connection_.texts(fmt::format("SELECT json_deserialize_sql({})", quote_text(document.dump()))).at(0);
}

std::string Syntax::print_expression(const Json& expression) const {
  Json query = parse_or_throw("SELECT 1");
  query["select_list"][0] = expression;
  return print_query(std::move(query)).substr(std::string_view("SELECT ").size());
}

std::string Syntax::print_source(const Json& source) const {
  Json query = parse_or_throw("SELECT 1");
  query["from_table"] = source;
  return print_query(std::move(query)).substr(std::string_view("SELECT 1 FROM ").size());
}

}  // namespace footfall::sql
