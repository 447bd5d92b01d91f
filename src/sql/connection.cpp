#include "sql/connection.h"

#include "base/text.h"

namespace footfall::sql {
namespace {

using Statements = Owned<duckdb_extracted_statements, duckdb_destroy_extracted>;

// The C API gives only the text of an error that comes before execution.
[[noreturn]] void throw_early_error(std::string_view message) {
  if (message.starts_with("INTERRUPT Error")) throw Interrupted();
  for (const std::string_view kind : {"IO Error", "Out of Memory Error", "INTERNAL Error", "FATAL Error"}) {
    if (message.starts_with(kind)) throw Error("{}", message);
  }
  throw UsageError("{}", message);
}

// The C API would end the text at a NUL.
void check_encoding(const std::string& sql) {
  if (sql.contains('\0') || !is_utf8(sql)) throw UsageError("SQL must be UTF-8 text without NUL characters.");
}

std::pair<Statements, idx_t> parse(duckdb_connection connection, const std::string& sql) {
  check_encoding(sql);
  Statements statements;
  const idx_t count = duckdb_extract_statements(connection, sql.c_str(), std::out_ptr(statements));
  if (const char* error = duckdb_extract_statements_error(statements.get())) throw_early_error(error);
  return {std::move(statements), count};
}

}  // namespace

void check(duckdb_error_data error) {
  const Owned<duckdb_error_data, duckdb_destroy_error_data> owned(error);
  if (duckdb_error_data_has_error(error)) throw Error("{}", duckdb_error_data_message(error));
}

std::string column_name(const Prepared& statement, idx_t column) {
  const std::unique_ptr<char, decltype(&duckdb_free)> name(
      const_cast<char*>(duckdb_prepared_statement_column_name(statement.get(), column)), duckdb_free);
  return name ? name.get() : "";
}

Result::Result(const Prepared& statement, Delivery delivery) : Result() {
  const auto execute = delivery == Delivery::kWhole ? duckdb_execute_prepared : duckdb_execute_prepared_streaming;
  if (delivery == Delivery::kStreamed &&
      duckdb_prepared_statement_type(statement.get()) == DUCKDB_STATEMENT_TYPE_SELECT) {
    streamed_query_ = &statement;
  }
  if (execute(statement.get(), &result_) == DuckDBSuccess) return;
  throw_if_failed();
  throw Error("DuckDB could not run the statement.");
}

Result::Result(duckdb_connection connection, const std::string& sql) : Result() {
  check_encoding(sql);
  duckdb_query(connection, sql.c_str(), &result_);
  throw_if_failed();
}

Result::~Result() { duckdb_destroy_result(&result_); }

Chunk Result::next() {
  Chunk chunk(duckdb_fetch_chunk(result_));
  if (!chunk) throw_if_failed();
  return chunk;
}

void Result::throw_if_failed() {
  const char* message = duckdb_result_error(&result_);
  if (message == nullptr) return;
  switch (duckdb_result_error_type(&result_)) {
    case DUCKDB_ERROR_INTERRUPT:
      // DuckDB stops its threads after an error by interrupting them, and a stream may see only that. Run whole, the
      // query throws the error itself, or is soon interrupted again if the user did stop it.
      if (streamed_query_ != nullptr) const Result again(*streamed_query_, Delivery::kWhole);
      throw Interrupted();
    case DUCKDB_ERROR_PARSER:
    case DUCKDB_ERROR_BINDER:
    case DUCKDB_ERROR_CATALOG:
      throw UsageError("{}", message);
    default:
      throw Error("{}", message);
  }
}

Connection::Connection(duckdb_database database) {
  if (duckdb_connect(database, std::out_ptr(connection_)) != DuckDBSuccess) throw Error("Cannot connect to DuckDB.");
}

void Connection::run(const std::string& sql) const { const Result result(get(), sql); }

Names Connection::texts(const std::string& sql) const {
  Result result(get(), sql);
  Names texts;
  while (const Chunk chunk = result.next()) {
    const idx_t rows = duckdb_data_chunk_get_size(chunk.get());
    for (duckdb_string_t& text : std::span(values_of<duckdb_string_t>(chunk.get(), 0), rows)) {
      texts.emplace_back(duckdb_string_t_data(&text), duckdb_string_t_length(text));
    }
  }
  return texts;
}

void Connection::check_syntax(const std::string& sql) const { parse(get(), sql); }

Prepared Connection::prepare(const std::string& sql) const {
  const auto [statements, count] = parse(get(), sql);
  if (count == 0) throw UsageError("There is no statement in '{}'.", excerpt(sql));
  Prepared prepared;
  for (idx_t i = 0; i < count; ++i) {
    if (prepared) const Result earlier(prepared, Result::Delivery::kWhole);
    if (duckdb_prepare_extracted_statement(get(), statements.get(), i, std::out_ptr(prepared)) != DuckDBSuccess) {
      const char* error = duckdb_prepare_error(prepared.get());
      throw_early_error(error != nullptr ? error : "DuckDB could not prepare the statement.");
    }
  }
  return prepared;
}

}  // namespace footfall::sql
