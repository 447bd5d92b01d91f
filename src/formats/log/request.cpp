#include "formats/log/request.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "base/text.h"
#include "formats/log/address.h"
#include "formats/log/words.h"

namespace footfall {
namespace {

using enum HitField;

bool is_in_method(char c) { return (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') || c == '-' || c == '_'; }

// Where " HTTP/1.1" or the like starts, or else the end.
size_t protocol_start(std::string_view text) {
  constexpr size_t kUsual = std::string_view(" HTTP/1.1").size();
  if (text.size() >= kUsual && text.substr(text.size() - kUsual).starts_with(" HTTP/")) return text.size() - kUsual;
  const size_t space = text.rfind(' ');
  return space != std::string_view::npos && same_name(text.substr(space, 6), " HTTP/") ? space : text.size();
}

// Reads into the padding, with no early exit, so that it becomes a few vector instructions.
bool may_have_query(std::string_view target) {
  uint8_t found = 0;
  for (size_t i = 0; i < TextBuilder::kPadding; ++i) found |= static_cast<uint8_t>(*(target.begin() + i) == '?');
  return found != 0 || target.size() > TextBuilder::kPadding;
}

[[gnu::always_inline]] inline void split_target(std::string_view target, Hit& hit) {
  static constexpr std::array<char, TextBuilder::kPadding> kRoot{'/'};
  if (!target.starts_with('/')) [[unlikely]] {
    target = trim(target);
    if (const std::string_view host = authority_of(target); !host.empty()) {
      if (!hit.has(kVhost)) hit.set(kVhost, host);
      hit.set(kPath, {kRoot.data(), 1});
      target = {host.end(), target.end()};
    }
  }
  const size_t mark = !target.empty() && may_have_query(target) ? target.find('?') : std::string_view::npos;
  hit.set(kPath, target.substr(0, mark));
  if (mark != std::string_view::npos) hit.set(kQuery, target.substr(mark + 1));
}

void split_request_line(std::string_view request, Hit& hit) {
  const size_t method_end =
      request.starts_with("GET ") ? 3 : std::ranges::find_if_not(request, is_in_method) - request.begin();
  if (method_end == 0 || method_end + 1 >= request.size() || request[method_end] != ' ') return;
  const size_t target_end = protocol_start(request);
  if (target_end < request.size()) {
    hit.set(kProtocol, request.substr(target_end + 1));
  } else if (request[method_end + 1] != '/' && authority_of(request.substr(method_end + 1)).empty()) {
    return;
  }
  hit.set(kMethod, request.substr(0, method_end));
  if (target_end > method_end) split_target(request.substr(method_end + 1, target_end - method_end - 1), hit);
}

constexpr auto kAssetExtensions = std::to_array<std::string_view>(
    {"apng", "avif", "bmp",   "cur", "gif", "heic",  "ico",  "jpe", "jpeg", "jpg", "jxl",  "png",  "svg", "svgz",
     "tif",  "tiff", "webp",  "xbm", "cjs", "class", "css",  "js",  "map",  "mjs", "swf",  "wasm", "eot", "otf",
     "ttf",  "woff", "woff2", "aac", "au",  "avi",   "flac", "flv", "m3u8", "m4a", "m4s",  "m4v",  "mid", "mov",
     "mp3",  "mp4",  "mpeg",  "mpg", "ogg", "ogv",   "opus", "ts",  "vtt",  "wav", "webm", "wmv"});

// A perfect hash table, so that a look-up has no branch to mispredict.
class ExtensionSet {
 public:
  consteval ExtensionSet() {
    while (!try_to_fill()) multiplier_ = (multiplier_ * 6364136223846793005) + 2;
  }

  bool contains(Word extension) const { return slots_[slot(extension)] == extension; }

 private:
  static constexpr int kBits = 9;
  static constexpr Word kVacant = ~Word{0};

  constexpr size_t slot(Word extension) const { return (extension * multiplier_) >> (64 - kBits); }

  constexpr bool try_to_fill() {
    slots_.fill(kVacant);
    return std::ranges::all_of(kAssetExtensions, [&](std::string_view extension) {
      return std::exchange(slots_[slot(word_of(extension))], word_of(extension)) == kVacant;
    });
  }

  Word multiplier_ = 0x9e3779b97f4a7c15;
  std::array<Word, size_t{1} << kBits> slots_{};
};

// In lower case. Zero if there is none, or it has more than seven letters.
Word extension_of(std::string_view path) {
  const Word ending = path.size() >= sizeof(Word) ? load_word(path.end() - sizeof(Word))
                                                  : load_word(path.begin()) << (8 * (sizeof(Word) - path.size()));
  const Word dots = bytes_inside(ending, '.', '.');
  return lowered(ending) >> 1 >> ((std::bit_width(dots) + 63) % 64);
}

}  // namespace

void split_request(Hit& hit) {
  if (hit.has(kRequest)) split_request_line(hit[kRequest], hit);
  if (hit.has(kTarget)) split_target(hit[kTarget], hit);
}

bool is_page(std::string_view path) {
  static constexpr ExtensionSet kAssets;
  if (path.empty() || path.ends_with(".webmanifest") || path.ends_with("/robots.txt")) return false;
  return !kAssets.contains(extension_of(path));
}

}  // namespace footfall
