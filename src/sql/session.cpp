#include "sql/session.h"

#include <arrow/type.h>

#include <algorithm>

#include "base/text.h"
#include "sql/changes.h"
#include "sql/quote.h"
#include "sql/tokens.h"

namespace footfall::sql {
namespace {

bool lists_tables(const Token& token) {
  if (token.is_any({"show", "tables", "pragma", "export", "information_schema"})) return true;
  const std::string name = lower_case(token.name());
  return name.starts_with("duckdb_") || name.starts_with("pg_") || name.starts_with("sqlite_");
}

bool is_nested_name(std::string_view name) { return name.contains('.'); }

std::string_view first_line(std::string_view text) { return text.substr(0, text.find('\n')); }

std::optional<std::string_view> missing_table(std::string_view message) {
  constexpr std::string_view kBefore = "Catalog Error: Table with name ";
  const size_t end = message.find(" does not exist");
  if (!message.starts_with(kBefore) || end == std::string_view::npos) return std::nullopt;
  return message.substr(kBefore.size(), end - kBefore.size());
}

// The lines with which DuckDB points into the SQL.
std::string_view pointer_in(std::string_view message) {
  return message.substr(std::min(message.find("\n\nLINE "), message.size()));
}

// DuckDB opens a file once to plan and again to read, and would find a pipe empty.
void refuse_pipes(const std::string& sql) {
  for (const Token& token : tokenize(sql)) {
    if (token.text == "'/dev/stdin'" || token.text.starts_with("'/dev/fd/")) {
      throw UsageError("SQL cannot read {}. Load it first, with 'footfall load TABLE -'.", excerpt(token.text));
    }
  }
}

// Only one expression parses both with parentheses around it and without.
void check_is_expression(const Connection& connection, const std::string& condition) {
  const std::vector<Token> tokens = tokenize(condition);
  if (tokens.empty() || std::ranges::any_of(tokens, [](const Token& token) { return token.is(";"); })) {
    throw UsageError("A condition is one SQL expression, such as status = 404, and '{}' is not.", excerpt(condition));
  }
  connection.check_syntax("SELECT 1 WHERE\n" + condition);
  connection.check_syntax("SELECT 1 WHERE (\n" + condition + "\n)");
}

}  // namespace

Session::Session(Engine& engine, std::shared_ptr<const Snapshot> snapshot, Job& job)
    : engine_(&engine), snapshot_(std::move(snapshot)), seat_(engine.borrow(job)) {}

Statement Session::prepare(const std::string& sql) {
  seat_->job->stop_if_cancelled();
  // These must work in a failed transaction, where nothing else does.
  if (tokenize(sql).front().is_any({"rollback", "abort", "commit", "end"})) {
    seat_->views.distrust();
    return {{.sql = sql}, connection().prepare(sql)};
  }
  refuse_pipes(sql);
  refuse_changes(sql, snapshot_->manifest());
  beware_of_users_files(sql);
  const bool needs_rewriting = make_views_for(sql);
  return explaining_missing_tables([&]() -> Statement {
    const Rewritten rewritten =
        needs_rewriting ? apply_id_rule(connection(), snapshot_->manifest(), sql) : Rewritten{sql};
    // DuckDB plans a query that reads files again when it runs it. To optimise the first plan too would gather the
    // statistics of every row group twice.
    use_optimizer(!rewritten.scans_parts);
    Prepared prepared = prepare_rewritten(rewritten.sql, sql);
    use_optimizer(true);
    return {rewritten, std::move(prepared)};
  });
}

Statement Session::prepare_filter(const std::string& query, const Table& subject, const std::string& condition) {
  const auto filtered = [&](const std::string& where) {
    return fmt::format("{} AS {} WHERE {}", query, quote_name(subject.name), where);
  };
  return prepare_expression(filtered, subject, condition);
}

Statement Session::prepare_expression(const Around& statement, const Table& subject, const std::string& expression) {
  check_is_expression(connection(), expression);
  refuse_pipes(expression);
  beware_of_users_files(expression);
  use_optimizer(true);
  make_views_for(expression);
  // On a line of its own, the expression is all that an error points into.
  const auto whole = [&](const std::string& text) { return statement("(\n" + text + "\n)"); };
  return explaining_missing_tables([&]() -> Statement {
    const std::string rewritten = apply_id_rule(connection(), snapshot_->manifest(), subject, expression);
    return {{.sql = rewritten}, prepare_rewritten(whole(rewritten), whole(expression))};
  });
}

bool Session::make_views_for(const std::string& sql) {
  seat_->views.drop_stale(snapshot_);
  bool needs_rewriting = false;
  for (const Token& token : tokenize(sql)) {
    if (lists_tables(token)) make_all_views();
    if (const Table* table = snapshot_->manifest().find_table(token.name())) {
      seat_->views.make(*snapshot_, *table);
      needs_rewriting |= table->roles != Roles{} || std::ranges::any_of(table->schema->field_names(), is_nested_name);
    }
  }
  return needs_rewriting;
}

bool Session::make_all_views() {
  bool made_one = false;
  for (const Table& table : snapshot_->manifest().tables) made_one |= seat_->views.make(*snapshot_, table);
  return made_one;
}

void Session::beware_of_users_files(const std::string& sql) {
  const bool names_parquet = lower_case(sql).contains("parquet");
  if (names_parquet) engine_->distrust_statistics();
  // DuckDB knows a Parquet file by its size and the second in which it changed. That will do for parts, which never
  // change, but not for a user's own file.
  const bool wanted = !names_parquet;
  if (wanted == seat_->caches_footers) return;
  connection().run(fmt::format("SET SESSION parquet_metadata_cache = {}", wanted));
  seat_->caches_footers = wanted;
}

Statement Session::explaining_missing_tables(const std::function<Statement()>& attempt) {
  try {
    return attempt();
  } catch (const UsageError& error) {
    const std::optional<std::string_view> name = missing_table(error.what());
    if (!name) throw;
    // A user's view or macro may need a table that the text does not name.
    if (make_all_views()) return explaining_missing_tables(attempt);
    throw UsageError("There is no table '{}'. {}{}", excerpt(*name), suggest(*name, connection().texts("SHOW TABLES")),
                     pointer_in(error.what()));
  }
}

void Session::use_optimizer(bool wanted) {
  if (wanted == seat_->optimizes) return;
  // Should this be interrupted, the next statement turns it on again.
  seat_->optimizes = false;
  connection().run(wanted ? "PRAGMA enable_optimizer" : "PRAGMA disable_optimizer");
  seat_->optimizes = wanted;
}

Prepared Session::prepare_rewritten(const std::string& rewritten, const std::string& original) const {
  if (rewritten == original) return connection().prepare(original);
  try {
    return connection().prepare(rewritten);
  } catch (const UsageError& error) {
    // The same error in the user's own text has the better pointer.
    try {
      connection().prepare(original);
    } catch (const UsageError& own) {
      if (first_line(own.what()) == first_line(error.what())) throw;
    }
    throw;
  }
}

}  // namespace footfall::sql
