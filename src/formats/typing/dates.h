// Reads the usual spellings of dates and times.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/time.h"

namespace footfall {

enum class DateOrder : uint8_t { kDayFirst, kMonthFirst, kYearFirst };
constexpr std::array<std::string_view, 3> kOrderNames{"dmy", "mdy", "ymd"};

// From dmy, mdy or ymd. Throws UsageError.
DateOrder date_order_named(std::string_view name);

struct Moment {
  Micros time = 0;
  bool has_clock = false;
  // It had digits past the microsecond, which `time` lacks.
  bool truncated = false;
  // Its spelling leaves the order open, as 03/04/2024 does.
  bool needs_order = false;
};

// Reads 2024-03-05, 2024/3/5, 05.03.2024, 3/5/24, 5 Mar 2024, 05-MAR-24 and Tuesday, March 5th, 2024; then perhaps a
// clock such as 10:00, T10:00:01.25 or 9:30 PM; then perhaps Z, UTC, GMT or an offset. Without one it is UTC. A
// two-digit year is from 1969 to 2068. `order` matters only where the spelling leaves it open. The year may also come
// last, as in Tue Mar 5 10:00:01 +0000 2024.
std::optional<Moment> read_moment(std::string_view text, DateOrder order);

// Reads the digits 20240305 and 20240305100001, for the years 1900 to 2099.
std::optional<Micros> read_compact_time(int64_t digits);

}  // namespace footfall
