#include <arrow/array/array_binary.h>
#include <arrow/type.h>

#include <array>
#include <bit>
#include <ctime>

#include "base/text.h"
#include "recipe/conversion.h"
#include "recipe/text_rules.h"
#include "rows/builders.h"

namespace footfall {
namespace {

constexpr std::array<std::string_view, 3> kOrders{"dmy", "mdy", "ymd"};
// A bit for each DateOrder.
constexpr unsigned kAllOrders = 7;

std::optional<Moment> read_by_format(const std::string& text, const char* format) {
  std::tm parts{.tm_mday = 1, .tm_year = 70};
  const char* end = strptime(text.c_str(), format, &parts);
  if (end != text.c_str() + text.size()) return std::nullopt;
  const auto time =
      utc_time(parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday, parts.tm_hour, parts.tm_min, parts.tm_sec);
  return time.transform([&](Micros local) { return Moment{.time = local - (parts.tm_gmtoff * kSecond)}; });
}

// What a load reads by itself, and also 20240305, and a month such as 4 / 2011 as its first day.
std::optional<Moment> read_usual(std::string_view text, DateOrder order) {
  if (const auto moment = read_moment(text, order)) return moment;
  if (const auto digits = canonical_integer(text)) {
    return read_compact_time(*digits).transform([](Micros time) { return Moment{.time = time}; });
  }
  constexpr Micros kYear1000 = -354'285 * kDay;
  for (const char* format : {"%m / %Y", "%m . %Y", "%m - %Y", "%Y - %m", "%Y / %m", "%b %Y"}) {
    if (const auto month = read_by_format(std::string(text), format); month && month->time >= kYear1000) return month;
  }
  return std::nullopt;
}

class DateConversion : public Conversion {
 public:
  explicit DateConversion(ColumnRecipe column) : column_(std::move(column)) {}

  bool needs_survey() const override { return !column_.order && column_.format.empty(); }

  InOrder survey(const Column& texts) override {
    Examples examples;
    for (const auto text : arrow::StringArray(texts->data())) {
      if (!text) continue;
      unsigned orders = 0;
      for (size_t order = 0; order < kOrders.size(); ++order) {
        const auto moment = read_usual(without_spaces(*text), static_cast<DateOrder>(order));
        if (moment && !moment->needs_order) break;
        if (moment) orders |= 1U << order;
      }
      if (orders != 0 && examples[orders].empty()) examples[orders] = *text;
    }
    return [this, examples] {
      for (size_t i = 0; i < examples.size(); ++i) {
        if (examples_[i].empty()) examples_[i] = examples[i];
      }
    };
  }

  Type settle() override {
    unsigned possible = kAllOrders;
    std::string shown;
    for (unsigned orders = 1; orders <= kAllOrders; ++orders) {
      if (examples_[orders].empty() || (!shown.empty() && (possible & orders) == possible)) continue;
      if ((possible & orders) == 0) {
        throw Ambiguity(
            fmt::format("'{}' and '{}' have their days in different places.", shown, excerpt(examples_[orders])),
            setting(possible), setting(orders));
      }
      possible &= orders;
      shown = excerpt(examples_[orders]);
    }
    if (!shown.empty() && !std::has_single_bit(possible)) {
      throw Ambiguity(fmt::format("Nothing shows which part of '{}' is the day.", shown), setting(possible),
                      setting(possible & (possible - 1)));
    }
    if (!shown.empty()) findings_ = {setting(possible)};
    order_ = column_.order.value_or(static_cast<DateOrder>(std::countr_zero(possible)));
    return is_date() ? arrow::date32() : time_type();
  }

  Names findings() const override { return findings_; }

  Column convert(const Column& texts) const override {
    return is_date() ? convert_to<int32_t>(texts, arrow::date32(), kDay) : convert_to<Micros>(texts, time_type(), 1);
  }

 private:
  // By the orders that can read it.
  using Examples = std::array<std::string, kAllOrders + 1>;

  static std::string setting(unsigned orders) {
    return fmt::format(R"(order = "{}")", kOrders[std::countr_zero(orders)]);
  }
  bool is_date() const { return column_.as == ColumnRecipe::As::kDate; }

  std::optional<Moment> read(std::string_view text) const {
    return column_.format.empty() ? read_usual(text, order_)
                                  : read_by_format(std::string(text), column_.format.c_str());
  }

  template <typename T>
  Column convert_to(const Column& texts, const Type& type, Micros unit) const {
    NumberBuilder<T> moments(type, texts->length());
    for (const auto text : arrow::StringArray(texts->data())) {
      const auto moment = text ? read(without_spaces(*text)) : std::nullopt;
      moment ? moments.add(static_cast<T>(whole_units(moment->time, unit))) : moments.add_null();
    }
    return moments.finish();
  }

  ColumnRecipe column_;
  Examples examples_;
  DateOrder order_ = DateOrder::kDayFirst;
  Names findings_;
};

}  // namespace

std::unique_ptr<Conversion> date_conversion(const ColumnRecipe& column) {
  return std::make_unique<DateConversion>(column);
}

}  // namespace footfall
