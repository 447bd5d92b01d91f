#include <arrow/array/array_binary.h>
#include <arrow/type.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/text.h"
#include "recipe/amounts.h"
#include "recipe/conversion.h"
#include "rows/builders.h"
#include "rows/widen.h"

namespace footfall {
namespace {

constexpr std::string_view kMarks = ".,";

// An amount's numeral by each DecimalMark, times its unit's factor.
struct Readings {
  // The place in kMarks of the mark of such as 1.234, which reads both ways.
  std::optional<size_t> open_mark() const {
    if (!by_mark[0] || !by_mark[1] || by_mark[0]->group_marks == by_mark[1]->group_marks) return std::nullopt;
    return by_mark[0]->group_marks < by_mark[1]->group_marks ? 0 : 1;
  }

  Amount amount;
  std::array<std::optional<Numeral>, 2> by_mark;
};

struct Sighting {
  void add(std::string_view text) {
    if (count++ == 0) example = text;
  }
  void add(const Sighting& later) {
    if (count == 0) example = later.example;
    count += later.count;
  }

  uint64_t count = 0;
  std::string example;
};

// What the values show of a point, or of a comma.
struct MarkEvidence {
  Sighting open;
  // Those of them such as 9.500.
  Sighting ending_in_zero;
  Sighting as_decimal;
  Sighting as_thousands;
  // Such as 0.125: the column does have three decimals.
  Sighting as_long_decimal;
  // Of the open ones, by DecimalMark.
  std::array<int, 2> open_scale{};
};

struct AmountEvidence {
  void add(const AmountEvidence& later) {
    for (size_t i = 0; i < marks.size(); ++i) {
      for (const auto kind : {&MarkEvidence::open, &MarkEvidence::ending_in_zero, &MarkEvidence::as_decimal,
                              &MarkEvidence::as_thousands, &MarkEvidence::as_long_decimal}) {
        (marks[i].*kind).add(later.marks[i].*kind);
      }
      std::ranges::transform(marks[i].open_scale, later.marks[i].open_scale, marks[i].open_scale.begin(),
                             std::ranges::max);
    }
    for (const auto& [unit, sighting] : later.units) units[unit].add(sighting);
    has_whole_numbers |= later.has_whole_numbers;
    whole_digits = std::max(whole_digits, later.whole_digits);
    scale = std::max(scale, later.scale);
  }

  std::array<MarkEvidence, 2> marks;
  // By unit_key().
  std::map<std::string, Sighting> units;
  bool has_whole_numbers = false;
  int whole_digits = 0;
  int scale = 0;
};

class AmountConversion : public Conversion {
 public:
  explicit AmountConversion(const ColumnRecipe& column)
      : column_(column), is_money_(column.as == ColumnRecipe::As::kMoney) {
    for (const Unit& unit : column.units) factors_.try_emplace(unit_key(unit.name), unit.factor);
  }

  bool needs_survey() const override { return !column_.thousands || !column_.decimals || factors_.empty(); }

  InOrder survey(const Column& texts) override {
    AmountEvidence evidence;
    for (const auto text : arrow::StringArray(texts->data())) {
      if (const auto readings = text ? read(*text) : std::nullopt) weigh(*readings, *text, evidence);
    }
    return [this, evidence] { evidence_.add(evidence); };
  }

  Type settle() override {
    if (!is_money_) check_units();
    int scale = std::max(evidence_.scale, is_money_ ? 2 : 0);
    for (size_t mark = 0; mark < kMarks.size(); ++mark) {
      open_reading_[mark] = column_.thousands || is_decimal(mark) ? mark : 1 - mark;
      scale = std::max(scale, evidence_.marks[mark].open_scale[open_reading_[mark]]);
    }
    scale_ = column_.decimals.value_or(scale);
    const Type decimal = decimal_type(std::max(evidence_.whole_digits, 1), scale_);
    const int precision = dynamic_cast<const arrow::DecimalType&>(*decimal).precision();
    limit_ = power_of_ten(precision);
    return type_ = !is_money_ && scale_ == 0 && precision <= kMostDecimals ? arrow::int64() : decimal;
  }

