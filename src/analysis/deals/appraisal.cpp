#include "analysis/deals/appraisal.h"

#include <tbb/parallel_sort.h>

#include <cmath>

#include "base/text.h"

namespace footfall::deals {
namespace {

// A bargain is this many spreads below the fair price, and at most this share of it.
constexpr double kLeastLead = 2;
constexpr double kDearestBargain = 0.9;

double in_cents(double amount) { return std::round(amount * 100) / 100; }

}  // namespace

Appraisal::Appraisal(const Catalogue& catalogue, const Columns& columns, Job& job)
    : catalogue_(catalogue),
      columns_(columns),
      market_(catalogue.listings),
      fair_(fair_prices(market_, market_.log_prices, job)),
      believed_(market_.groups.size()) {
  for (uint32_t offer = 0; offer < market_.offers(); ++offer) {
    believed_[market_.narrowest_group[offer]] += is_believed(offer);
  }
  for (size_t group = believed_.size(); --group > 0;) believed_[market_.groups[group].parent] += believed_[group];
}

Appraisal::Peers Appraisal::peers_of(uint32_t offer) const {
  const uint32_t itself = is_believed(offer);
  uint32_t group = market_.narrowest_group[offer];
  while (group != 0 && believed_[group] == itself) group = market_.groups[group].parent;
  return {.group = group, .count = believed_[group] - itself};
}

Verdict Appraisal::verdict(uint32_t listing) const {
  const uint32_t offer = market_.offer_of_listing[listing];
  const double log_price = market_.log_prices[offer];
  if (std::isnan(log_price)) return Verdict::kNoPrice;
  if (comparables(listing) == 0) return Verdict::kNothingToCompare;
  const double lead = fair_[offer].lead(log_price);
  if (!is_believed(offer)) return lead > 0 ? Verdict::kTooLow : Verdict::kTooHigh;
  if (lead < kLeastLead) return Verdict::kOrdinary;
  const double share = std::exp(log_price - fair_[offer].log_price);
  return share <= kDearestBargain && share * kUnbelievableRatio > 1 ? Verdict::kBargain : Verdict::kOrdinary;
}

double Appraisal::fair_price(uint32_t listing) const {
  if (comparables(listing) == 0) return NAN;
  const double price = std::exp(fair_[market_.offer_of_listing[listing]].log_price);
  if (price < 1) return price;
  return price < 100 ? in_cents(price) : std::round(price);
}

double Appraisal::saving(uint32_t listing) const {
  if (!is_believed(market_.offer_of_listing[listing])) return NAN;
  const double fair = fair_price(listing);
  const double saving = fair - catalogue_.listings.prices[listing];
  return fair < 1 ? saving : in_cents(saving);
}

std::string Appraisal::reason(uint32_t listing) const {
  if (comparables(listing) == 0) return "There is no other listing to compare it with.";
  const double share = catalogue_.listings.prices[listing] / fair_price(listing);
  std::string finding;
  switch (const Verdict found = verdict(listing)) {
    case Verdict::kNoPrice:
      finding = "No asking price. The fair one is";
      break;
    case Verdict::kTooLow:
      finding = share < 0.01 ? "Too low to be true: under 1% of the fair price,"
                             : fmt::format("Too low to be true: {:.0f}% of the fair price,", 100 * share);
      break;
    case Verdict::kTooHigh:
      finding = fmt::format("Too high to be true: {:.0f} times the fair price,", share);
      break;
    default:
      if (const int64_t percent = std::llround(100 * (share - 1)); percent == 0) {
        finding = "At the fair price,";
      } else if (percent > 0) {
        finding = fmt::format("{}% above the fair price,", percent);
      } else {
        finding = fmt::format("{}% below the fair price{},", -percent,
                              found == Verdict::kBargain || share > kDearestBargain ? "" : " but no sure bargain");
      }
  }
  return fmt::format("{} judged by {}", finding, basis(listing));
}

std::string Appraisal::basis(uint32_t listing) const {
  const uint32_t offer = market_.offer_of_listing[listing];
  const auto [group, count] = peers_of(offer);
  const std::string& label = catalogue_.labels[group];
  std::string text = count_of(count, label.empty() ? "other listing" : "other " + label + " listing");
  if (group != market_.narrowest_group[offer]) text += " (none is a closer match)";

  std::string known;
  std::string caveats;
  for (size_t column = 0; column < columns_.adjust.size(); ++column) {
    const std::string& name = columns_.adjust[column];
    if (!std::isnan(market_.numbers[column][offer])) {
      known.append(known.empty() ? " and its " : ", ").append(name);
    } else {
      const bool given = !std::isnan(catalogue_.listings.numbers[column][listing]);
      caveats += fmt::format(" Its {} is {}.", name, given ? "not believable" : "not given");
    }
  }
  return text + known + "." + caveats;
}

std::vector<uint32_t> Appraisal::ranking(bool only_bargains) const {
  struct Rank {
    Verdict verdict;
    // Rounded, so that a tie is not broken by the arithmetic's last bit.
    float lag;
    uint32_t listing;

    auto operator<=>(const Rank&) const = default;
  };
  std::vector<Rank> ranks(market_.offer_of_listing.size());
  for_stretches(ranks.size(), [&](size_t first, size_t end) {
    for (uint32_t listing = first; listing < end; ++listing) {
      const uint32_t offer = market_.offer_of_listing[listing];
      const double lead = fair_[offer].lead(market_.log_prices[offer]);
      ranks[listing] = {verdict(listing), std::isnan(lead) ? 0 : static_cast<float>(-lead), listing};
    }
  });
  if (only_bargains) std::erase_if(ranks, [](const Rank& rank) { return rank.verdict != Verdict::kBargain; });
  tbb::parallel_sort(ranks);
  std::vector<uint32_t> listings(ranks.size());
  std::ranges::transform(ranks, listings.begin(), &Rank::listing);
  return listings;
}

}  // namespace footfall::deals
