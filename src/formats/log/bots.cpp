#include "formats/log/bots.h"

#include <re2/re2.h>

#include <array>
#include <cctype>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "rows/interner.h"

namespace footfall {
namespace {

constexpr auto kPatterns = std::to_array<const char*>({
#include "bot_patterns.inc"
});

// The one text that the pattern matches, if it is that simple.
std::optional<std::string> literal_of(std::string_view pattern) {
  std::string literal;
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (std::string_view("^$.|?*+()[]{}").contains(pattern[i])) return std::nullopt;
    if (pattern[i] == '\\') {
      ++i;
      if (i == pattern.size() || std::isalnum(static_cast<uint8_t>(pattern[i])) != 0) return std::nullopt;
    }
    literal += pattern[i];
  }
  return literal;
}

// Nearly all patterns are literals. Finding those by their first bytes leaves a regex that compiles in no time.
class BotList {
 public:
  BotList() {
    std::string alternatives;
    for (const char* pattern : kPatterns) {
      if (const auto literal = literal_of(pattern); literal && literal->size() >= kKeyBytes) {
        literals_[bucket(*literal)].push_back(*literal);
      } else {
        alternatives += fmt::format("{}(?:{})", alternatives.empty() ? "" : "|", pattern);
      }
    }
    others_ = std::make_unique<RE2>(alternatives, RE2::Latin1);
    if (!others_->ok()) throw Error("The built-in list of bots has a bad pattern: {}.", others_->error());
  }

  bool matches(std::string_view agent) const {
    for (std::string_view rest = agent; rest.size() >= kKeyBytes; rest.remove_prefix(1)) {
      for (const std::string& literal : literals_[bucket(rest)]) {
        if (rest.starts_with(literal)) return true;
      }
    }
    return RE2::PartialMatch(agent, *others_);
  }

 private:
  static constexpr size_t kKeyBytes = 3;
  static constexpr size_t kBuckets = 8192;

  static size_t bucket(std::string_view text) { return hash_text(text.substr(0, kKeyBytes)) % kBuckets; }

  std::array<std::vector<std::string>, kBuckets> literals_;
  std::unique_ptr<RE2> others_;
};

}  // namespace

bool is_bot(std::string_view agent) {
  constexpr size_t kMostRemembered = size_t{8} << 20;
  static const BotList list;
  thread_local struct {
    Interner agents;
    std::vector<bool> verdicts;
  } seen;

  if (seen.agents.bytes() > kMostRemembered) seen = {};
  const uint32_t number = seen.agents.intern(agent);
  if (number == seen.verdicts.size()) seen.verdicts.push_back(list.matches(agent));
  return seen.verdicts[number];
}

}  // namespace footfall
