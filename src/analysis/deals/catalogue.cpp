#include "analysis/deals/catalogue.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_primitive.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>

#include <algorithm>
#include <cmath>

#include "base/arrays.h"
#include "base/text.h"
#include "rows/interner.h"

namespace footfall::deals {
namespace {

bool is_number(arrow::Type::type id) { return arrow::is_numeric(id) || arrow::is_decimal(id) || id == arrow::Type::NA; }
bool is_moment(arrow::Type::type id) { return id == arrow::Type::TIMESTAMP || id == arrow::Type::DATE32; }

template <typename Array>
std::vector<double> finite_values(const Column& column) {
  const Array array(cast(column, arrow::TypeTraits<typename Array::TypeClass>::type_singleton())->data());
  std::vector<double> values(array.length(), NAN);
  for (int64_t row = 0; row < array.length(); ++row) {
    if (const auto value = static_cast<double>(array.Value(row)); array.IsValid(row) && std::isfinite(value)) {
      values[row] = value;
    }
  }
  return values;
}

std::vector<double> numbers_in(const Column& column) {
  const auto id = column->type_id();
  if (is_moment(id)) return finite_values<arrow::Int64Array>(cast(column, time_type()));
  if (id == arrow::Type::UINT64) return finite_values<arrow::UInt64Array>(column);
  return id == arrow::Type::INT64 ? finite_values<arrow::Int64Array>(column)
                                  : finite_values<arrow::DoubleArray>(column);
}

// Numbers the groups as they are first seen.
class Grouping {
 public:
  Grouping() { keys_.intern(std::string(sizeof(uint32_t), '\xff')); }

  // An empty name is no name.
  uint32_t part_of(uint32_t parent, std::string_view name) {
    key_.assign(bytes_of(std::span(&parent, 1))).append(name);
    const uint32_t group = keys_.intern(key_);
    if (group == groups.size()) groups.push_back({.parent = parent, .depth = groups[parent].depth + 1});
    return group;
  }
  std::string_view name_of(uint32_t group) const { return keys_[group].substr(sizeof(uint32_t)); }

  std::vector<Group> groups{Group{}};

