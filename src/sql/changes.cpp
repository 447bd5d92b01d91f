#include "sql/changes.h"

#include "base/text.h"
#include "sql/quote.h"
#include "sql/tokens.h"

namespace footfall::sql {
namespace {

// What a statement does, and to which table or view.
struct Change {
  std::string verb;
  std::string target;
  bool makes_lasting_table = false;
};

// The statement's own verb: past EXPLAIN, PREPARE or WITH, and outside parentheses.
size_t verb_position(const std::vector<Token>& tokens) {
  if (!tokens[0].is_any({"explain", "prepare", "with"})) return 0;
  int depth = 0;
  for (size_t at = 0; at < tokens.size(); ++at) {
    depth += int{tokens[at].is("(")} - int{tokens[at].is(")")};
    if (depth == 0 && tokens[at].is_any({"select", "from", "insert", "update", "delete", "merge", "truncate", "drop",
                                         "alter", "create", "copy"})) {
      return at;
    }
  }
  return 0;
}

// Nothing for a table of an attached database, which is the user's own.
std::optional<Change> change_of(const std::string& statement) {
  const std::vector<Token> tokens = tokenize(statement);
  size_t at = verb_position(tokens);
  const auto take = [&](std::initializer_list<std::string_view> words) {
    const bool found = at < tokens.size() && tokens[at].is_any(words);
    at += found ? 1 : 0;
    return found;
  };

  Change change{.verb = lower_case(tokens[at].text)};
  if (take({"create", "drop", "alter"})) {
    if (take({"or"})) take({"replace"});
    take({"local"});
    const bool temporary = take({"temp", "temporary"});
    const bool is_table = take({"table"});
    if (!is_table && !take({"view"})) return std::nullopt;
    if (take({"if"})) take({"not"});
    take({"exists"});
    change.makes_lasting_table = change.verb == "create" && is_table && !temporary;
  } else if (take({"insert", "merge", "update", "delete", "truncate", "copy"})) {
    if (take({"or"})) take({"replace", "ignore"});
    take({"into", "from", "table"});
  } else {
    return std::nullopt;
  }

  while (at < tokens.size()) {
    change.target = tokens[at++].name();
    if (!take({"."})) break;
    const std::string place = lower_case(change.target);
    if (place != "main" && place != "temp" && place != "memory") return std::nullopt;
  }
  if (change.verb == "copy") {
    if (take({"("})) {
      while (at < tokens.size() && !take({")"})) ++at;
    }
    if (!take({"from"})) return std::nullopt;
  }
  return change;
}

std::string advice(std::string_view verb, std::string_view table) {
  if (verb == "drop") return fmt::format("Use 'footfall drop {}'.", table);
  if (verb == "delete" || verb == "truncate") return fmt::format("Use 'footfall delete {} --where CONDITION'.", table);
  if (verb == "insert" || verb == "copy") return fmt::format("Add rows with 'footfall load {} FILE'.", table);
  return fmt::format("Store a query's result in its place with 'footfall sql QUERY --into {} --replace'.", table);
}

}  // namespace

void refuse_changes(const std::string& statement, const Manifest& manifest) {
  const std::optional<Change> change = change_of(statement);
  if (const Table* table = change ? manifest.find_table(change->target) : nullptr) {
    throw UsageError("SQL can read the table '{}' but not change it. {}", table->name,
                     advice(change->verb, table->name));
  }
}

void warn_of_passing_table(const std::string& statement, const Connection& connection, Job& job) {
  const std::optional<Change> change = change_of(statement);
  if (!change || !change->makes_lasting_table) return;
  const Names in_memory =
      connection.texts("SELECT table_name FROM duckdb_tables() WHERE database_name = 'memory' AND table_name = " +
                       quote_text(change->target));
  if (in_memory.empty()) return;
  job.say(
      fmt::format("The table '{0}' is not in the store and will be gone when Footfall exits. To keep a result, use "
                  "'footfall sql QUERY --into {0}'.",
                  excerpt(change->target)));
}

}  // namespace footfall::sql
