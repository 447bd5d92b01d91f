#include "formats/log/log_time.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "formats/log/words.h"

namespace footfall {
namespace {

// Each method moves on only if it finds what it looks for.
class Cursor {
 public:
  explicit Cursor(std::string_view text) : rest_(text) {}

  std::string_view rest() const { return rest_; }

  size_t digits_ahead() const { return std::ranges::find_if_not(rest_, is_digit) - rest_.begin(); }

  bool one_of(std::string_view characters) {
    return !rest_.empty() && std::ranges::contains(characters, rest_.front()) && skip(1);
  }
  // In any case; `word` is in lower case.
  bool word(std::string_view word) {
    return lowered(word_of(rest_.substr(0, word.size()))) == word_of(word) && skip(word.size());
  }

  template <typename Integer>
  bool number(size_t fewest_digits, size_t most_digits, Integer& number) {
    Integer value = 0;
    size_t digits = 0;
    for (; digits < std::min(most_digits, rest_.size()) && is_digit(rest_[digits]); ++digits) {
      value = (value * 10) + (rest_[digits] - '0');
    }
    if (digits < fewest_digits) return false;
    number = value;
    return skip(digits);
  }

  bool month_name(int& month) {
    static constexpr std::array kMonths{word_of("jan"), word_of("feb"), word_of("mar"), word_of("apr"),
                                        word_of("may"), word_of("jun"), word_of("jul"), word_of("aug"),
                                        word_of("sep"), word_of("oct"), word_of("nov"), word_of("dec")};
    month = 1 + static_cast<int>(std::ranges::find(kMonths, lowered(word_of(rest_.substr(0, 3)))) - kMonths.begin());
    return month <= 12 && skip(3);
  }

  // The decimals of `unit`, if any follow.
  Micros fraction(std::string_view points, Micros unit) {
    if (rest_.size() < 2 || !is_digit(rest_[1]) || !one_of(points)) return 0;
    Micros total = 0;
    for (int digit = 0; number(1, 1, digit);) total += digit * (unit /= 10);
    return total;
  }

  // How far ahead of UTC the zone is, if one follows.
  Micros zone() {
    Cursor ahead = *this;
    ahead.one_of(" ");
    if (ahead.one_of("Zz") || ahead.word("utc") || ahead.word("gmt")) *this = ahead;
    const int sign = ahead.rest_.starts_with('-') ? -1 : 1;
    int hours = 0;
    int minutes = 0;
    if (!ahead.one_of("+-") || !ahead.number(2, 2, hours)) return 0;
    if (Cursor longer = ahead; longer.one_of(":") && longer.digits_ahead() == 2) ahead = longer;
    ahead.number(2, 2, minutes);
    if (hours > 23 || minutes > 59) return 0;
    *this = ahead;
    return sign * ((hours * kHour) + (minutes * kMinute));
  }

 private:
  bool skip(size_t bytes) {
    rest_.remove_prefix(bytes);
    return true;
  }

  std::string_view rest_;
};

std::optional<Micros> calendar_time(Cursor& at) {
  int year = 0;
  int month = 0;
  int day = 0;
  const bool has_date = at.digits_ahead() == 4 ? at.number(4, 4, year) && at.one_of("-/") && at.number(2, 2, month) &&
                                                     at.one_of("-/") && at.number(2, 2, day)
                                               : at.number(1, 2, day) && at.one_of("/-") && at.month_name(month) &&
                                                     at.one_of("/-") && at.number(4, 4, year);
  int hour = 0;
  int minute = 0;
  int second = 0;
  if (!has_date || !at.one_of(":T ") || !at.number(2, 2, hour) || !at.one_of(":") || !at.number(2, 2, minute) ||
      !at.one_of(":") || !at.number(2, 2, second)) {
    return std::nullopt;
  }
  const std::optional<Micros> local = utc_time(year, month, day, hour, minute, second);
  if (!local) return std::nullopt;
  const Micros fraction = at.fraction(".,", kSecond);
  return *local + fraction - at.zone();
}

std::optional<Micros> epoch_time(Cursor& at) {
  const size_t digits = at.digits_ahead();
  Micros count = 0;
  if (digits > 17 || !at.number(digits, digits, count)) return std::nullopt;
  Micros unit = kSecond;
  if (digits > 11) unit = digits > 14 ? 1 : kMillisecond;
  return (count * unit) + at.fraction(".", unit);
}

}  // namespace

std::optional<Micros> take_log_time(std::string_view& text) {
  Cursor at(text);
  const std::optional<Micros> time = at.digits_ahead() >= 9 ? epoch_time(at) : calendar_time(at);
  if (time) text = at.rest();
  return time;
}

std::optional<Micros> parse_log_time(std::string_view text) {
  const std::optional<Micros> time = take_log_time(text);
  return text.empty() ? time : std::nullopt;
}

}  // namespace footfall
