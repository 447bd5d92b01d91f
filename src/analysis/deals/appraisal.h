// What is to be said of each listing's price.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/deals/catalogue.h"
#include "analysis/deals/fair_prices.h"

namespace footfall::deals {

// In the order of the result.
enum class Verdict : uint8_t { kBargain, kOrdinary, kTooHigh, kTooLow, kNothingToCompare, kNoPrice };

// Listings are numbered as in the catalogue.
class Appraisal {
 public:
  // The first two must outlive this.
  Appraisal(const Catalogue& catalogue, const Columns& columns, Job& job);

  Verdict verdict(uint32_t listing) const;
  // NaN where there is none. A price that is not believed saves nothing.
  double fair_price(uint32_t listing) const;
  double saving(uint32_t listing) const;
  // The other believed offers in the narrowest group that has any.
  uint32_t comparables(uint32_t listing) const { return peers_of(market_.offer_of_listing[listing]).count; }
  std::string reason(uint32_t listing) const;

  // By verdict, then the surest saving first, then in the order of the source.
  std::vector<uint32_t> ranking(bool only_bargains) const;

 private:
  struct Peers {
    uint32_t group;
    uint32_t count;
  };

  bool is_believed(uint32_t offer) const { return fair_[offer].believes(market_.log_prices[offer]); }
  Peers peers_of(uint32_t offer) const;
  std::string basis(uint32_t listing) const;

  const Catalogue& catalogue_;
  const Columns& columns_;
  Market market_;
  std::vector<FairPrice> fair_;
  // By group.
  std::vector<uint32_t> believed_;
};

}  // namespace footfall::deals
