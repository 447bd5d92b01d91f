#include "generate/site.h"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <bit>

namespace footfall {
namespace {

constexpr auto kSections = std::to_array<std::string_view>({"news", "shop", "blog", "docs", "teams", "help"});
constexpr auto kFirstPages =
    std::to_array<std::string_view>({"/", "/search", "/products", "/cart", "/checkout", "/signup"});

struct AssetKind {
  std::string_view folder;
  std::string_view extension;
};
constexpr auto kAssetKinds =
    std::to_array<AssetKind>({{"css", "css"}, {"js", "js"}, {"img", "png"}, {"img", "jpg"}, {"img", "gif"}});

constexpr auto kBrowsers = std::to_array<std::string_view>({
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/122.0.0.0 Safari/537.36",
    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/121.0.0.0 Mobile Safari/537.36",
    "Mozilla/5.0 (iPhone; CPU iPhone OS 17_3 like Mac OS X) AppleWebKit/605.1.15 Version/17.3 Mobile Safari/604.1",
    "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 Version/17.2 Safari/605.1.15",
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64; rv:123.0) Gecko/20100101 Firefox/123.0",
    "Mozilla/5.0 (X11; Linux x86_64; rv:122.0) Gecko/20100101 Firefox/122.0",
});
constexpr auto kCrawlers = std::to_array<std::string_view>({
    "Mozilla/5.0 (compatible; Googlebot/2.1)",
    "Mozilla/5.0 (compatible; bingbot/2.0)",
    "curl/8.5.0",
});
constexpr auto kOutsideReferrers =
    std::to_array<std::string_view>({"-", "-", "-", "https://search.example.org/", "https://search.example.org/",
                                     "https://social.example.net/", "https://news.example.net/today"});

// Each doubling of the rank is as likely as the last, which is Zipf's law in steps.
uint32_t draw_rank(uint32_t count, Random& random) {
  while (true) {
    const uint64_t first = uint64_t{1} << random.below(std::bit_width(count));
    if (const uint64_t rank = first + random.below(first); rank <= count) return rank - 1;
  }
}

uint64_t scrambled(uint32_t client) { return Random(client).next(); }

}  // namespace

Site::Site(uint32_t paths, uint64_t seed) : files_(paths), pages_((paths + 3) / 4) {
  Random random(seed);
  for (uint32_t i = 0; i < paths; ++i) {
    File& file = files_[i];
    if (!is_page(i)) {
      const AssetKind& kind = kAssetKinds[(i - pages_) % kAssetKinds.size()];
      file.path = fmt::format("/static/{}/{}.{}", kind.folder, i, kind.extension);
    } else if (i < kFirstPages.size()) {
      file.path = kFirstPages[i];
    } else {
      file.path = fmt::format("/{}/page-{}.html", kSections[random.below(kSections.size())], i);
    }
    file.bytes = 200 + random.below(uint64_t{1024} << random.below(8));
  }
}

uint32_t Site::draw_page(Random& random) const { return draw_rank(pages_, random); }

uint32_t Site::draw_asset(Random& random) const {
  return files_.size() == pages_ ? draw_page(random) : pages_ + draw_rank(files_.size() - pages_, random);
}

char* write_client(uint32_t client, uint32_t clients, bool as_address, char* out) {
  if (!as_address) {
    constexpr uint32_t kUsualRange = 2'700'000;
    const uint32_t step = std::max(1U, kUsualRange / clients);
    return fmt::format_to(out, FMT_COMPILE("{}"), 1 + (client * step) + (scrambled(client) % step));
  }
  constexpr uint32_t kPrivateAddresses = 1 << 24;
  if (client >= kPrivateAddresses || scrambled(client) % 32 == 0) {
    return fmt::format_to(out, FMT_COMPILE("2001:db8:{:x}::{:x}"), 1 + (client >> 15), 1 + (client & 0x7fff));
  }
  // An odd multiplier permutes the range.
  const uint32_t address = (client * 0x9e3779b1) % kPrivateAddresses;
  return fmt::format_to(out, FMT_COMPILE("10.{}.{}.{}"), address >> 16, (address >> 8) & 0xff, address & 0xff);
}

bool is_crawler(uint32_t client) { return (scrambled(client) >> 16) % 25 == 0; }

std::string_view agent_of(uint32_t client) {
  const uint64_t choice = scrambled(client) >> 40;
  return is_crawler(client) ? kCrawlers[choice % kCrawlers.size()] : kBrowsers[choice % kBrowsers.size()];
}

std::string_view draw_outside_referrer(Random& random) {
  return kOutsideReferrers[random.below(kOutsideReferrers.size())];
}

}  // namespace footfall
