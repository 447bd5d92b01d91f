#include "rows/widen.h"

#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <arrow/util/decimal.h>

#include <algorithm>

namespace footfall {
namespace {

using Id = arrow::Type;

struct Digits {
  int whole;
  int scale;
};

std::optional<Digits> digits_of(const arrow::DataType& type) {
  if (arrow::is_integer(type.id()))
    return Digits{.whole = value(arrow::MaxDecimalDigitsForInteger(type.id())), .scale = 0};
  if (type.id() != Id::DECIMAL128) return std::nullopt;
  const auto& decimal = dynamic_cast<const arrow::DecimalType&>(type);
  return Digits{.whole = decimal.precision() - decimal.scale(), .scale = decimal.scale()};
}

bool fits_double(const arrow::DataType& type) {
  return arrow::is_floating(type.id()) || (arrow::is_integer(type.id()) && type.bit_width() <= 32);
}

bool is_instant(const arrow::DataType& type) {
  if (type.id() != Id::TIMESTAMP) return type.id() == Id::DATE32;
  return dynamic_cast<const arrow::TimestampType&>(type).unit() != arrow::TimeUnit::NANO;
}

}  // namespace

Type decimal_type(int whole_digits, int scale) {
  // SQL is much quicker with up to 18 digits. A longer type takes no more than any 64-bit integer needs, so that a
  // later load can still add decimals.
  constexpr int kQuickDigits = 18;
  constexpr int kIntegerDigits = 20;
  constexpr int kMost = arrow::Decimal128Type::kMaxPrecision;
  if (whole_digits + scale > kMost) return nullptr;
  if (whole_digits + scale <= kQuickDigits) return arrow::decimal128(kQuickDigits, scale);
  return arrow::decimal128(std::min(std::max(whole_digits, kIntegerDigits) + scale, kMost), scale);
}

Type common_type(const Type& a, const Type& b) {
  if (a->Equals(*b) || b->id() == Id::NA) return a;
  if (a->id() == Id::NA) return b;
  using Family = bool (*)(Id::type);
  for (const Family is_family :
       std::initializer_list<Family>{arrow::is_signed_integer, arrow::is_unsigned_integer, arrow::is_floating}) {
    if (is_family(a->id()) && is_family(b->id())) return a->bit_width() > b->bit_width() ? a : b;
  }
  if (const auto first = digits_of(*a), second = digits_of(*b); first && second) {
    return decimal_type(std::max(first->whole, second->whole), std::max(first->scale, second->scale));
  }
  if (fits_double(*a) && fits_double(*b)) return arrow::float64();
  if (is_instant(*a) && is_instant(*b)) return time_type();
  if (a->id() != Id::LIST || b->id() != Id::LIST) return nullptr;
  const Type item = common_type(a->field(0)->type(), b->field(0)->type());
  return item ? arrow::list(item) : nullptr;
}

Schema widen(const arrow::Schema& first, const arrow::Schema& later, std::string_view what) {
  arrow::FieldVector fields = first.fields();
  for (const auto& field : later.fields()) {
    const auto index = find_column(first, field->name());
    if (!index) {
      fields.push_back(field);
      continue;
    }
    const Type type = common_type(fields[*index]->type(), field->type());
    if (!type) {
      throw Error(
          "The column '{}' is {} in {} but {} in the rows before it. Load all the files together with --replace, or "
          "this one into a table of its own.",
          field->name(), type_name(*field->type()), what, type_name(*fields[*index]->type()));
    }
    fields[*index] = fields[*index]->WithType(type);
  }
  return arrow::schema(std::move(fields));
}

}  // namespace footfall
