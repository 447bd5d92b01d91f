#include "recipe/advice.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_primitive.h>
#include <arrow/record_batch.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "recipe/amounts.h"
#include "recipe/conversion.h"
#include "recipe/text_rules.h"
#include "rows/builders.h"

namespace footfall {
namespace {

std::string toml_text(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    const bool is_control = static_cast<unsigned char>(c) < ' ' || c == '\x7f';
    quoted += is_control ? fmt::format("\\u{:04x}", int{c}) : std::string(1, c);
  }
  return quoted + '"';
}

std::string toml_key(std::string_view name) {
  const auto is_bare = [](char c) { return c == '_' || is_digit(c) || (c >= 'a' && c <= 'z'); };
  return std::ranges::all_of(lower_case(name), is_bare) ? std::string(name) : toml_text(name);
}

class Adviser {
 public:
  Adviser(std::string name, const Batch& counts)
      : name_(std::move(name)), column_(counts->column(0)), counts_(counts->column(1)->data()) {
    const arrow::StringArray texts(column_->data());
    for (int64_t i = 0; i < texts.length(); ++i) note(without_spaces(texts.GetView(i)), counts_.Value(i));
  }

  std::optional<std::string> advise() const {
    if (auto line = attempt({has_clock_ ? R"(as = "time")" : R"(as = "date")"})) return line;
    const auto unit = std::ranges::max_element(units_, {}, [](const auto& entry) { return entry.second; });
    if (unit == units_.end()) {
      // Plain digits are as likely to be codes.
      const bool are_numbers = !has_leading_zeros_ && (has_marks_ || !null_words_.empty());
      return are_numbers ? attempt({R"(as = "number")"}) : std::nullopt;
    }
    if (is_currency(unit->first)) return attempt({R"(as = "money")"});
    if (unit->second * 3 < values_) return std::nullopt;
    return attempt({R"(as = "number")", "unit = " + toml_text(unit->first)});
  }

 private:
  void note(std::string_view text, int64_t count) {
    constexpr size_t kMostNullWords = 3;
    if (text.empty()) return;
    if (null_words_.size() < kMostNullWords && std::ranges::none_of(text, is_digit)) {
      null_words_.push_back(toml_text(text));
      return;
    }
    values_ += count;
    has_clock_ |= text.contains(':');
    const auto amount = split_amount(text);
    if (!amount) return;
    if (!amount->unit.empty()) units_[std::string(amount->unit)] += count;
    has_leading_zeros_ |= amount->numeral.size() > 1 && amount->numeral[0] == '0' && is_digit(amount->numeral[1]);
    has_marks_ |= amount->numeral.find_first_of(".,") != std::string_view::npos;
  }

  std::string line_with(Names settings) const {
    if (!null_words_.empty()) settings.push_back(fmt::format("null = [{}]", fmt::join(null_words_, ", ")));
    return fmt::format("{} = {{ from = {}, {} }}", toml_key(name_), toml_text(name_), fmt::join(settings, ", "));
  }

  // Tries the very line that it gives.
  std::optional<std::string> attempt(Names settings) const {
    const auto conversion = conversion_for(Recipe::parse(line_with(settings), name_).columns[0]);
    if (conversion->needs_survey()) conversion->survey(column_)();
    try {
      conversion->settle();
    } catch (const Ambiguity& ambiguity) {
      // A unit of the user's choosing would only make the rest unreadable.
      if (ambiguity.choices[0].starts_with("unit")) return std::nullopt;
      settings.push_back(ambiguity.choices[0]);
      return attempt(settings).transform([&](const auto& line) { return line + "  # or " + ambiguity.choices[1]; });
    }
    const Column converted = conversion->convert(column_);
    int64_t read = 0;
    for (int64_t i = 0; i < converted->length(); ++i) read += converted->IsValid(i) ? counts_.Value(i) : 0;
    if (read * 3 <= values_ * 2) return std::nullopt;
    settings.append_range(conversion->findings());
    return line_with(settings);
  }

  std::string name_;
  Column column_;
  arrow::Int64Array counts_;

  // As TOML.
  Names null_words_;
  // The rest.
  int64_t values_ = 0;
  std::map<std::string, int64_t> units_;
  bool has_clock_ = false;
  bool has_leading_zeros_ = false;
  bool has_marks_ = false;
};

}  // namespace

bool may_be_convertible(std::string_view text) {
  if (split_amount(text)) return true;
  const auto dates = conversion_for({.as = ColumnRecipe::As::kTime});
  TextBuilder alone(1, 0);
  alone.add(text);
  const Column column = alone.finish();
  dates->survey(column)();
  try {
    dates->settle();
  } catch (const Ambiguity&) {
    return true;
  }
  return dates->convert(column)->IsValid(0);
}

std::optional<std::string> recipe_line(const std::string& column, const Batch& counts) {
  return Adviser(column, counts).advise();
}

}  // namespace footfall
