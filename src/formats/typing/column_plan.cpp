#include "formats/typing/column_plan.h"

#include <arrow/type.h>
#include <arrow/type_traits.h>

#include <algorithm>

#include "base/text.h"
#include "rows/widen.h"

namespace footfall {
namespace {

using namespace clue;

class Planner {
 public:
  Planner(const Evidence& evidence, const ColumnTerms& terms)
      : evidence_(evidence), terms_(terms), plan_{.terms = terms}, name_(excerpt(terms.name)), stored_(terms.stored) {
    plan_.is_list = evidence.has(kList);
    if (stored_ && stored_->id() == arrow::Type::LIST) {
      plan_.is_list = true;
      stored_ = stored_->field(0)->type();
    }
    if (stored_ && stored_->id() == arrow::Type::NA) plan_.terms.stored = stored_ = nullptr;
  }

  ColumnPlan plan() {
    if (terms_.is_text || (stored_ && stored_->id() == arrow::Type::STRING)) {
      plan_.value_type = arrow::utf8();
    } else if (terms_.is_time) {
      plan_time_role();
    } else if (!evidence_.has(kValue) && (stored_ || !evidence_.has(kNullWord))) {
      plan_.value_type = arrow::null();
    } else {
      plan_by_values();
    }
    return plan_;
  }

 private:
  void plan_by_values() {
    Type type = evidence_.has(kValue) ? narrowest_type() : nullptr;
    if (type && stored_ && !common_type(stored_, type)) type = nullptr;
    plan_.value_type = type ? type : arrow::utf8();
    if (type && plan_.remark.empty() && evidence_.has(kNullWord | kUnquoted) &&
        !trim(evidence_.witness(kNullWord).value).empty()) {
      plan_.remark = fmt::format("In the column '{}', {} is null.", name_, evidence_.witness(kNullWord).describe());
    }
    if (type && evidence_.has(kNumber)) remark_on_numbers();
    if (type) return;

    constexpr uint64_t kLooksTyped = 5;
    if (stored_) {
      plan_.value_type = stored_;
      plan_.fault = fmt::format(
          "The column '{}' is {} in the table, and no type holds both that and {} exactly. Correct the value, or load "
          "all the files together with --replace.",
          name_, type_name(*stored_), misfit().describe());
    } else if (evidence_.typed_values() >= kLooksTyped && evidence_.has(kUnquoted)) {
      plan_.remark = fmt::format("The column '{}' is text, because of {}.", name_, misfit().describe());
    }
    if (!evidence_.is_text()) plan_.open_case = evidence_;
  }

  // Versions and lists can't be told from amounts.
  void remark_on_numbers() {
    const auto doubt = [&](std::string_view reading, Clues clues, std::string_view others) {
      plan_.remark +=
          fmt::format("{0}The column '{1}' is read as numbers, so {2} in {3}. If they are {4}, give --text '{1}'.",
                      plan_.remark.empty() ? "" : " ", name_, reading, evidence_.witness(clues).describe(), others);
    };
    const auto mark = static_cast<size_t>(plan_.mark.value_or(DecimalMark::kPoint));
    const DigitCounts& digits = evidence_.digits()[mark];
    if (terms_.implies_decimal_point && plan_.mark == DecimalMark::kComma && terms_.mark != plan_.mark) {
      doubt("the comma is a decimal mark", kNotNumberWith[0], "lists");
    } else if (digits.padded_scale > std::max(digits.least_scale, 0)) {
      doubt("the last zero counts for nothing", kTrailingZeroWith[mark], "versions or codes");
    }
  }

  // The value that most likely keeps the column from being typed.
  const Witness& misfit() const {
    if (!stored_ && evidence_.is_text()) return evidence_.witness(kNotBoolean | kNotNumber | kNotTime);
    const bool as_time = stored_ ? arrow::is_temporal(stored_->id()) : evidence_.has(kNotNumber);
    const auto suspects = as_time ? std::vector{kNotTime, kNumber, kTruncated, kQuotedText}
                                  : std::vector{kNotNumber, kInfinite, kExponent, kNotDouble, kMayBeCode};
    if (stored_ && arrow::is_floating(stored_->id()) && !evidence_.has(kNotNumber))
      return evidence_.witness(kNotDouble | kMayBeCode);
    if (stored_ && stored_->id() == arrow::Type::BOOL) return evidence_.witness(kNotBoolean);
    const auto found = std::ranges::find_if(suspects, [&](Clues clues) { return evidence_.has(clues); });
    return evidence_.witness(found != suspects.end() ? *found : kValue);
  }

  // Null for text.
  Type narrowest_type() {
    const bool may_convert = stored_ || evidence_.has(kUnquoted);
    if (!evidence_.has(kNotBoolean)) return may_convert ? arrow::boolean() : nullptr;
    if (!evidence_.has(kNotNumber)) return may_convert && (stored_ || evidence_.has(kNumber)) ? number_type() : nullptr;
    if (evidence_.has(kNotTime) || evidence_.has_any(kNumber | kTruncated | kQuotedText)) return nullptr;
    choose_order();
    return evidence_.has(kClock) ? time_type() : arrow::date32();
  }