 private:
  Interner keys_;
  std::string key_;
};

// The first words in capitals, where digits are a word of their own: "CBR 600" for "cbr-600RR".
std::string first_words(std::string_view name, int count) {
  enum Kind : uint8_t { kGap, kDigit, kLetter };
  std::string words;
  Kind last = kGap;
  for (const char c : name) {
    const bool small = c >= 'a' && c <= 'z';
    const bool letter = small || (c >= 'A' && c <= 'Z') || static_cast<unsigned char>(c) >= 0x80;
    const Kind kind = is_digit(c) ? kDigit : letter ? kLetter : kGap;
    if (kind != std::exchange(last, kind) && kind != kGap) {
      if (count-- == 0) break;
      if (!words.empty()) words += ' ';
    }
    if (kind != kGap) words += small ? static_cast<char>(c - 'a' + 'A') : c;
  }
  return words;
}

// Sellers' own words leave many listings alone in their group.
bool is_free_text(const Grouping& grouping, std::span<const uint32_t> narrowest) {
  std::vector<uint32_t> sizes(grouping.groups.size());
  for (const uint32_t group : narrowest) ++sizes[group];
  return static_cast<size_t>(std::ranges::count(sizes, 1)) * 20 > narrowest.size();
}

// Puts groups of the names that begin alike between the narrowest groups and their parents. `depth` is theirs.
Grouping with_kin(const Grouping& plain, size_t depth, std::span<uint32_t> narrowest) {
  constexpr int kWords = 3;
  Grouping kin;
  std::vector<uint32_t> renumbered(plain.groups.size());
  for (uint32_t group = 1; group < renumbered.size(); ++group) {
    uint32_t parent = renumbered[plain.groups[group].parent];
    for (int words = 1; plain.groups[group].depth == depth && words <= kWords; ++words) {
      parent = kin.part_of(parent, first_words(plain.name_of(group), words));
    }
    renumbered[group] = kin.part_of(parent, plain.name_of(group));
  }
  for (uint32_t& group : narrowest) group = renumbered[group];
  return kin;
}

// Groups deeper than `plain_depth` each stand in for their parent, rather than adding a word to it.
Names labels_of(const Grouping& grouping, size_t plain_depth) {
  Names labels(grouping.groups.size());
  for (uint32_t group = 1; group < labels.size(); ++group) {
    uint32_t parent = grouping.groups[group].parent;
    while (grouping.groups[parent].depth >= plain_depth) parent = grouping.groups[parent].parent;
    const std::string& broader = labels[parent];
    const std::string_view name = grouping.name_of(group);
    if (name.empty()) {
      labels[group] = broader;
    } else if (same_name(name.substr(0, broader.size()), broader)) {
      labels[group] = name;
    } else {
      labels[group] = fmt::format("{} {}", broader, name);
    }
  }
  return labels;
}

}  // namespace

void check_columns(const arrow::Schema& schema, const Columns& columns) {
  const auto check = [&](std::string_view option, const std::string& name, bool (*serves)(arrow::Type::type)) {
    const Type& type = schema.field(column_index(schema, name))->type();
    if (serves(type->id())) return;
    throw UsageError("--{} can't take '{}', which is {}.{}", option, excerpt(name), type_name(*type),
                     type->id() == arrow::Type::STRING
                         ? " Make it a number with a recipe: 'footfall describe' shows the line for that."
                         : "");
  };
  check("price", columns.price, is_number);
  for (const std::string& name : columns.adjust) {
    check("adjust", name, [](auto id) { return is_number(id) || is_moment(id) || id == arrow::Type::BOOL; });
  }
  for (const std::string& name : columns.groups) check("group", name, [](auto id) { return !arrow::is_nested(id); });
  if (std::ranges::contains(columns.groups, columns.price) || std::ranges::contains(columns.adjust, columns.price)) {
    throw UsageError("'{}' is the price, so it can't also say which listings are alike.", excerpt(columns.price));
  }
}

Catalogue read_catalogue(Source& source, const Columns& columns, const Names& kept, const Job& job) {
  Catalogue catalogue{.kept = KeptRows(select_fields(*source.schema(), kept), job.memory() / 4)};
  Listings& listings = catalogue.listings;
  listings.numbers.resize(columns.adjust.size());
  Grouping grouping;

  const Names needed = with_names(with_names(with_names({columns.price}, kept), columns.groups), columns.adjust);
  source.rows(needed).stream([&](const Batch& batch) -> InOrder {
    std::vector<std::vector<double>> numbers;
    for (const std::string& name : columns.adjust) numbers.push_back(numbers_in(batch->GetColumnByName(name)));
    std::vector<Column> groups;
    for (const std::string& name : columns.groups) groups.push_back(cast(batch->GetColumnByName(name), arrow::utf8()));
    return [&, batch, groups, adjust = std::move(numbers), prices = numbers_in(batch->GetColumnByName(columns.price))] {
      if (catalogue.kept.rows() + prices.size() > INT32_MAX)
        throw Error("Too many listings. Narrow them with --where.");
      catalogue.kept.add(*batch);
      listings.prices.append_range(prices);
      for (size_t i = 0; i < adjust.size(); ++i) listings.numbers[i].append_range(adjust[i]);
      listings.narrowest_group.resize(listings.prices.size());
      const auto own = std::span(listings.narrowest_group).last(prices.size());
      for (const Column& column : groups) {
        const auto& names = dynamic_cast<const arrow::StringArray&>(*column);
        for (int64_t row = 0; row < names.length(); ++row) {
          own[row] = grouping.part_of(own[row], names.IsNull(row) ? "" : trim(names.GetView(row)));
        }
      }
    };
  });

  const size_t depth = columns.groups.size();
  if (depth > 0 && source.schema()->GetFieldByName(columns.groups.back())->type()->id() == arrow::Type::STRING &&
      is_free_text(grouping, listings.narrowest_group)) {
    grouping = with_kin(grouping, depth, listings.narrowest_group);
  }
  catalogue.labels = labels_of(grouping, depth);
  listings.groups = std::move(grouping.groups);
  return catalogue;
}

}  // namespace footfall::deals
