#include "recipe/recipe.h"

#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "recipe/conversion.h"

namespace footfall {
namespace {

using As = ColumnRecipe::As;

class Parser {
 public:
  explicit Parser(const std::string& name) : name_(excerpt(name, 1000)) {}

  Recipe parse(std::string_view text) {
    try {
      for (const auto& [key, node] : in_file_order(toml::parse(text))) read_top(key, *node);
    } catch (const toml::parse_error& error) {
      throw UsageError("{}, line {}: This is not TOML. {}.", name_, error.source().begin.line,
                       excerpt(error.description(), 1000));
    }
    if (recipe_.columns.empty()) recipe_.keep_rest = true;
    return std::move(recipe_);
  }

 private:
  using Entries = std::vector<std::pair<std::string, const toml::node*>>;

  static Entries in_file_order(const toml::table& table) {
    Entries entries;
    for (const auto& [key, node] : table) entries.emplace_back(key.str(), &node);
    std::ranges::sort(entries,
                      [](const auto& a, const auto& b) { return a.second->source().begin < b.second->source().begin; });
    return entries;
  }

  std::string place(const toml::node& node) const {
    return fmt::format("{}, line {}", name_, node.source().begin.line);
  }

  [[noreturn]] void fail(const toml::node& node, std::string_view problem) const {
    throw UsageError("{}: {}", place(node), problem);
  }

  void check_key(const std::string& key, const toml::node& node, const Names& known) const {
    if (std::ranges::contains(known, key)) return;
    fail(node, fmt::format("There is no key '{}' here. {}", excerpt(key), suggest(key, known)));
  }

  std::string text(std::string_view key, const toml::node& node) const {
    if (node.value_or(std::string_view()).empty()) fail(node, fmt::format("'{}' takes some text, in quotes.", key));
    return *node.value<std::string>();
  }

  bool flag(std::string_view key, const toml::node& node) const {
    if (!node.is_boolean()) fail(node, fmt::format("'{}' is true or false.", key));
    return node.value_or(false);
  }

  size_t choice(std::string_view key, const toml::node& node, const Names& choices) const {
    const auto found = std::ranges::find(choices, node.value_or(std::string_view()));
    if (found == choices.end()) fail(node, fmt::format(R"('{}' is one of "{}".)", key, fmt::join(choices, R"(", ")")));
    return found - choices.begin();
  }

  // Empty if it is not a finite number.
  static std::string spelling_of_number(const toml::node& node) {
    if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
    const auto* real = node.as_floating_point();
    return real != nullptr && std::isfinite(real->get()) ? fmt::to_string(real->get()) : "";
  }

  // One word or number, or a list of them.
  Names words(std::string_view key, const toml::node& node) const {
    if (const auto* list = node.as_array()) {
      Names all;
      for (const toml::node& item : *list) all.append_range(words(key, item));
      return all;
    }
    if (!node.is_string() && !node.is_number()) fail(node, fmt::format("'{}' takes a word or a list of words.", key));
    return {node.value_or(spelling_of_number(node))};
  }

  std::vector<Unit> units(std::string_view key, const toml::node& node) const {
    std::vector<Unit> all;
    if (!node.is_table()) {
      for (std::string& name : words(key, node)) all.push_back({.name = std::move(name)});
      return all;
    }
    for (const auto& [name, worth] : in_file_order(*node.as_table())) {
      const auto factor = read_numeral(spelling_of_number(*worth), DecimalMark::kPoint);
      if (!factor || factor->digits <= 0) fail(*worth, fmt::format("'{}' takes a factor above zero.", excerpt(name)));
      all.push_back({.name = name, .factor = *factor});
    }
    return all;
  }

  std::string bound(std::string_view key, const toml::node& node) const {
    if (std::string number = spelling_of_number(node); !number.empty()) return number;
    std::string moment = node.value_or(std::string());
    if (const auto date = node.value<toml::date>())
      moment = fmt::format("{:04}-{}-{}", date->year, date->month, date->day);
    const auto read = read_moment(moment, DateOrder::kYearFirst);
    if (!read || read->needs_order) {
      fail(node, fmt::format(R"('{}' takes a number without quotes, or a time such as "2024-03-05T10:00:00Z".)", key));
    }
    return fmt::format("TIMESTAMPTZ '{}'", format_time(read->time));
  }

  void read_top(const std::string& key, const toml::node& node) {
    const toml::table* table = node.as_table();
    if (key == "columns" && table != nullptr) {
      for (const auto& [name, column] : in_file_order(*table)) read_column(name, *column);
      return;
    }
    // A column's line means the same above the [columns] heading.
    if (table != nullptr && (table->contains("from") || table->contains("sql"))) {
      read_column(key, node);
      return;
    }
    check_key(key, node, {"id", "time", "key", "keep_rest", "columns", "drop"});
    if (key == "keep_rest") {
      recipe_.keep_rest = flag(key, node);
    } else if (key == "columns") {
      fail(node, "The columns go under a heading [columns], one a line.");
    } else if (key != "drop") {
      recipe_.roles.push_back({.role = key, .column = text(key, node), .place = place(node)});
    } else if (node.is_array_of_tables()) {
      for (const toml::node& rule : *node.as_array()) read_drop(*rule.as_table());
    } else {
      fail(node, "Each rule that drops rows goes under a heading [[drop]].");
    }
  }

