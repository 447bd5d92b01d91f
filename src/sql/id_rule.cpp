#include "sql/id_rule.h"

#include <nlohmann/json.hpp>

#include "sql/rewriter.h"
#include "sql/tokens.h"

namespace footfall::sql {
namespace {

std::string first_with(Meaning meaning, Fields& fields) {
  for (const Field& field : fields) {
    if (field.meaning == meaning && find_field(fields, field.name) == &field) return field.name;
  }
  return "";
}

bool scans_parts(const Json& query, const Manifest& manifest) {
  if (!query.contains("from_table") || !query.at("cte_map").at("map").empty()) return false;
  const Json& from = query.at("from_table");
  const Table* table = manifest.find_table(text_at(from, "table_name"));
  return table != nullptr && !table->parts.empty() && text_at(from, "schema_name").empty();
}

std::optional<Rewritten> rewrite_query(const Connection& connection, const Manifest& manifest, const std::string& sql) {
  const Syntax syntax(connection);
  std::optional<Json> query = syntax.parse_query(sql);
  if (!query) return std::nullopt;
  Rewriter rewriter(connection, manifest);
  Fields result = rewriter.query(*query, {});
  return Rewritten{
      .sql = rewriter.changed() ? syntax.print_query(*query) : sql,
      .roles = {.id = first_with(Meaning::kIdColumn, result), .time = first_with(Meaning::kTimeColumn, result)},
      .scans_parts = scans_parts(*query, manifest)};
}

}  // namespace

Rewritten apply_id_rule(const Connection& connection, const Manifest& manifest, const std::string& statement) {
  if (auto whole = rewrite_query(connection, manifest, statement)) return std::move(*whole);
  return {.sql = replace_inner_queries(statement, [&](const std::string& query) {
            return rewrite_query(connection, manifest, query).transform([](const Rewritten& it) { return it.sql; });
          })};
}

std::string apply_id_rule(const Connection& connection, const Manifest& manifest, const Table& subject,
                          const std::string& condition) {
  const Syntax syntax(connection);
  Json tree = syntax.parse_expression(condition);
  Rewriter rewriter(connection, manifest);
  rewriter.expression(tree, {.fields = fields_of(subject)});
  return rewriter.changed() ? syntax.print_expression(tree) : condition;
}

}  // namespace footfall::sql
