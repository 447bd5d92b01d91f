#include "formats/typing/plan.h"

#include <arrow/type.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "base/text.h"
#include "formats/typing/precedents.h"

namespace footfall {
namespace {

std::optional<DecimalMark> usual_mark(const Survey& survey, const PlanTerms& terms) {
  if (const auto given = terms.options.find("decimal-mark"); given != terms.options.end()) {
    if (given->second == "point" || given->second == ".") return DecimalMark::kPoint;
    if (given->second == "comma" || given->second == ",") return DecimalMark::kComma;
    throw UsageError("--decimal-mark is point or comma, not '{}'.", excerpt(given->second));
  }
  std::set<DecimalMark> proven;
  for (size_t i = 0; i < survey.columns(); ++i) {
    const Evidence& evidence = survey.evidence(i);
    if (const auto mark = proven_mark(evidence); mark && !evidence.has(clue::kMayBeCode)) proven.insert(*mark);
  }
  if (proven.empty() && terms.implies_decimal_point) return DecimalMark::kPoint;
  // In a comma-separated file, "1,2" in one column may be a list, and is too little to make 1.234 a thousand.
  if (proven.size() != 1 || (terms.implies_decimal_point && *proven.begin() == DecimalMark::kComma))
    return std::nullopt;
  return *proven.begin();
}

std::set<std::string> text_columns(const PlanTerms& terms) {
  std::set<std::string> names{lower_case(terms.roles.id)};
  for (const std::string& name : terms.text_columns) names.insert(lower_case(name));
  if (const auto given = terms.options.find("text"); given != terms.options.end()) {
    for (const std::string_view name : split(given->second, ',')) names.insert(lower_case(trim(name)));
  }
  return names;
}

// Whether the column is nothing but the nulls of a field that is an object wherever it has a value.
bool is_null_object(const Survey& survey, size_t column) {
  if (survey.evidence(column).has_any(clue::kValue | clue::kNullWord | clue::kList)) return false;
  const std::string prefix = fmt::format("{}.", survey.name(column));
  for (size_t i = 0; i < survey.columns(); ++i) {
    if (survey.name(i).starts_with(prefix)) return true;
  }
  return false;
}

}  // namespace

Names column_names(const Names& keys, const Schema& stored) {
  Names names(keys.size());
  std::set<std::string> taken;
  const auto offer = [&](const auto& name_for) {
    for (size_t i = 0; i < keys.size(); ++i) {
      if (!names[i].empty()) continue;
      const std::string name = name_for(keys[i].empty() ? "unnamed" : keys[i]);
      if (!name.empty() && taken.insert(lower_case(name)).second) names[i] = name;
    }
  };
  const auto numbered = [](const std::string& key, int number) { return fmt::format("{}_{}", key, number); };
  if (stored) {
    offer([&](const std::string& key) { return stored->GetFieldIndex(key) >= 0 ? key : ""; });
    offer([&](const std::string& key) {
      for (int number = 2; find_column(*stored, key) && find_column(*stored, numbered(key, number)); ++number) {
        if (stored->GetFieldIndex(numbered(key, number)) >= 0) return numbered(key, number);
      }
      return std::string();
    });
  }
  offer([](const std::string& key) { return key; });
  offer([&](const std::string& key) {
    for (int number = 2;; ++number) {
      std::string name = numbered(key, number);
      if (!taken.contains(lower_case(name)) && !(stored && find_column(*stored, name))) return name;
    }
  });
  return names;
}

std::string renaming(std::string_view key, std::string_view name) {
  return fmt::format("The column '{}' is called '{}', as {}.", excerpt(key), excerpt(name),
                     key.empty() ? "it has no name" : "another has its name, in some letter case");
}

Plan::Plan(const Survey& survey, const PlanTerms& terms) : folding_(survey.folding()) {
  std::vector<size_t> order(survey.columns());
  std::ranges::iota(order, 0);
  const size_t shown =
      std::ranges::stable_partition(order, [&](size_t i) { return !is_null_object(survey, i); }).begin() -
      order.begin();
  Names keys;
  for (const size_t i : order) keys_.intern(keys.emplace_back(survey.name(i)));
  const Names names = column_names(keys, terms.stored);
  const std::set<std::string> texts = text_columns(terms);
  ColumnTerms usual{.implies_decimal_point = terms.implies_decimal_point, .mark = usual_mark(survey, terms)};
  if (const auto given = terms.options.find("date-order"); given != terms.options.end()) {
    usual.order = date_order_named(given->second);
  }

  arrow::FieldVector fields;
  for (size_t i = 0; i < names.size(); ++i) {
    const auto stored = terms.stored ? find_column(*terms.stored, names[i]) : std::nullopt;
    ColumnTerms column = usual;
    column.name = names[i];
    follow_precedents(terms.options, column);
    column.is_time = same_name(names[i], terms.roles.time);
    column.is_text = !column.is_time && (texts.contains(lower_case(names[i])) || texts.contains("*"));
    column.stored = stored ? terms.stored->field(*stored)->type() : nullptr;
    fields.push_back(
        arrow::field(names[i], columns_.emplace_back(plan_column(survey.evidence(order[i]), column)).type()));
  }
  fields.resize(shown);
  schema_ = arrow::schema(std::move(fields));
}

std::optional<size_t> Plan::find(std::string_view key) const {
  const uint32_t number = keys_.texts().find(key, hash_text(key));
  return number == InternedTexts::kAbsent ? std::nullopt : std::optional<size_t>(number);
}

void Plan::check(const arrow::Schema& wanted) const {
  for (const ColumnPlan& column : columns_) {
    if (!column.fault.empty() && find_column(wanted, column.terms.name)) throw Misfit("{}", column.fault);
  }
}

Names Plan::remarks(const arrow::Schema& wanted) const {
  Names remarks = folding_.remarks;
  for (size_t i = 0; i < columns_.size(); ++i) {
    const ColumnPlan& column = columns_[i];
    if (!find_column(wanted, column.terms.name)) continue;
    if (keys_[i] != column.terms.name) remarks.push_back(renaming(keys_[i], column.terms.name));
    if (!column.remark.empty()) remarks.push_back(column.remark);
  }
  return remarks;
}

}  // namespace footfall
