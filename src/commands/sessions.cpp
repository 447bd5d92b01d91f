#include "analysis/sessions.h"

#include "analysis/join.h"
#include "commands/registry.h"
#include "commands/sources.h"

namespace footfall {
namespace {

Rows run_sessions(const Call& call) {
  const SessionRules rules{.gap = call.duration("gap"), .first = call.texts("first"), .last = call.texts("last")};
  const auto source = open_source(call, call.texts("source"));
  Rows rows = sessions(source, rules, call.job);
  return call.has("join") ? join_on_id(std::move(rows), open_joined_source(call, *source), call.job) : rows;
}

}  // namespace

Command sessions_command() {
  return {
      .name = "sessions",
      .summary = "Cut each id's events into sessions",
      .details =
          "An id's events are taken in time order, and a new session starts after a pause longer than --gap. The "
          "result has the id, started, ended, hits, seconds and session_id, in the order of id and start. Rows "
          "with no id or no time are left out, and counted in a message.",
      .examples = {"sessions access.log", "sessions hits --humans --gap 30m --first path --last path",
                   "sessions hits --join profiles --into visits"},
      .parameters =
          Parameters{
              source_parameter(),
              {.name = "gap", .value = "DURATION", .help = "The longest pause within a session.", .fallback = "20m"},
              {.name = "join", .value = "SOURCE", .help = "Add the columns of a source with one row for each id."},
              {.name = "first",
               .value = "COL",
               .help = "Add first_COL, from the session's first row.",
               .repeats = true},
              {.name = "last", .value = "COL", .help = "Add last_COL, from the session's last row.", .repeats = true}} +
          source_options(),
      .run = run_sessions};
}

}  // namespace footfall
