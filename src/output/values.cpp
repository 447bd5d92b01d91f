#include "output/values.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_decimal.h>
#include <arrow/array/array_nested.h>
#include <arrow/array/array_primitive.h>
#include <arrow/scalar.h>

#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "base/time.h"
#include "output/characters.h"
#include "output/escapes.h"

namespace footfall {
namespace {

using Id = arrow::Type;

constexpr size_t kLongestNumber = 32;

// `print` takes a value of the array and the output.
template <typename Array, typename Print>
Printer each_value(const Column& column, Print print) {
  return [array = std::static_pointer_cast<Array>(column), print](int64_t row, ByteWriter& out) {
    print(array->Value(row), out);
  };
}

// Up to eight digits, with no branch on how many: each step halves the lanes of one word.
char* write_small(uint64_t number, char* out) {
  const uint64_t fours = (number / 10'000) | (number % 10'000 << 32);
  const uint64_t hundreds = (fours * 10'486 >> 20) & 0x0000007f'0000007f;
  const uint64_t twos = hundreds | ((fours - (hundreds * 100)) << 16);
  const uint64_t tens = (twos * 103 >> 10) & 0x000f'000f'000f'000f;
  const uint64_t digits = tens | ((twos - (tens * 10)) << 8);
  const int zeros = std::countr_zero(digits | (uint64_t{1} << 56)) / 8;
  const uint64_t text = (digits | 0x30303030'30303030) >> (8 * zeros);
  std::memcpy(out, &text, sizeof(text));
  return out + sizeof(text) - zeros;
}

constexpr auto kPrintInteger = [](auto number, ByteWriter& out) {
  char* start = out.room_for(kLongestNumber);
  const auto small = static_cast<uint64_t>(number);
  out.end_at(small < 100'000'000 ? write_small(small, start)
                                 : std::to_chars(start, start + kLongestNumber, number).ptr);
};

constexpr auto kPrintReal = [](auto number, ByteWriter& out) {
  if (!std::isfinite(number)) {
    out.add(std::isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity");
  } else if (!std::signbit(number) && number < 1e7 && static_cast<int>(number) == number) {
    kPrintInteger(static_cast<int>(number), out);
  } else {
    out.end_at(fmt::format_to(out.room_for(kLongestNumber), "{}", number));
  }
};

// DuckDB's infinite times and dates are the ends of their integer's range.
template <typename T>
bool print_if_infinite(T number, ByteWriter& out) {
  constexpr T kMost = std::numeric_limits<T>::max();
  if (number > -kMost && number < kMost) return false;
  out.add(number > 0 ? "infinity" : "-infinity");
  return true;
}

// A result's times mostly lie close together but in no order, so the texts of recent minutes are kept.
void print_time(Micros time, ByteWriter& out) {
  struct Minute {
    int64_t number = 0;
    size_t length = 0;
    std::array<char, kLongestTime> text{};
  };
  thread_local std::array<Minute, 2048> recent;
  if (print_if_infinite(time, out)) return;
  char* start = out.room_for(kLongestTime);
  if (time < 0 || time % kSecond != 0) {
    out.end_at(write_time(time, start));
    return;
  }
  Minute& minute = recent[time / kMinute % recent.size()];
  if (minute.length == 0 || minute.number != time / kMinute) {
    minute.number = time / kMinute;
    minute.length = write_time(time, minute.text.data()) - minute.text.data();
  }
  std::memcpy(start, minute.text.data(), kLongestTime);
  char* end = start + minute.length;
  end[-3] = static_cast<char>('0' + (time % kMinute / kSecond / 10));
  end[-2] = static_cast<char>('0' + (time % kMinute / kSecond % 10));
  out.end_at(end);
}

void print_nanosecond_time(int64_t nanos, ByteWriter& out) {
  if (print_if_infinite(nanos, out)) return;
  constexpr int64_t kPerSecond = 1000 * kSecond;
  if (nanos % 1000 == 0) {
    print_time(nanos / 1000, out);
    return;
  }
  print_time(whole_units(nanos, kPerSecond) * kSecond, out);
  out.truncate(out.size() - 1);
  out.add(fmt::format(".{:09}Z", ((nanos % kPerSecond) + kPerSecond) % kPerSecond));
}

Printer time_printer(const Column& column) {
  const auto unit = dynamic_cast<const arrow::TimestampType&>(*column->type()).unit();
  if (unit == arrow::TimeUnit::NANO) return each_value<arrow::TimestampArray>(column, print_nanosecond_time);
  if (unit == arrow::TimeUnit::MICRO) return each_value<arrow::TimestampArray>(column, print_time);
  const Micros tick = unit == arrow::TimeUnit::SECOND ? kSecond : kMillisecond;
  return each_value<arrow::TimestampArray>(column, [tick](int64_t ticks, ByteWriter& out) {
    Micros time = 0;
    if (print_if_infinite(ticks, out)) return;
    __builtin_mul_overflow(ticks, tick, &time) ? kPrintInteger(ticks, out) : print_time(time, out);
  });
}

void print_date(int32_t day, ByteWriter& out) {
  if (!print_if_infinite(day, out)) out.add(format_day(day));
}

// As ISO 8601 has it: P1M2DT3.5S.
void print_interval(arrow::MonthDayNanoIntervalType::MonthDayNanos interval, ByteWriter& out) {
  const auto [seconds, nanos] = std::div(interval.nanoseconds, 1000 * kSecond);
  std::string fraction = fmt::format(".{:09}", std::abs(nanos));
  fraction.erase(fraction.find_last_not_of('0') + 1);
  out.add('P');
  if (interval.months != 0) out.add(fmt::format("{}M", interval.months));
  if (interval.days != 0) out.add(fmt::format("{}D", interval.days));
  if (interval.nanoseconds != 0 || (interval.months == 0 && interval.days == 0)) {
    out.add(
        fmt::format("T{}{}{}S", interval.nanoseconds < 0 ? "-" : "", std::abs(seconds), nanos == 0 ? "" : fraction));
  }
}

void print_blob(std::string_view bytes, ByteWriter& out) {
  for (const char c : bytes) {
    is_printable_ascii(c) && c != '\\' ? out.add(c) : out.add(fmt::format("\\x{:02X}", static_cast<unsigned char>(c)));
  }
}

Printer decimal_printer(const Column& column) {
  const int scale = dynamic_cast<const arrow::DecimalType&>(*column->type()).scale();
  // Arrow would print a small one with an exponent.
  return each_value<arrow::Decimal128Array>(column, [scale](const uint8_t* bytes, ByteWriter& out) {
    const arrow::Decimal128 number(bytes);
    if (scale <= 0) {
      out.add(number.ToString(scale));
      return;
    }
    std::string digits = number.ToIntegerString();
    if (number.IsNegative()) out.add('-');
    digits = fmt::format("{:0>{}}", digits.substr(number.IsNegative() ? 1 : 0), scale + 1);
    out.add(digits.insert(digits.size() - scale, "."));
  });
}

Printer string_printer(const Column& column) {
  return [print = text_printer(column), is_escaped = may_need_escapes(*column)](int64_t row, ByteWriter& out) {
    out.add('"');
    const size_t start = out.size();
    print(row, out);
    if (is_escaped) escape_json(out, start);
    out.add('"');
  };
}

template <typename List>
Printer list_printer(const Column& column, Printer item, std::string_view brackets) {
  return
      [list = std::static_pointer_cast<List>(column), item = std::move(item), brackets](int64_t row, ByteWriter& out) {
        out.add(brackets[0]);
        for (int64_t i = 0; i < list->value_length(row); ++i) {
          if (i > 0) out.add(',');
          item(list->value_offset(row) + i, out);
        }
        out.add(brackets[1]);
      };
}

template <typename List>
Printer array_printer(const Column& column) {
  return list_printer<List>(column, json_printer(dynamic_cast<const List&>(*column).values()), "[]");
}

Printer map_printer(const Column& column) {
  const auto& map = dynamic_cast<const arrow::MapArray&>(*column);
  const auto entry = [key = string_printer(map.keys()), item = json_printer(map.items())](int64_t row,
                                                                                          ByteWriter& out) {
    key(row, out);
    out.add(':');
    item(row, out);
  };
  return list_printer<arrow::MapArray>(column, entry, "{}");
}

// JSON has no NaN or infinity, and its readers take a number without a point for an integer.
Printer json_real_printer(const Column& column) {
  return [print = text_printer(column), print_string = string_printer(column)](int64_t row, ByteWriter& out) {
    const size_t start = out.size();
    print(row, out);
    const std::string_view number = out.view(start);
    if (number.ends_with('N') || number.ends_with('y')) {
      out.truncate(start);
      print_string(row, out);
    } else if (number.find_first_of(".e") == std::string_view::npos) {
      out.add(".0");
    }
  };
}

Printer json_value_printer(const Column& column) {
  const Id::type id = column->type_id();
  if (arrow::is_floating(id)) return json_real_printer(column);
  const bool is_json = is_number(*column->type()) || id == Id::BOOL || id == Id::STRUCT || arrow::is_list_like(id);
  return is_json ? text_printer(column) : string_printer(column);
}

}  // namespace

Printer text_printer(const Column& column) {
  switch (column->type_id()) {
    case Id::STRING:
      return each_value<arrow::StringArray>(column, [](std::string_view text, ByteWriter& out) { out.add(text); });
    case Id::BOOL:
      return each_value<arrow::BooleanArray>(column, [](bool is, ByteWriter& out) { out.add(is ? "true" : "false"); });
    case Id::INT64:
      return each_value<arrow::Int64Array>(column, kPrintInteger);
    case Id::INT32:
      return each_value<arrow::Int32Array>(column, kPrintInteger);
    case Id::UINT64:
      return each_value<arrow::UInt64Array>(column, kPrintInteger);
    case Id::INT8:
    case Id::INT16:
    case Id::UINT8:
    case Id::UINT16:
    case Id::UINT32:
      return text_printer(cast(column, arrow::int64()));
    case Id::DOUBLE:
      return each_value<arrow::DoubleArray>(column, kPrintReal);
    case Id::FLOAT:
      return each_value<arrow::FloatArray>(column, kPrintReal);
    case Id::HALF_FLOAT:
      return text_printer(cast(column, arrow::float32()));
    case Id::DECIMAL128:
      return decimal_printer(column);
    case Id::TIMESTAMP:
      return time_printer(column);
    case Id::DATE32:
      return each_value<arrow::Date32Array>(column, print_date);
    case Id::INTERVAL_MONTH_DAY_NANO:
      return each_value<arrow::MonthDayNanoIntervalArray>(column, print_interval);
    case Id::BINARY:
      return each_value<arrow::BinaryArray>(column, print_blob);
    case Id::FIXED_SIZE_BINARY:
    case Id::LARGE_BINARY:
      return text_printer(cast(column, arrow::binary()));
    case Id::LIST:
      return array_printer<arrow::ListArray>(column);
    case Id::LARGE_LIST:
      return array_printer<arrow::LargeListArray>(column);
    case Id::FIXED_SIZE_LIST:
      return array_printer<arrow::FixedSizeListArray>(column);
    case Id::MAP:
      return map_printer(column);
    case Id::STRUCT:
      return object_printer(column->type()->fields(), dynamic_cast<const arrow::StructArray&>(*column).fields());
    default:
      return [column](int64_t row, ByteWriter& out) { out.add(value(column->GetScalar(row))->ToString()); };
  }
}

Printer json_printer(const Column& column) {
  Printer print = json_value_printer(column);
  if (column->ComputeLogicalNullCount() == 0) return print;
  return [column, print = std::move(print)](int64_t row, ByteWriter& out) {
    column->IsNull(row) ? out.add("null") : print(row, out);
  };
}

Printer object_printer(const arrow::FieldVector& fields, const std::vector<Column>& columns) {
  std::vector<std::pair<std::string, Printer>> members;
  for (size_t i = 0; i < fields.size(); ++i) {
    ByteWriter name;
    name.add(fields[i]->name());
    escape_json(name, 0);
    members.emplace_back(fmt::format("{}\"{}\":", i > 0 ? "," : "", name.view()), json_printer(columns[i]));
  }
  return [members = std::move(members)](int64_t row, ByteWriter& out) {
    out.add('{');
    for (const auto& [label, print] : members) {
      out.add(label);
      print(row, out);
    }
    out.add('}');
  };
}

bool is_number(const arrow::DataType& type) { return arrow::is_numeric(type.id()) || arrow::is_decimal(type.id()); }

bool is_free_text(const arrow::DataType& type) { return !is_number(type) && !arrow::is_primitive(type.id()); }

}  // namespace footfall