  Type number_type() {
    choose_mark();
    DigitCounts digits = evidence_.digits()[static_cast<size_t>(plan_.mark.value_or(DecimalMark::kPoint))];
    plan_.is_quantity = digits.scale > 0 || evidence_.has(kNegative);
    if (evidence_.has(kMayBeCode) && !plan_.is_quantity) return nullptr;
    const bool fits_double = !evidence_.has(kNotDouble) && (!stored_ || common_type(stored_, arrow::float64()));
    if (evidence_.has(kInfinite) || (stored_ && arrow::is_floating(stored_->id()))) {
      return fits_double ? arrow::float64() : nullptr;
    }
    if (digits.scale == 0 && !evidence_.has(kNotInt64) && !(stored_ && arrow::is_decimal(stored_->id()))) {
      return arrow::int64();
    }
    // Money and measures have few decimals. More are what a program printed of a double.
    constexpr int kMostMeantDecimals = 9;
    const bool is_huge = evidence_.has(kExponent | kNotInt64);
    if (fits_double && (digits.scale > kMostMeantDecimals || is_huge)) return arrow::float64();
    return decimal_type(digits.whole, digits.scale);
  }

  void choose_mark() {
    plan_.mark = proven_mark(evidence_);
    if (plan_.mark || !evidence_.has(kMarkMatters)) return;
    plan_.mark = terms_.mark;
    if (plan_.mark) return;
    plan_.fault = fmt::format(
        "The column '{}' has numbers such as {}, and nothing shows whether that mark parts thousands or decimals. Give "
        "--decimal-mark point or --decimal-mark comma.",
        name_, evidence_.witness(kMarkMatters).describe());
  }

  void choose_order() {
    std::vector<DateOrder> possible;
    for (size_t order = 0; order < kNotTimeWith.size(); ++order) {
      if (!evidence_.has(kNotTimeWith[order])) possible.push_back(static_cast<DateOrder>(order));
    }
    if (terms_.order && std::ranges::contains(possible, *terms_.order)) {
      plan_.order = terms_.order;
    } else if (possible.size() == 1) {
      plan_.order = possible[0];
      if (terms_.order) {
        plan_.remark =
            fmt::format("The dates of '{}' are read as {}, not {}, as {} shows.", name_,
                        kOrderNames[static_cast<size_t>(possible[0])], kOrderNames[static_cast<size_t>(*terms_.order)],
                        evidence_.witness(kNotTimeWith[static_cast<size_t>(*terms_.order)]).describe());
      }
    } else if (evidence_.has(kOrderMatters)) {
      std::string choices;
      for (const DateOrder order : possible) {
        choices +=
            fmt::format("{}--date-order {}", choices.empty() ? "" : " or ", kOrderNames[static_cast<size_t>(order)]);
      }
      plan_.fault = fmt::format(
          "The column '{0}' has dates such as {1}, and none shows which part is the day. Give {2}; or --text '{0}' "
          "if they are not dates.",
          name_, evidence_.witness(kOrderMatters).describe(), choices);
    }
  }

  void plan_time_role() {
    plan_.value_type = time_type();
    if (evidence_.has(kNotTime)) {
      plan_.fault = fmt::format(
          "The time column '{}' holds {}, which is not a date, a time or an epoch number like its other values.", name_,
          evidence_.witness(kNotTime).describe());
      return;
    }
    choose_order();
    plan_.mark = proven_mark(evidence_).value_or(DecimalMark::kPoint);
    plan_.compact = !evidence_.has(kNotCompact);
    constexpr int kDigitsOfSpreadsheetDay = 5;
    if (evidence_.digits()[0].whole == kDigitsOfSpreadsheetDay) {
      plan_.remark = fmt::format(
          "The numbers of '{}' are read as epoch seconds, early in 1970. If they count a spreadsheet's days, save them "
          "as dates.",
          name_);
    } else if (evidence_.has(kTruncated)) {
      plan_.remark = fmt::format("Times are kept to the microsecond, so {} loses its last digits.",
                                 evidence_.witness(kTruncated).describe());
    }
  }

  const Evidence& evidence_;
  const ColumnTerms& terms_;
  ColumnPlan plan_;
  std::string name_;
  // Of the values. Null if the table has none.
  Type stored_;
};

}  // namespace

Type ColumnPlan::type() const { return is_list ? arrow::list(value_type) : value_type; }

ColumnPlan plan_column(const Evidence& evidence, const ColumnTerms& terms) { return Planner(evidence, terms).plan(); }

std::optional<DecimalMark> proven_mark(const Evidence& evidence) {
  if (evidence.has(kNotNumber) || !evidence.has_any(kNotNumber)) return std::nullopt;
  return evidence.has(kNotNumberWith[0]) ? DecimalMark::kComma : DecimalMark::kPoint;
}

}  // namespace footfall