  Names findings() const override {
    const bool points = evidence_.marks[0].open.count > 0;
    const bool commas = evidence_.marks[1].open.count > 0;
    if (column_.thousands || (!points && !commas)) return {};
    if (points && commas && open_reading_[0] != open_reading_[1]) return {};
    return {thousands_setting(1 - open_reading_[points ? 0 : 1])};
  }

  Names warnings() const override {
    const auto units = commonest_units();
    if (units.size() < 2) return {};
    return {
        fmt::format("has several currencies, as in '{}' and '{}', and none is converted. 'currency' picks one, or "
                    "gives their rates",
                    excerpt(units[0].example), excerpt(units[1].example))};
  }

  Column convert(const Column& texts) const override {
    return type_->id() == arrow::Type::INT64 ? convert_to<int64_t>(texts) : convert_to<__int128_t>(texts);
  }

 private:
  static std::string thousands_setting(size_t mark) { return fmt::format(R"(thousands = "{}")", kMarks[mark]); }

  std::optional<Readings> read(std::string_view text) const {
    const std::optional<Amount> amount = split_amount(text);
    if (!amount) return std::nullopt;
    const Numeral* factor = nullptr;
    if (!amount->unit.empty() && !factors_.empty()) {
      const auto found = factors_.find(unit_key(amount->unit));
      if (found == factors_.end()) return std::nullopt;
      factor = &found->second;
    } else if (is_money_ && !amount->unit.empty() && !is_currency(amount->unit)) {
      return std::nullopt;
    }

    Readings readings{.amount = *amount};
    for (size_t mark = 0; mark < kMarks.size(); ++mark) {
      if (column_.thousands == kMarks[mark]) continue;
      auto numeral = read_numeral(amount->numeral, static_cast<DecimalMark>(mark));
      if (!numeral) continue;
      if (factor != nullptr) {
        if (__builtin_mul_overflow(numeral->digits, factor->digits, &numeral->digits)) continue;
        numeral->scale += factor->scale;
        numeral->whole_digits += factor->whole_digits;
      }
      if (numeral->scale <= kMostDecimals && numeral->whole_digits <= kMostDigits - kMostDecimals) {
        readings.by_mark[mark] = numeral;
      }
    }
    return readings.by_mark[0] || readings.by_mark[1] ? std::optional(readings) : std::nullopt;
  }

  void weigh(const Readings& readings, std::string_view text, AmountEvidence& evidence) const {
    if (factors_.empty()) evidence.units[unit_key(readings.amount.unit)].add(text);
    for (const auto& numeral : readings.by_mark) {
      if (numeral) evidence.whole_digits = std::max(evidence.whole_digits, numeral->whole_digits);
    }
    if (const auto mark = readings.open_mark()) {
      MarkEvidence& own = evidence.marks[*mark];
      own.open.add(text);
      if (readings.amount.numeral.ends_with('0')) own.ending_in_zero.add(text);
      for (size_t i = 0; i < kMarks.size(); ++i)
        own.open_scale[i] = std::max(own.open_scale[i], readings.by_mark[i]->scale);
      return;
    }
    const size_t decimal = readings.by_mark[0] ? 0 : 1;
    evidence.scale = std::max(evidence.scale, readings.by_mark[decimal]->scale);
    const std::string_view numeral = readings.amount.numeral;
    if (numeral.find_first_of(kMarks) == std::string_view::npos) {
      evidence.has_whole_numbers = true;
      return;
    }
    evidence.marks[1 - decimal].as_thousands.add(text);
    if (const size_t mark = numeral.find(kMarks[decimal]); mark != std::string_view::npos) {
      evidence.marks[decimal].as_decimal.add(text);
      if (numeral.size() - mark > 3) evidence.marks[decimal].as_long_decimal.add(text);
    }
  }

