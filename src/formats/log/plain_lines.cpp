#include "formats/log/plain_lines.h"

#include <optional>

#include "formats/log/common_line.h"
#include "formats/log/log_time.h"
#include "formats/log/origin.h"

namespace footfall {
namespace {

using enum HitField;

// A stamp is the time and what surrounds it, up to the request.
constexpr std::string_view kStamp = "[05/Mar/2024:10:00:01 +0000] \"";
constexpr size_t kMinutesAt = kStamp.find("00:01");
constexpr size_t kZoneAt = kStamp.find('+');
constexpr std::string_view kNobody = " - - ";

std::array<Word, 3> hour_text(const char* stamp) {
  return {load_word(stamp), load_word(stamp + sizeof(Word)), load_word(stamp + kZoneAt)};
}

// Reads "mm:ss ". Negative for anything else, and for a leap second.
int64_t seconds_into_hour(const char* text) {
  constexpr Word kSixBytes = 0xffffffffffff;
  const Word digits = (load_word(text) ^ word_of("00:00 ")) & kSixBytes;
  constexpr Word kLargest = word_of("59:59 ") ^ word_of("00:00 ");
  if (((digits + (each_byte(0x7f) - kLargest)) & kHighBits) != 0) return -1;
  const Word pairs = (digits * 10) + (digits >> 8);
  return static_cast<int64_t>(((pairs & 0xff) * 60) + ((pairs >> 24) & 0xff));
}

bool read_plain_origin(std::string_view origin, Hit& hit) {
  // This range has neither the space nor the comma of a list.
  const size_t client = run_length(origin.begin(), '-', '~');
  if (client > 0 && client + kNobody.size() == origin.size() && origin.ends_with(kNobody)) [[likely]] {
    hit.set(kClient, {origin.begin(), client});
    return true;
  }
  return !origin.contains('[') && read_origin(origin, hit);
}

// Reads ` 200 1234` and returns its end, or null.
const char* read_response(const char* text, Hit& hit) {
  constexpr Word kSpaces = word_of({"\xff\0\0\0\xff", 5});
  constexpr Word kDigits = word_of({"\0\x80\x80\x80", 4});
  const Word status = load_word(text);
  if ((((status ^ each_byte(' ')) & kSpaces) | (bytes_outside(status, '0', '9') & kDigits)) != 0) return nullptr;
  hit.set(kStatus, {text + 1, 3});

  const char* size = text + 5;
  const size_t digits = run_length(size, '0', '9');
  const size_t length = digits + static_cast<size_t>(*size == '-');
  if (length == 0 || length > kLongestSize) return nullptr;
  hit.set_if(digits > 0, kBytes, {size, digits});
  return size + length;
}

}  // namespace

bool PlainLines::remember_hour(const char* stamp) {
  const std::string_view text(stamp, kStamp.size());
  const bool is_usual = text.starts_with('[') && text.ends_with("] \"") && text[3] == '/' && text[7] == '/' &&
                        text[kMinutesAt - 1] == ':';
  const auto time = is_usual ? parse_log_time(text.substr(1, kStamp.find(']') - 1)) : std::nullopt;
  if (!time) return false;
  hour_text_ = hour_text(stamp);
  hour_ = *time - (seconds_into_hour(stamp + kMinutesAt) * kSecond);
  return true;
}

inline bool PlainLines::read_time(const char* stamp, Hit& hit) {
  const int64_t seconds = seconds_into_hour(stamp + kMinutesAt);
  if (seconds < 0) return false;
  const std::array<Word, 3> text = hour_text(stamp);
  const Word changes = (text[0] ^ hour_text_[0]) | (text[1] ^ hour_text_[1]) | (text[2] ^ hour_text_[2]);
  if (changes != 0 && !remember_hour(stamp)) [[unlikely]]
    return false;
  hit.set_time(hour_ + (seconds * kSecond));
  return true;
}

[[gnu::always_inline]] inline bool PlainLines::read_one(LinePlace& place, Hit& hit) {
  const auto mark = [text = lines_.data(), first = place.mark](size_t n) { return text + first[n]; };
  size_t quotes = 0;
  while (*mark(quotes) == '"') ++quotes;
  const char* end = mark(quotes);
  const size_t returns = *end == '\r' ? 1 : 0;
  if (end[returns] != '\n' || quotes < 2) return false;

  const char* request = mark(0) + 1;
  if (request - place.text <= std::ssize(kStamp)) return false;
  const char* stamp = request - kStamp.size();
  if (!read_time(stamp, hit) || !read_plain_origin({place.text, stamp}, hit)) return false;
  hit.set(kRequest, {request, mark(1)});

  const char* tail = read_response(mark(1) + 1, hit);
  if (tail == nullptr) return false;
  if (tail != end) {
    if (*tail != ' ') return false;
    const bool is_combined = quotes >= 6 && mark(2) == tail + 1 && mark(4) == mark(3) + 2 && mark(3)[1] == ' ';
    const auto ends_in = [&](std::string_view text) { return std::string_view(mark(5), end) == text; };
    if (is_combined && (ends_in("\"") || (ends_in(R"(" "-")") && !hit.has(kForwardedFor)))) {
      hit.set(kReferrer, {mark(2) + 1, mark(3)});
      hit.set(kAgent, {mark(4) + 1, mark(5)});
    } else if (!read_tail({tail, end}, hit)) {
      return false;
    }
  }
  place = {.text = end + returns + 1, .mark = place.mark + quotes + returns + 1};
  return true;
}

int64_t PlainLines::read(LinePlace& place, HitColumns& columns) {
  LinePlace next = place;
  int64_t hits = 0;
  for (; next.text != lines_.end() && read_one(next, columns.blank_hit()); ++hits) columns.add();
  place = next;
  return hits;
}

}  // namespace footfall
