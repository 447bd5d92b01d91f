#include "formats/typing/precedents.h"

#include <algorithm>
#include <array>
#include <span>

#include "base/text.h"

namespace footfall {
namespace {

constexpr std::string_view kMarkOption = "decimal-mark";
constexpr std::string_view kOrderOption = "date-order";
// In the order of DecimalMark.
constexpr std::array<std::string_view, 2> kMarkNames{"point", "comma"};

std::string entry_name(std::string_view option, std::string_view column) {
  return fmt::format("{} of {}", option, lower_case(column));
}

}  // namespace

std::string_view option_behind_precedent(std::string_view name) {
  for (const std::string_view option : {kMarkOption, kOrderOption}) {
    if (name.starts_with(entry_name(option, ""))) return option;
  }
  return {};
}

void record_precedents(const ColumnPlan& column, FormatOptions& options) {
  const auto record = [&](std::string_view option, std::string_view value) {
    std::string& kept = options.try_emplace(entry_name(option, column.terms.name), value).first->second;
    if (kept != value) kept = "mixed";
  };
  if (column.mark && !column.terms.is_time) record(kMarkOption, kMarkNames[static_cast<size_t>(*column.mark)]);
  if (column.order) record(kOrderOption, kOrderNames[static_cast<size_t>(*column.order)]);
}

void follow_precedents(const FormatOptions& options, ColumnTerms& column) {
  const auto follow = [&]<typename T>(std::string_view option, std::span<const std::string_view> names,
                                      std::optional<T>& choice) {
    const auto entry = options.find(entry_name(option, column.name));
    if (entry == options.end()) return;
    const auto name = std::ranges::find(names, entry->second);
    if (name != names.end()) choice = static_cast<T>(name - names.begin());
  };
  follow(kMarkOption, kMarkNames, column.mark);
  follow(kOrderOption, kOrderNames, column.order);
}

}  // namespace footfall
