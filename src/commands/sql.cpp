#include "commands/registry.h"
#include "commands/sources.h"
#include "rows/roles.h"

namespace footfall {
namespace {

Rows run_sql(const Call& call) {
  if (!call.has("query")) throw UsageError("sql needs a QUERY. For example: footfall sql \"select * from hits\"");
  Rows rows = call.database.query(call.store.snapshot(), call.text("query"), call.job);
  const Roles roles = choose_roles(*rows.schema, rows.roles, {.id = call.text("id"), .time = call.text("time")});
  return with_roles(std::move(rows), roles);
}

}  // namespace

Command sql_command() {
  return {.name = "sql",
          .summary = "Ask anything in SQL",
          .details =
              "The dialect is DuckDB's, and every table is a view. An id column is text, and an integer compared with "
              "it means its text. A result keeps the id and time columns that it selects.",
          .examples = {"sql \"select path, count(*) as hits from hits group by all order by 2 desc, 1 limit 5\"",
                       "sql \"select client, sum(bytes) as bytes from hits group by all\" --into traffic"},
          .parameters = Parameters{{.name = "query",
                                    .value = "QUERY",
                                    .help = "Without one: a prompt on a terminal, else standard input.",
                                    .positional = true}} +
                        role_parameters(),
          .run = run_sql};
}

}  // namespace footfall
