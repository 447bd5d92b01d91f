// The commands that make up data.
#include <arrow/record_batch.h>

#include "analysis/distinct_ids.h"
#include "commands/registry.h"
#include "commands/sources.h"
#include "generate/log.h"
#include "generate/profiles.h"

namespace footfall {
namespace {

Rows log(const Call& call) {
  return generate_log({.lines = call.integer("lines"),
                       .clients = call.integer("clients"),
                       .paths = call.integer("paths"),
                       .lines_per_second = static_cast<double>(call.integer("rate")),
                       .visit_hits = static_cast<double>(call.integer("visit-hits")),
                       .seed = static_cast<uint64_t>(call.integer("seed")),
                       .combined = call.choice("format", {"common", "combined"}) == 1,
                       .address_clients = call.choice("client-kind", {"number", "address"}) == 1});
}

Rows profiles(const Call& call) {
  Rows ids = distinct_ids(open_source(call, call.texts("from")));
  const std::string id = ids.roles.id;
  call.job.say("These profiles are made up: age and is_male are worked out from the id, and describe nobody.");
  return transform(std::move(ids), make_profiles(null_column(arrow::utf8(), 0), id)->schema(),
                   [id](const Batch& batch) { return make_profiles(batch->column(0), id); });
}

}  // namespace

std::vector<Command> generate_commands() {
  return {
      {.name = "generate log",
       .summary = "Make up an access log",
       .details = "Visits of pages and their assets, with some bots and some lines out of order. A seed always gives "
                  "the same log.",
       .examples = {"generate log --lines 20k --clients 1k --rate 1 --format combined > access.log"},
       .parameters =
           {{.name = "lines", .value = "N", .help = "How many lines.", .fallback = "100k"},
            {.name = "clients", .value = "N", .help = "How many clients there are.", .fallback = "200k"},
            {.name = "paths", .value = "N", .help = "How many paths. A few get most hits.", .fallback = "20k"},
            {.name = "rate", .value = "N", .help = "Lines a second.", .fallback = "300"},
            {.name = "visit-hits",
             .value = "N",
             .help = "The mean hits of a visit. With 1, each line's client is drawn afresh.",
             .fallback = "12"},
            {.name = "format", .value = "common|combined", .help = "The layout.", .fallback = "common"},
            {.name = "client-kind", .value = "number|address", .help = "What a client is.", .fallback = "number"},
            {.name = "seed", .value = "N", .help = "Another seed gives another log.", .fallback = "1"}},
       .run = log},
      {.name = "generate profiles",
       .summary = "Make up a profile for each id of a table",
       .details =
           "For an integer id, age is id mod 40 + 20 and is_male is id mod 2. For other ids they come from a hash.",
       .examples = {"generate profiles --from hits --into profiles"},
       .parameters = {{.name = "from", .value = "SOURCE", .help = "Whose ids.", .required = true}},
       .run = profiles}};
}

}  // namespace footfall