  void read_drop(const toml::table& rule) {
    for (const auto& [key, node] : in_file_order(rule)) check_key(key, *node, {"where", "reason"});
    if (rule.size() < 2) fail(rule, "A rule that drops rows needs 'where', a SQL condition, and its 'reason'.");
    recipe_.drops.push_back({.place = place(rule.at("where")),
                             .condition = text("where", rule.at("where")),
                             .reason = text("reason", rule.at("reason"))});
  }

  void read_column(const std::string& name, const toml::node& node) {
    if (name.empty() ||
        std::ranges::any_of(recipe_.columns, [&](auto& other) { return same_name(other.name, name); })) {
      fail(node, "Each column needs a name of its own, in any letter case.");
    }
    ColumnRecipe& column = recipe_.columns.emplace_back(ColumnRecipe{.name = name, .place = place(node)});
    const toml::table* table = node.as_table();
    if (table == nullptr) {
      if (!node.is_string()) {
        fail(node, fmt::format("Under [columns], '{}' takes a field's name in quotes, or {{ from = ... }}. The "
                               "recipe's own keys go above that heading.",
                               excerpt(name)));
      }
      column.from = text(name, node);
      return;
    }
    if (const toml::node* as = table->get("as")) {
      column.as = static_cast<As>(1 + choice("as", *as, {"text", "money", "number", "date", "time"}));
    }
    for (const auto& [key, setting] : in_file_order(*table)) read_setting(key, *setting, column);
    if (!column.from.empty() && !column.sql.empty()) fail(node, "A column has 'from' or 'sql', not both.");
    if (column.from.empty() && column.sql.empty()) column.from = name;
  }

  void read_setting(const std::string& key, const toml::node& node, ColumnRecipe& column) const {
    check_key(key, node,
              {"from", "sql", "as", "trim", "lookalikes", "case", "null", "min", "max", "thousands", "decimals",
               "currency", "unit", "order", "format"});
    const auto is_for = [&](std::string_view wanted, bool fits, std::string_view kinds) {
      if (key == wanted && !fits) fail(node, fmt::format("'{}' goes with as = {}.", key, kinds));
      return key == wanted;
    };
    const bool amount = column.as == As::kMoney || column.as == As::kNumber;
    const bool moment = column.as == As::kDate || column.as == As::kTime;
    if (key == "from") column.from = text(key, node);
    if (key == "sql") column.sql = text(key, node);
    if (key == "trim") column.trim = flag(key, node);
    if (key == "lookalikes") column.lookalikes = flag(key, node);
    if (key == "case")
      column.letter_case = static_cast<ColumnRecipe::Case>(1 + choice(key, node, {"lower", "upper", "title"}));
    if (key == "null") column.null_words = words(key, node);
    if (key == "min") column.min = bound(key, node);
    if (key == "max") column.max = bound(key, node);
    if (is_for("currency", column.as == As::kMoney, R"("money")") ||
        is_for("unit", column.as == As::kNumber, R"("number")")) {
      column.units = units(key, node);
    }
    if (is_for("thousands", amount, R"("money" or "number")")) {
      column.thousands = ".,' "[choice(key, node, {".", ",", "'", " "})];
    }
    if (is_for("decimals", amount, R"("money" or "number")")) {
      column.decimals = node.value_or(-1);
      if (column.decimals < 0 || column.decimals > kMostDecimals) {
        fail(node, fmt::format("'decimals' is a count from 0 to {}.", kMostDecimals));
      }
    }
    if (is_for("order", moment, R"("date" or "time")")) {
      column.order = static_cast<DateOrder>(choice(key, node, {"dmy", "mdy", "ymd"}));
    }
    if (is_for("format", moment, R"("date" or "time")")) column.format = text(key, node);
  }

  std::string name_;
  Recipe recipe_;
};

}  // namespace

Recipe Recipe::parse(std::string_view text, const std::string& name) { return Parser(name).parse(text); }

Names Recipe::spelled_fields() const {
  Names fields;
  for (const ColumnRecipe& column : columns) {
    if (column.needs_spelling() && !column.from.empty()) fields.push_back(column.from);
  }
  return fields;
}

std::string Recipe::field_behind(const std::string& column) const {
  const auto own = std::ranges::find_if(columns, [&](const auto& known) { return same_name(known.name, column); });
  if (own == columns.end()) return column;
  return own->needs_spelling() ? "" : own->from;
}

}  // namespace footfall
