#include "sql/database.h"

#include <arrow/type.h>

#include "sql/batches.h"
#include "sql/changes.h"
#include "sql/session.h"
#include "sql/table_query.h"
#include "sql/tokens.h"

namespace footfall {
namespace {

using sql::Result;

// A query under way. It keeps its connection and its snapshot until it is dropped.
struct Running {
  Running(sql::Session its_session, sql::Prepared its_statement)
      : session(std::move(its_session)),
        statement(std::move(its_statement)),
        result(statement, Result::Delivery::kStreamed) {}

  sql::Session session;
  sql::Prepared statement;
  Result result;
  std::optional<sql::BatchReader> reader;
};

Rows no_rows() {
  return {.schema = arrow::schema(arrow::FieldVector{}), .stream = [](const Sink&) {}};
}

std::string if_typed(const std::string& name, const Type& type, const arrow::Schema& schema) {
  const std::optional<int> column = name.empty() ? std::nullopt : find_column(schema, name);
  return column && schema.field(*column)->type()->Equals(*type) ? schema.field(*column)->name() : "";
}

}  // namespace

Database::Database()
    : engine_(std::make_unique<sql::Engine>(sql::Engine::Threads::kOwn)),
      threadless_engine_(std::make_unique<sql::Engine>(sql::Engine::Threads::kCallers)) {}

Database::~Database() = default;

Rows Database::query(std::shared_ptr<const Snapshot> snapshot, const std::string& sql, Job& job) {
  const Names statements = sql::split_statements(sql);
  if (statements.empty()) return no_rows();
  sql::Session session(*engine_, std::move(snapshot), job);
  for (const std::string& earlier : std::span(statements).first(statements.size() - 1)) {
    const Result unread(session.prepare(earlier).prepared, Result::Delivery::kWhole);
    sql::warn_of_passing_table(earlier, session.connection(), job);
  }

  sql::Statement last = session.prepare(statements.back());
  if (const auto as_text = sql::with_odd_types_as_text(last.prepared, last.sql)) {
    last.prepared = session.connection().prepare(*as_text);
  }
  auto running = std::make_shared<Running>(std::move(session), std::move(last.prepared));
  if (duckdb_result_return_type(*running->result.get()) != DUCKDB_RESULT_TYPE_QUERY_RESULT) {
    sql::warn_of_passing_table(statements.back(), running->session.connection(), job);
    return no_rows();
  }

  const Schema schema = running->reader.emplace(running->result).schema();
  return {.schema = schema,
          .roles = {.id = if_typed(last.roles.id, arrow::utf8(), *schema),
                    .time = if_typed(last.roles.time, time_type(), *schema)},
          // Shared, so that streaming any copy of the Rows gives the connection back.
          .stream = [unread = std::make_shared<decltype(running)>(std::move(running)), &job](const Sink& sink) {
            const std::shared_ptr<Running> mine = std::move(*unread);
            if (!mine) throw Error("A query's rows can be read only once.");
            mine->reader->stream([&](const Batch& batch) {
              job.stop_if_cancelled();
              return sink(batch);
            });
          }};
}

std::vector<RowSet> Database::matching_rows(const std::shared_ptr<const Snapshot>& snapshot, const Table& table,
                                            const std::string& condition, Job& job) {
  sql::Session session(*engine_, snapshot, job);
  const sql::TableQuery numbered = sql::table_query(*snapshot, table, engine_->masks(), sql::Numbering::kPartAndRow);
  const sql::Statement statement = session.prepare_filter(
      fmt::format("SELECT {}, {} FROM ({})", sql::kPartNumber, sql::kRowNumber, numbered.sql), table, condition);

  std::vector<RowSet> matches;
  matches.reserve(table.parts.size());
  for (const Part& part : table.parts) matches.emplace_back(part.rows);
  Result result(statement.prepared, Result::Delivery::kStreamed);
  while (const sql::Chunk chunk = result.next()) {
    const auto* parts = sql::values_of<uint64_t>(chunk.get(), 0);
    const auto* rows = sql::values_of<uint64_t>(chunk.get(), 1);
    for (idx_t i = 0, count = duckdb_data_chunk_get_size(chunk.get()); i < count; ++i) {
      if (parts[i] >= matches.size() || rows[i] >= matches[parts[i]].rows()) {
        throw Error("A part of '{}' has more rows than it should. Run 'footfall check'.", table.name);
      }
      matches[parts[i]].add(rows[i]);
    }
  }
  return matches;
}

Names Database::keywords() {
  Job job;
  return engine_->borrow(job)->connection.texts(R"(
      SELECT keyword_name FROM duckdb_keywords()
      UNION SELECT function_name FROM duckdb_functions() WHERE function_name SIMILAR TO '[a-z]\w*'
        AND function_name NOT SIMILAR TO '(footfall|icu_collate|pg)_.*'
      ORDER BY 1)");
}

}  // namespace footfall
