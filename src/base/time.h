// Instants and durations, both in microseconds. Instants count from 1970-01-01T00:00:00Z.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace footfall {

using Micros = int64_t;

constexpr Micros kMillisecond = 1000;
constexpr Micros kSecond = 1000 * kMillisecond;
constexpr Micros kMinute = 60 * kSecond;
constexpr Micros kHour = 60 * kMinute;
constexpr Micros kDay = 24 * kHour;

// Rounds down, before 1970 too.
constexpr int64_t whole_units(Micros time, Micros unit) { return (time / unit) - (time % unit < 0 ? 1 : 0); }

// Nothing if the calendar has no such moment. A leap second is the first second of the next minute.
std::optional<Micros> utc_time(int year, int month, int day, int hour = 0, int minute = 0, int second = 0);

// Writes 2024-03-05T10:00:01Z, with 3 or 6 decimals where the time has them, and returns the end.
constexpr size_t kLongestTime = 32;
char* write_time(Micros time, char* out);
std::string format_time(Micros time);
// 2024-03-05, for a count of days.
std::string format_day(int64_t day);

// Reads 90s, 20m, 2h, 14d, 1w, 500ms or a sum such as 1h30m. Throws UsageError.
Micros parse_duration(std::string_view text);

}  // namespace footfall
