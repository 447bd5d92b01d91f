#include "recipe/column_maker.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_nested.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>

#include <algorithm>

#include "base/text.h"
#include "recipe/text_rules.h"
#include "rows/builders.h"

namespace footfall {
namespace {

using enum ColumnTally::Rule;

std::string text_at(const Column& column, int64_t row) {
  return excerpt(arrow::StringArray(cast(column->Slice(row, 1), arrow::utf8())->data()).GetView(0));
}

void count_new_nulls(const Column& before, const Column& after, ColumnTally::Rule rule, ColumnTally& tally) {
  tally.counts[rule] = after->null_count() - before->null_count();
  for (int64_t row = 0; tally.counts[rule] > 0 && tally.examples[rule].empty(); ++row) {
    if (before->IsValid(row) && after->IsNull(row)) tally.examples[rule] = fmt::format("'{}'", text_at(before, row));
  }
}

void count_conversions(const Column& before, const Column& after, ColumnTally& tally) {
  count_new_nulls(before, after, kUnreadable, tally);
  tally.counts[kConverted] = after->length() - after->null_count();
  const arrow::StringArray texts(before->data());
  // One with a mark in it shows how the marks were taken.
  std::optional<int64_t> shown;
  for (int64_t row = 0; row < after->length(); ++row) {
    if (after->IsNull(row)) continue;
    const bool has_mark = texts.GetView(row).find_first_of(".,/-") != std::string_view::npos;
    if (!shown || has_mark) shown = row;
    if (has_mark) break;
  }
  if (shown) tally.examples[kConverted] = fmt::format("'{}' to {}", text_at(before, *shown), text_at(after, *shown));
}

// Text that becomes empty is null.
Column rewrite(const Column& texts, ColumnTally::Rule rule, ColumnTally& tally,
               const std::function<std::string(std::string_view)>& change) {
  TextBuilder changed(texts->length(), 0);
  for (const auto text : arrow::StringArray(texts->data())) {
    const std::string result = text ? change(*text) : "";
    !text || (result.empty() && rule == kTrimmed) ? changed.add_null() : changed.add(result);
    if (text && result != *text && tally.counts[rule]++ == 0) {
      tally.examples[rule] = fmt::format("'{}' to '{}'", excerpt(*text), excerpt(result));
    }
  }
  return changed.finish();
}

bool is_list(const Type& type) { return type->id() == arrow::Type::LIST; }

}  // namespace

void ColumnTally::add(const ColumnTally& later) {
  for (size_t rule = 0; rule < kRules; ++rule) {
    if (counts[rule] == 0) examples[rule] = later.examples[rule];
    counts[rule] += later.counts[rule];
  }
}

ColumnMaker::ColumnMaker(ColumnRecipe recipe, std::unique_ptr<RowExpression> expression, std::string field, Type given)
    : recipe_(std::move(recipe)),
      expression_(std::move(expression)),
      field_(std::move(field)),
      type_(std::move(given)) {
  // A number that is typed already has a decimal point, whatever the recipe says of text.
  if (arrow::is_numeric(type_->id()) || arrow::is_decimal(type_->id())) recipe_.thousands = ',';
  conversion_ = conversion_for(recipe_);
  for (std::string& word : recipe_.null_words) word = std::string(without_spaces(word));

  const Type item = is_list(type_) && !conversion_ ? type_->field(0)->type() : type_;
  if (arrow::is_nested(item->id()) && (recipe_.needs_spelling() || !recipe_.null_words.empty())) {
    throw UsageError("'{}' is {}, which only 'sql' can convert.", excerpt(recipe_.name), type_name(*type_));
  }
  if (recipe_.needs_spelling()) type_ = is_list(type_) ? arrow::list(arrow::utf8()) : arrow::utf8();
}

InOrder ColumnMaker::survey(const Batch& batch) const {
  ColumnTally unused;
  return conversion_->survey(tidy(input(batch), unused));
}

Type ColumnMaker::settle(const Binder& bind) {
  if (conversion_) type_ = conversion_->settle();
  if ((recipe_.min.empty() && recipe_.max.empty()) || type_->id() == arrow::Type::NA) return type_;
  if (type_->id() == arrow::Type::STRING || arrow::is_nested(type_->id())) {
    throw UsageError(
        R"('min' and 'max' are for numbers and dates, and '{}' is {}. Convert it, with as = "number" or the like.)",
        excerpt(recipe_.name), type_name(*type_));
  }
  const auto or_itself = [](const std::string& bound) { return bound.empty() ? "value" : bound; };
  within_range_ = bind(
      arrow::schema({{"value", type_}}),
      fmt::format("CASE WHEN value BETWEEN {} AND {} THEN value END", or_itself(recipe_.min), or_itself(recipe_.max)));
  return type_;
}

Column ColumnMaker::input(const Batch& batch) const {
  if (expression_) return expression_->values(batch);
  const Column field = batch->GetColumnByName(field_);
  return field ? field : null_column(arrow::null(), batch->num_rows());
}

Column ColumnMaker::tidy(const Column& given, ColumnTally& tally) const {
  if (!recipe_.needs_spelling() && recipe_.null_words.empty()) return given;
  if (is_list(given->type())) {
    const arrow::ListArray lists(given->data());
    const Column items = tidy(lists.values(), tally);
    return std::make_shared<arrow::ListArray>(arrow::list(items->type()), lists.length(), lists.value_offsets(), items,
                                              lists.null_bitmap(), lists.null_count(), lists.offset());
  }
  Column column = recipe_.needs_spelling() ? cast(given, arrow::utf8()) : given;
  if (recipe_.trim) column = rewrite(column, kTrimmed, tally, tidied);
  if (recipe_.lookalikes) column = rewrite(column, kLookalikes, tally, without_lookalikes);
  if (conversion_ || !recipe_.null_words.empty()) column = without_null_words(column, tally);
  if (recipe_.letter_case == ColumnRecipe::Case::kGiven) return column;
  return rewrite(column, kCase, tally, [this](std::string_view text) { return in_case(text, recipe_.letter_case); });
}

// To a conversion, blank text is such a word too.
Column ColumnMaker::without_null_words(const Column& given, ColumnTally& tally) const {
  const arrow::StringArray texts(cast(given, arrow::utf8())->data());
  // A number is the same however many zeros follow its point.
  const auto plain = [is_number = given->type_id() != arrow::Type::STRING](std::string_view text) {
    if (!is_number || !text.contains('.') || text.contains('e')) return text;
    text = text.substr(0, text.find_last_not_of('0') + 1);
    return text.substr(0, text.size() - (text.ends_with('.') ? 1 : 0));
  };
  NumberBuilder<int64_t> kept(arrow::int64(), texts.length());
  for (int64_t row = 0; row < texts.length(); ++row) {
    const std::string_view text = plain(without_spaces(texts.GetView(row)));
    const auto matches = [&](const std::string& word) { return same_name(plain(word), text); };
    const bool means_null = (conversion_ && text.empty()) || std::ranges::any_of(recipe_.null_words, matches);
    means_null&& texts.IsValid(row) ? kept.add_null() : kept.add(row);
  }
  const Column positions = kept.finish();
  if (positions->null_count() == 0) return given;
  Column column = take(given, positions);
  count_new_nulls(given, column, kNullWords, tally);
  return column;
}

Column ColumnMaker::make(const Batch& batch, ColumnTally& tally) const {
  Column column = tidy(input(batch), tally);
  if (conversion_) {
    const Column texts = std::exchange(column, conversion_->convert(column));
    count_conversions(texts, column, tally);
  }
  if (within_range_) {
    const Batch alone = arrow::RecordBatch::Make(arrow::schema({{"value", type_}}), column->length(), {column});
    column = cast(within_range_->values(alone), type_);
    count_new_nulls(alone->column(0), column, kOutOfRange, tally);
  }
  return cast(column, type_);
}

Names ColumnMaker::report(const ColumnTally& tally) const {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, kRules> kPhrases{
      {{"trimmed", ""},
       {"changed look-alike letters in", ""},
       {"changed the case of", ""},
       {"nulled", " meaning null"},
       {"converted", ""},
       {"could not read", ", now null"},
       {"nulled", " out of range"}}};
  Names lines;
  for (size_t rule = 0; rule < kRules; ++rule) {
    if (tally.counts[rule] == 0) continue;
    lines.push_back(fmt::format("{} {}{}, such as {}", kPhrases[rule].first, count_of(tally.counts[rule], "value"),
                                kPhrases[rule].second, tally.examples[rule]));
    if (rule != kConverted) continue;
    for (const std::string& finding : conversion_->findings()) lines.back() += ", taking " + finding;
    lines.append_range(conversion_->warnings());
  }
  return lines;
}

}  // namespace footfall
