// Who asks for what and when, in a generated log. For one thread.
#pragma once

#include <cstdint>
#include <queue>
#include <vector>

#include "base/random.h"
#include "generate/log.h"
#include "generate/site.h"

namespace footfall {

struct Request {
  static constexpr uint32_t kOutside = ~uint32_t{0};

  Micros time = 0;
  uint32_t client = 0;
  uint32_t file = 0;
  // The page that led to it.
  uint32_t referrer = kOutside;
};

// Lines come at a steady rate. Each goes to the visit that has waited longest for it, or else starts a new visit.
class Traffic {
 public:
  Traffic(const LogPlan& plan, const Site& site) : plan_(plan), site_(site), random_(plan.seed + 1) {}

  Request next();

 private:
  struct Visit {
    Micros due = 0;
    uint32_t client = 0;
    uint32_t page = Request::kOutside;
    uint32_t assets_left = 0;

    bool operator>(const Visit& other) const { return due != other.due ? due > other.due : client > other.client; }
  };

  Request advance(Visit visit, Micros now);

  const LogPlan& plan_;
  const Site& site_;
  Random random_;
  int64_t lines_ = 0;
  std::priority_queue<Visit, std::vector<Visit>, std::greater<>> visits_;
};

}  // namespace footfall