  // Of the mark in such as 1.234.
  bool is_decimal(size_t mark) const {
    const MarkEvidence& own = evidence_.marks[mark];
    if (own.open.count == 0) return false;
    const std::string open = excerpt(own.open.example);
    if (own.as_decimal.count == 0) {
      // Money seldom has three decimals, and whoever writes 2 for 2.000 would write 9.5 for 9.500.
      const bool has_currency = is_money_ && (!factors_.empty() || !commonest_units().empty());
      if (own.as_thousands.count > 0 || (evidence_.has_whole_numbers && own.ending_in_zero.count > 0) || has_currency)
        return false;
      throw Ambiguity(fmt::format("Nothing shows whether the mark in '{}' parts thousands or decimals.", open),
                      thousands_setting(mark), thousands_setting(1 - mark));
    }
    // A stray 4,5 among thousands of such as 12,000 proves nothing.
    const bool usual =
        own.as_long_decimal.count * 100 >= own.open.count || (!is_money_ && own.as_decimal.count * 4 >= own.open.count);
    if (usual && own.as_thousands.count == 0) return true;
    throw Ambiguity(fmt::format("The mark in '{}' may part thousands, though in '{}' it parts decimals.", open,
                                excerpt(own.as_decimal.example)),
                    thousands_setting(mark), thousands_setting(1 - mark));
  }

  std::vector<Sighting> commonest_units() const {
    std::vector<Sighting> units;
    for (const auto& [unit, sighting] : evidence_.units) {
      if (!unit.empty()) units.push_back(sighting);
    }
    std::ranges::stable_sort(units, std::greater(), &Sighting::count);
    return units;
  }

  void check_units() const {
    const auto units = commonest_units();
    const auto unit = [&](size_t i) { return excerpt(split_amount(units[i].example)->unit); };
    if (units.size() > 1) {
      throw Ambiguity(
          fmt::format("'{}' and '{}' have different units.", excerpt(units[0].example), excerpt(units[1].example)),
          fmt::format(R"(unit = "{}")", unit(0)),
          fmt::format(R"(unit = {{ "{}" = 1, "{}" = FACTOR }})", unit(0), unit(1)));
    }
    if (evidence_.units.contains("") && evidence_.units.contains("k")) {
      throw Ambiguity(fmt::format("The end of '{}' may mean thousands.", excerpt(units[0].example)),
                      "unit = { k = 1000 }", R"(unit = "k")");
    }
  }

  std::optional<__int128_t> scaled_value(std::string_view text) const {
    const auto readings = read(text);
    if (!readings) return std::nullopt;
    const auto open = readings->open_mark();
    const auto value = readings->by_mark[open ? open_reading_[*open] : readings->by_mark[0] ? 0 : 1]->scaled(scale_);
    if (!value || *value >= limit_) return std::nullopt;
    return readings->amount.negative ? -*value : *value;
  }

  template <typename T>
  Column convert_to(const Column& texts) const {
    NumberBuilder<T> numbers(type_, texts->length());
    for (const auto text : arrow::StringArray(texts->data())) {
      const auto value = text ? scaled_value(*text) : std::nullopt;
      value ? numbers.add(static_cast<T>(*value)) : numbers.add_null();
    }
    return numbers.finish();
  }

  ColumnRecipe column_;
  bool is_money_;
  // By unit_key().
  std::map<std::string, Numeral> factors_;
  AmountEvidence evidence_;

  // By the mark of such as 1.234: the DecimalMark with which to read it.
  std::array<size_t, 2> open_reading_{};
  int scale_ = 0;
  __int128_t limit_ = 0;
  Type type_;
};

}  // namespace

std::unique_ptr<Conversion> amount_conversion(const ColumnRecipe& column) {
  return std::make_unique<AmountConversion>(column);
}

}  // namespace footfall
