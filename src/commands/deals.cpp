#include "analysis/deals/deals.h"

#include <arrow/type.h>

#include "commands/registry.h"
#include "commands/sources.h"

namespace footfall {
namespace {

Rows run_deals(const Call& call) {
  if (call.has("evaluate") && (call.has("all") || call.has("show"))) {
    throw UsageError("--evaluate gives one row of figures, so it takes neither --all nor --show.");
  }
  const auto source = open_source(call, call.texts("source"));
  const auto named = [&](std::string_view option) {
    return select_fields(*source->schema(), with_names({}, call.texts(option)))->field_names();
  };
  const deals::Columns columns{.price = named("price").front(), .groups = named("group"), .adjust = named("adjust")};
  if (call.has("evaluate")) return evaluate_deals(*source, columns, call.job);
  return find_deals(source, columns, named("show"), call.has("all"), call.job);
}

}  // namespace

Command deals_command() {
  return {
      .name = "deals",
      .summary = "Find the listings that are cheap for what they are",
      .details =
          "Each listing gets a fair price from the others like it, never from itself or its reposts. The result has "
          "the id, price, fair_price, saving, comparables and reason of the bargains, the surest first. Prices too "
          "low to be true are set apart, and counted in a message.",
      .examples = {"deals ads --price price --group brand --group model --adjust year --adjust mileage",
                   "deals ads --price price --group brand --group model --adjust year --evaluate"},
      .parameters =
          Parameters{
              source_parameter(),
              {.name = "price", .value = "COL", .help = "The asking price.", .required = true},
              {.name = "group",
               .value = "COL",
               .help = "What makes listings alike, from broad to narrow: brand, then model.",
               .repeats = true},
              {.name = "adjust",
               .value = "COL",
               .help = "A number, date or flag that moves the price: year, mileage.",
               .repeats = true},
              {.name = "show", .value = "COL", .help = "Add this column to the result.", .repeats = true},
              {.name = "all", .help = "Give every listing, not only the bargains."},
              {.name = "evaluate", .help = "Give the median error on held-out listings, as a share of the price."}} +
          source_options(),
      .run = run_deals};
}

}  // namespace footfall
