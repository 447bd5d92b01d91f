// The made-up web site and its visitors' names: everything about a generated log that does not change with time.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/random.h"

namespace footfall {

// A quarter of the paths are pages, and the rest their assets.
class Site {
 public:
  struct File {
    std::string path;
    uint32_t bytes = 0;
  };

  Site(uint32_t paths, uint64_t seed);

  const File& operator[](uint32_t file) const { return files_[file]; }
  bool is_page(uint32_t file) const { return file < pages_; }

  // Each is drawn with a chance that falls with its rank.
  uint32_t draw_page(Random& random) const;
  uint32_t draw_asset(Random& random) const;

 private:
  std::vector<File> files_;
  uint32_t pages_;
};

// Distinct for distinct numbers below `clients`, which is at most kMostClients. Returns the end.
constexpr int64_t kMostClients = 2'000'000'000;
char* write_client(uint32_t client, uint32_t clients, bool as_address, char* out);

bool is_crawler(uint32_t client);
std::string_view agent_of(uint32_t client);
// Where a visit came from, or "-".
std::string_view draw_outside_referrer(Random& random);

}  // namespace footfall
