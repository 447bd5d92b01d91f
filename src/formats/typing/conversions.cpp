#include "formats/typing/conversions.h"

#include <arrow/type.h>

#include "formats/typing/spellings.h"
#include "rows/roles.h"

namespace footfall {
namespace {

std::optional<Numeral> planned_numeral(const Value& value, const ColumnPlan& plan) {
  const auto number = numeral_of(value, plan.mark.value_or(DecimalMark::kPoint));
  if (!number || (may_be_code(*number) && !plan.is_quantity && !plan.terms.is_time)) return std::nullopt;
  const bool is_open =
      !plan.mark && value.kind == Value::Kind::kCell && (number->scale != 0 || number->group_marks > 0);
  return is_open && !is_same(number, numeral_of(value, DecimalMark::kComma)) ? std::nullopt : number;
}

std::optional<Moment> planned_moment(const Value& value, const ColumnPlan& plan) {
  if (value.kind == Value::Kind::kTime) return Moment{.time = value.number, .has_clock = true};
  if (is_quoted_text(value) && !plan.terms.is_time) return std::nullopt;
  if (plan.order) return read_moment(value.text, *plan.order);
  std::optional<Moment> agreed;
  for (const DateOrder order : {DateOrder::kDayFirst, DateOrder::kMonthFirst, DateOrder::kYearFirst}) {
    const auto moment = read_moment(value.text, order);
    if (!moment) continue;
    if (!moment->needs_order) return moment;
    if (agreed && agreed->time != moment->time) return std::nullopt;
    agreed = moment;
  }
  return agreed;
}

}  // namespace

std::optional<int64_t> as_integer(const Value& value, const ColumnPlan& plan) {
  if (value.kind == Value::Kind::kInteger) return value.number;
  const auto number = planned_numeral(value, plan);
  const auto whole = number && number->scale <= 0 ? number->scaled(0) : std::nullopt;
  if (!whole || *whole != static_cast<int64_t>(*whole)) return std::nullopt;
  return static_cast<int64_t>(*whole);
}

std::optional<__int128_t> as_decimal(const Value& value, const ColumnPlan& plan) {
  const auto& type = static_cast<const arrow::DecimalType&>(*plan.value_type);
  const auto number = planned_numeral(value, plan);
  if (!number || number->whole_digits > type.precision() - type.scale()) return std::nullopt;
  return number->scaled(type.scale());
}

std::optional<double> as_double(const Value& value, const ColumnPlan& plan) {
  const auto number = planned_numeral(value, plan);
  return number ? number->exact_double() : infinity_of(value);
}

std::optional<bool> as_boolean(const Value& value, const ColumnPlan& /*plan*/) { return truth_of(value); }

std::optional<int32_t> as_date(const Value& value, const ColumnPlan& plan) {
  const auto moment = planned_moment(value, plan);
  if (!moment || moment->has_clock) return std::nullopt;
  return static_cast<int32_t>(moment->time / kDay);
}

std::optional<Micros> as_time(const Value& value, const ColumnPlan& plan) {
  if (value.kind == Value::Kind::kInteger && plan.terms.is_time && !plan.compact) {
    return epoch_time(value.number, plan.terms.name);
  }
  const bool may_be_epoch = plan.terms.is_time && !value.text.contains(':');
  const auto number = may_be_epoch ? planned_numeral(value, plan) : std::nullopt;
  if (!number) {
    const auto moment = planned_moment(value, plan);
    return moment && (plan.terms.is_time || !moment->truncated) ? std::optional(moment->time) : std::nullopt;
  }
  const auto whole = static_cast<int64_t>(number->digits);
  if (number->scale == 0 && whole == number->digits) {
    return plan.compact ? read_compact_time(whole) : epoch_time(whole, plan.terms.name);
  }
  if (plan.compact) return std::nullopt;
  return epoch_time(number->nearest_double(), plan.terms.name);
}

}  // namespace footfall
