// A made-up access log of any size. One plan gives the same lines at any thread count.
#pragma once

#include <cstdint>

#include "base/time.h"
#include "rows/rows.h"

namespace footfall {

struct LogPlan {
  int64_t lines = 1'000'000;
  int64_t clients = 200'000;
  // A few of them get most hits.
  int64_t paths = 20'000;
  double lines_per_second = 300;
  // The mean hits of a visit: pages, each followed by its assets, with pauses between them. With 1, each line's client
  // is drawn independently and uniformly.
  double visit_hits = 12;
  uint64_t seed = 1;
  // 2024-03-04T00:00:00Z
  Micros start = 1'709'510'400 * kSecond;
  // With a referrer and an agent.
  bool combined = false;
  // Private IPv4 addresses and a few IPv6 ones, rather than integers.
  bool address_clients = false;
};

// One bare text column, `line`. Throws a UsageError if a number in the plan is out of range.
Rows generate_log(const LogPlan& plan);

}  // namespace footfall
