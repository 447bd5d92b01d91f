#include "base/time.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace footfall {
namespace {

template <int kDigits>
char* write_digits(char before, uint32_t value, char* out) {
  *out++ = before;
  for (int i = kDigits - 1; i >= 0; --i, value /= 10) out[i] = static_cast<char>('0' + (value % 10));
  return out + kDigits;
}

}  // namespace

std::optional<Micros> utc_time(int year, int month, int day, int hour, int minute, int second) {
  const auto within = [](int value, int low, int high) { return value >= low && value <= high; };
  if (!within(year, 0, 9999) || !within(month, 1, 12) || !within(day, 1, 31)) return std::nullopt;
  const std::chrono::year_month_day date = std::chrono::year{year} / month / day;
  if (!date.ok() || !within(hour, 0, 23) || !within(minute, 0, 59) || !within(second, 0, 60)) return std::nullopt;
  const int64_t days = std::chrono::sys_days{date}.time_since_epoch().count();
  return (days * kDay) + (hour * kHour) + (minute * kMinute) + (second * kSecond);
}

std::string format_day(int64_t day) {
  // std::chrono's years end at 32767, but the calendar repeats every 400 years.
  constexpr int64_t kDaysInEra = 146097;
  const int64_t era = whole_units(day, kDaysInEra);
  const std::chrono::year_month_day date{std::chrono::sys_days{std::chrono::days{day - (era * kDaysInEra)}}};
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()) + (era * 400),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

char* write_time(Micros time, char* out) {
  // Neighbouring times mostly share their day.
  struct Day {
    int64_t number = 0;
    size_t length = 0;
    std::array<char, 16> text{};
  };
  thread_local Day last;
  const int64_t day = whole_units(time, kDay);
  if (day != last.number || last.length == 0) {
    last.number = day;
    last.length = format_day(day).copy(last.text.data(), last.text.size());
  }
  std::ranges::copy(last.text, out);
  out += last.length;

  const Micros of_day = ((time % kDay) + kDay) % kDay;
  const auto seconds = static_cast<uint32_t>(of_day / kSecond);
  const auto fraction = static_cast<uint32_t>(of_day % kSecond);
  out = write_digits<2>('T', seconds / 3600, out);
  out = write_digits<2>(':', seconds / 60 % 60, out);
  out = write_digits<2>(':', seconds % 60, out);
  if (fraction % 1000 != 0) {
    out = write_digits<6>('.', fraction, out);
  } else if (fraction != 0) {
    out = write_digits<3>('.', fraction / 1000, out);
  }
  *out++ = 'Z';
  return out;
}

std::string format_time(Micros time) {
  std::array<char, kLongestTime> text{};
  return {text.data(), write_time(time, text.data())};
}

Micros parse_duration(std::string_view text) {
  static constexpr std::array<std::pair<std::string_view, Micros>, 6> kUnits{
      {{"ms", kMillisecond}, {"s", kSecond}, {"m", kMinute}, {"h", kHour}, {"d", kDay}, {"w", 7 * kDay}}};
  Micros total = 0;
  std::string_view rest = text;
  do {
    uint32_t count = 0;
    const auto [stop, error] = std::from_chars(rest.begin(), rest.end(), count);
    rest = {stop, rest.end()};
    const auto* unit = std::ranges::find_if(kUnits, [&](const auto& known) { return rest.starts_with(known.first); });
    Micros term = 0;
    if (error != std::errc() || unit == kUnits.end() || __builtin_mul_overflow(Micros{count}, unit->second, &term) ||
        __builtin_add_overflow(total, term, &total)) {
      throw UsageError("'{}' is not a duration. Write a whole number and a unit: 90s, 20m, 2h, 14d or 1w.",
                       excerpt(text));
    }
    rest.remove_prefix(unit->first.size());
  } while (!rest.empty());
  return total;
}

}  // namespace footfall
