#include "formats/typing/dates.h"

#include <algorithm>
#include <array>
#include <span>

#include "base/error.h"
#include "base/text.h"

namespace footfall {
namespace {

constexpr auto kMonths =
    std::to_array<std::string_view>({"january", "february", "march", "april", "may", "june", "july", "august",
                                     "september", "october", "november", "december"});
constexpr auto kWeekdays =
    std::to_array<std::string_view>({"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"});

bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

// A run of digits.
struct Digits {
  int value = 0;
  int count = 0;

  bool is_short() const { return count == 1 || count == 2; }
};

class MomentReader {
 public:
  MomentReader(std::string_view text, DateOrder order) : rest_(text), order_(order) {}

  std::optional<Moment> read() {
    if (take_name(kWeekdays) > 0) skip_any(", ");
    if (!take_date()) return std::nullopt;
    if (!rest_.empty() && !(take_clock() && take_zone() && rest_.empty())) return std::nullopt;
    const auto time = utc_time(year_, month_, day_, hour_, minute_, second_);
    if (!time) return std::nullopt;
    moment_.time += *time;
    return moment_;
  }

 private:
  bool take(char c) {
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  // In any letter case.
  bool take(std::string_view word) {
    if (rest_.empty() || !same_name(rest_.substr(0, word.size()), word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  bool skip_any(std::string_view characters) {
    const size_t count = std::min(rest_.find_first_not_of(characters), rest_.size());
    rest_.remove_prefix(count);
    return count > 0;
  }

  Digits take_digits(int most = 4) {
    Digits digits;
    for (; digits.count < most && !rest_.empty() && is_digit(rest_[0]); ++digits.count, rest_.remove_prefix(1)) {
      digits.value = (digits.value * 10) + (rest_[0] - '0');
    }
    return digits;
  }

  // Counted from 1, or 0 for none. Three letters of it are enough.
  int take_name(std::span<const std::string_view> names) {
    const std::string_view word(rest_.begin(), std::ranges::find_if_not(rest_, is_letter));
    if (word.size() < 3) return 0;
    const auto name =
        std::ranges::find_if(names, [&](auto full) { return same_name(full.substr(0, word.size()), word); });
    if (name == names.end()) return 0;
    rest_.remove_prefix(word.size());
    return static_cast<int>(name - names.begin()) + 1;
  }

  void skip_ordinal() { take("st") || take("nd") || take("rd") || take("th"); }

  bool set_date(Digits year, Digits month, Digits day) {
    constexpr int kFirstShortYear = 69;
    year_ = year.value;
    if (year.count == 2) year_ += year.value >= kFirstShortYear ? 1900 : 2000;
    month_ = month.value;
    day_ = day.value;
    return (year.count == 2 || year.count == 4) && month.is_short() && day.is_short();
  }

  bool take_date() {
    const Digits first = take_digits();
    if (first.count > 0 && rest_.size() > 1 && is_digit(rest_[1]) &&
        (rest_[0] == '-' || rest_[0] == '/' || rest_[0] == '.')) {
      return take_date_in_digits(first);
    }
    constexpr std::string_view kGaps = " -/.,";
    if (first.count > 0) {
      skip_ordinal();
      skip_any(kGaps);
    }
    const Digits month{.value = take_name(kMonths), .count = 2};
    if (month.value == 0) return false;
    skip_any(kGaps);
    const Digits second = take_digits();
    if (first.count > 0) return first.count == 4 ? set_date(first, month, second) : set_date(second, month, first);
    skip_ordinal();
    if (is_clock_next()) return take_clock_and_year(month, second);
    return skip_any(kGaps) && set_date(take_digits(), month, second);
  }

  bool is_clock_next() const { return rest_.starts_with(' ') && rest_.substr(0, 4).contains(':'); }

  // As ctime and Twitter write them.
  bool take_clock_and_year(Digits month, Digits day) {
    if (!take_clock() || !take_zone()) return false;
    take(' ');
    const Digits year = take_digits();
    return year.count == 4 && rest_.empty() && set_date(year, month, day);
  }

  bool take_date_in_digits(Digits first) {
    const char gap = rest_[0];
    take(gap);
    const Digits second = take_digits();
    if (!take(gap)) return false;
    const Digits third = take_digits();
    if (first.count == 4) return set_date(first, second, third);
    // 1.2.10 is a version.
    if (gap == '.' && third.count < 4 && first.count + second.count + third.count < 6) return false;
    moment_.needs_order = true;
    if (order_ == DateOrder::kYearFirst) return third.count == 2 && second.count == 2 && set_date(first, second, third);
    return order_ == DateOrder::kDayFirst ? set_date(third, second, first) : set_date(third, first, second);
  }

  bool take_clock() {
    if (!take('T') && !take(':') && !skip_any(", ")) return false;
    take("at ");
    const Digits hour = take_digits(2);
    hour_ = hour.value;
    if (hour.count == 0 || !take_sixtieths(minute_)) return false;
    if (rest_.starts_with(':') && !take_sixtieths(second_)) return false;
    if ((take('.') || take(',')) && !take_fraction()) return false;
    moment_.has_clock = true;

    if (!take(' ')) take("\u202f");
    if (rest_.size() < 2 || !is_letter(rest_[0])) return true;
    const bool afternoon = take("pm") || take("p.m.");
    if (!afternoon && !take("am") && !take("a.m.")) return true;
    hour_ = (hour.value % 12) + (afternoon ? 12 : 0);
    return hour.value <= 12;
  }

  bool take_sixtieths(int& out) {
    if (!take(':')) return false;
    const Digits digits = take_digits(2);
    out = digits.value;
    return digits.count == 2;
  }

  bool take_fraction() {
    constexpr int kMicroDigits = 6;
    Digits fraction = take_digits(kMicroDigits);
    if (fraction.count == 0) return false;
    for (; fraction.count < kMicroDigits; ++fraction.count) fraction.value *= 10;
    moment_.time += fraction.value;
    skip_any("0");
    moment_.truncated = skip_any("0123456789");
    return true;
  }

  bool take_zone() {
    take(' ');
    if (rest_.empty() || take('Z') || take('z')) return true;
    if (!take("UTC")) take("GMT");
    const bool behind = take('-');
    if (!behind && !take('+')) return true;
    const Digits hours = take_digits(2);
    const bool parted = take(':');
    const Digits minutes = take_digits(2);
    moment_.time += (behind ? 1 : -1) * ((hours.value * kHour) + (minutes.value * kMinute));
    return hours.count > 0 && hours.value < 24 && minutes.value < 60 &&
           (minutes.count == 2 || (!parted && minutes.count == 0));
  }

  std::string_view rest_;
  DateOrder order_;
  // Its time is what the fraction and the zone add, until the end.
  Moment moment_;
  int year_ = 0;
  int month_ = 0;
  int day_ = 0;
  int hour_ = 0;
  int minute_ = 0;
  int second_ = 0;
};

// Most times are just 2024-03-05 or 2024-03-05 10:00:01, perhaps with a T and a Z, and need no scanning.
std::optional<Moment> read_plain_moment(std::string_view text) {
  const bool has_clock = text.size() == 19 || (text.size() == 20 && text[19] == 'Z');
  if ((!has_clock && text.size() != 10) || text[4] != '-' || text[7] != '-') return std::nullopt;
  bool all_digits = true;
  const auto pair = [&](size_t at) {
    all_digits = all_digits && is_digit(text[at]) && is_digit(text[at + 1]);
    return ((text[at] - '0') * 10) + (text[at + 1] - '0');
  };
  if (has_clock && ((text[10] != ' ' && text[10] != 'T') || text[13] != ':' || text[16] != ':')) return std::nullopt;
  const int year = (pair(0) * 100) + pair(2);
  const auto time =
      has_clock ? utc_time(year, pair(5), pair(8), pair(11), pair(14), pair(17)) : utc_time(year, pair(5), pair(8));
  if (!time || !all_digits) return std::nullopt;
  return Moment{.time = *time, .has_clock = has_clock};
}

}  // namespace

DateOrder date_order_named(std::string_view name) {
  const auto* const known = std::ranges::find(kOrderNames, lower_case(name));
  if (known != kOrderNames.end()) return static_cast<DateOrder>(known - kOrderNames.begin());
  throw UsageError("'{}' is not a date order. Write dmy, mdy or ymd.", excerpt(name));
}

std::optional<Moment> read_moment(std::string_view text, DateOrder order) {
  if (const auto plain = read_plain_moment(text)) return plain;
  return MomentReader(text, order).read();
}

std::optional<Micros> read_compact_time(int64_t digits) {
  constexpr int64_t kClock = 1'000'000;
  const bool has_clock = digits >= 1'0000'00'00;
  const int64_t date = has_clock ? digits / kClock : digits;
  if (date < 1900'00'00 || date >= 2100'00'00) return std::nullopt;
  const auto day = static_cast<int>(date);
  const auto clock = static_cast<int>(has_clock ? digits % kClock : 0);
  return utc_time(day / 10000, day / 100 % 100, day % 100, clock / 10000, clock / 100 % 100, clock % 100);
}

}  // namespace footfall
