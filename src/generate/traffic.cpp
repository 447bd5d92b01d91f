#include "generate/traffic.h"

namespace footfall {
namespace {

constexpr uint64_t kMostAssets = 6;

// From 2 seconds to about 4 minutes, and mostly short.
Micros draw_pause(Random& random) {
  const uint64_t shortest = uint64_t{2 * kSecond} << random.below(7);
  return static_cast<Micros>(shortest + random.below(shortest));
}

}  // namespace

Request Traffic::next() {
  const Micros now =
      plan_.start + static_cast<Micros>(static_cast<double>(lines_++) * kSecond / plan_.lines_per_second);
  if (!visits_.empty() && visits_.top().due <= now) {
    const Visit visit = visits_.top();
    visits_.pop();
    return advance(visit, now);
  }
  Visit visit{.client = static_cast<uint32_t>(random_.below(plan_.clients))};
  // Lone hits are pages and assets in the same proportion as the hits of visits are.
  if (plan_.visit_hits == 1) visit.assets_left = random_.below((kMostAssets / 2) + 1);
  return advance(visit, now);
}

Request Traffic::advance(Visit visit, Micros now) {
  Request request{.time = now, .client = visit.client, .referrer = visit.page};
  if (visit.assets_left > 0) {
    request.file = site_.draw_asset(random_);
    --visit.assets_left;
  } else {
    request.file = visit.page = site_.draw_page(random_);
    visit.assets_left = is_crawler(visit.client) ? 0 : random_.below(kMostAssets + 1);
  }
  if (!random_.chance(1 / plan_.visit_hits)) {
    visit.due = now + (visit.assets_left > 0 ? static_cast<Micros>(random_.below(kSecond / 5)) : draw_pause(random_));
    visits_.push(visit);
  }
  return request;
}

}  // namespace footfall
