#include "analysis/deals/deals.h"

#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <algorithm>
#include <cmath>

#include "analysis/deals/appraisal.h"
#include "base/random.h"
#include "base/text.h"
#include "rows/builders.h"

namespace footfall {
namespace {

using deals::Appraisal;
using deals::Catalogue;
using deals::Verdict;

template <typename T>
Column column_of(std::span<const uint32_t> listings, const Type& type, const auto& value_of) {
  NumberBuilder<T> column(type, listings.size());
  for (const uint32_t listing : listings) {
    const T value = value_of(listing);
    std::isnan(value) ? column.add_null() : column.add(value);
  }
  return column.finish();
}

// The catalogue keeps the id if there is one, the price, and the shown columns.
Batch result_rows(const Schema& schema, const Catalogue& catalogue, const Appraisal& appraisal, bool has_id,
                  std::span<const uint32_t> listings) {
  std::vector<Column> columns;
  if (!has_id) columns.push_back(column_of<int64_t>(listings, arrow::int64(), [](uint32_t i) { return i + 1; }));
  const std::vector<uint64_t> rows(listings.begin(), listings.end());
  for (int i = 0; i < catalogue.kept.schema()->num_fields(); ++i) columns.push_back(catalogue.kept.pick(i, rows));

  TextBuilder reasons(listings.size(), 0);
  for (const uint32_t listing : listings) reasons.add(appraisal.reason(listing));
  columns.insert(columns.begin() + 2,
                 {column_of<double>(listings, arrow::float64(), [&](uint32_t i) { return appraisal.fair_price(i); }),
                  column_of<double>(listings, arrow::float64(), [&](uint32_t i) { return appraisal.saving(i); }),
                  column_of<int64_t>(listings, arrow::int64(), [&](uint32_t i) { return appraisal.comparables(i); }),
                  reasons.finish()});
  return arrow::RecordBatch::Make(schema, std::ssize(listings), std::move(columns));
}

void summarise(const Appraisal& appraisal, uint64_t listings, bool all, Job& job) {
  std::array<uint64_t, std::to_underlying(Verdict::kNoPrice) + 1> counts{};
  for (uint32_t listing = 0; listing < listings; ++listing) ++counts[std::to_underlying(appraisal.verdict(listing))];
  const auto count = [&](Verdict verdict) { return counts[std::to_underlying(verdict)]; };
  std::string apart;
  for (const auto& [verdict, what] :
       {std::pair(Verdict::kTooLow, "too low to be true"), std::pair(Verdict::kTooHigh, "too high to be true"),
        std::pair(Verdict::kNoPrice, "with no price above zero")}) {
    if (count(verdict) == 0) continue;
    apart += fmt::format("{}{} {}", apart.empty() ? " Set apart: " : ", ", with_commas(count(verdict)), what);
  }
  if (!apart.empty()) apart += all ? ". They come last." : ". --all lists them last.";
  job.say(fmt::format("Found {} among {}.{}", count_of(count(Verdict::kBargain), "bargain"),
                      count_of(listings, "listing"), apart));
}

}  // namespace

Rows find_deals(const std::shared_ptr<Source>& source, const deals::Columns& columns, const Names& shown, bool all,
                Job& job) {
  const arrow::Schema& given = *source->schema();
  deals::check_columns(given, columns);
  const bool has_id = !source->roles().id.empty();
  const Names kept = has_id ? Names{source->roles().id, columns.price} : Names{columns.price};
  const Names more = with_names(kept, shown);

  arrow::FieldVector fields{arrow::field("price", given.GetFieldByName(columns.price)->type()),
                            arrow::field("fair_price", arrow::float64()), arrow::field("saving", arrow::float64()),
                            arrow::field("comparables", arrow::int64()), arrow::field("reason", arrow::utf8())};
  const std::string id = unused_name(has_id ? source->roles().id : "row", fields);
  fields.insert(fields.begin(), arrow::field(id, has_id ? arrow::utf8() : arrow::int64()));
  for (const std::string& name : std::span(more).subspan(kept.size())) {
    fields.push_back(given.GetFieldByName(name)->WithName(unused_name(name, fields)));
  }
  const Schema schema = arrow::schema(std::move(fields));

  return {.schema = schema, .roles = {.id = has_id ? id : ""}, .stream = [=, &job](const Sink& sink) {
            const Catalogue catalogue = deals::read_catalogue(*source, columns, more, job);
            const Appraisal appraisal(catalogue, columns, job);
            summarise(appraisal, catalogue.kept.rows(), all, job);
            const std::vector<uint32_t> ranking = appraisal.ranking(/*only_bargains=*/!all);
            run_in_order(deals::stretches_in(ranking.size()), [&](size_t stretch) {
              job.stop_if_cancelled();
              const auto rest = std::span(ranking).subspan(stretch * deals::kStretch);
              return sink(result_rows(schema, catalogue, appraisal, has_id,
                                      rest.first(std::min(deals::kStretch, rest.size()))));
            });
          }};
}

Rows evaluate_deals(Source& source, const deals::Columns& columns, Job& job) {
  constexpr size_t kFolds = 5;
  constexpr size_t kEnoughErrors = 50'000;
  deals::check_columns(*source.schema(), columns);
  const deals::Market market(deals::read_catalogue(source, columns, {}, job).listings);

  std::vector<uint32_t> priced;
  Random random(0);
  for (uint32_t offer = 0; offer < market.offers(); ++offer) {
    if (std::isnan(market.log_prices[offer])) continue;
    priced.push_back(offer);
    std::swap(priced.back(), priced[random.below(priced.size())]);
  }
  if (priced.size() < kFolds) {
    throw Error("--evaluate needs at least {} different listings with a price, and there are {}.", kFolds,
                priced.size());
  }

  std::vector<double> errors;
  for (size_t fold = 0; fold < kFolds && errors.size() < kEnoughErrors; ++fold) {
    std::vector<double> visible = market.log_prices;
    for (size_t i = fold; i < priced.size(); i += kFolds) visible[priced[i]] = NAN;
    const std::vector<deals::FairPrice> fair = deals::fair_prices(market, visible, job);
    for (const uint32_t offer : market.offer_of_listing) {
      if (!std::isnan(visible[offer]) || std::isnan(market.log_prices[offer])) continue;
      errors.push_back(std::abs(std::expm1(fair[offer].log_price - market.log_prices[offer])));
    }
  }
  const auto median = errors.begin() + (std::ssize(errors) / 2);
  std::ranges::nth_element(errors, median);

  const std::array<uint32_t, 1> one_row{};
  const auto count = [&](size_t n) { return column_of<int64_t>(one_row, arrow::int64(), [n](auto) { return n; }); };
  return rows_of(arrow::RecordBatch::Make(
      arrow::schema({{"listings", arrow::int64()}, {"held_out", arrow::int64()}, {"median_error", arrow::float64()}}),
      1,
      {count(market.offer_of_listing.size()), count(errors.size()),
       column_of<double>(one_row, arrow::float64(), [&](auto) { return std::round(*median * 1e4) / 1e4; })}));
}

}  // namespace footfall
