#include "formats/json/fields.h"

#include <algorithm>

#include "base/text.h"

namespace footfall::json {
namespace {

// An object is a map once it has shown this many keys, and usually has few of them.
constexpr size_t kManyKeys = 256;
constexpr size_t kSparseness = 4;
// Of one block, so this leaves others some room under kMostColumns.
constexpr size_t kMostFields = kMostColumns / 2;

bool is_map(const Field& object) {
  return object.keys.size() > kManyKeys && object.keys.size() * object.objects > kSparseness * object.members;
}

}  // namespace

Field& Fields::named(std::string_view name) {
  if (const auto known = by_name_.find(name); known != by_name_.end()) return *known->second;
  const bool is_folded = std::ranges::contains(folding_.objects, name) || std::ranges::contains(kept_whole_, name);
  Field& field = fields_.emplace_back(std::string(name), is_folded);
  by_name_[field.name] = &field;
  return field;
}

Key& Fields::add_key(Field& object, std::string_view spelling, std::string_view text) {
  const bool is_root = &object == &root_;
  if (is_root && folding_.record_keys && !std::ranges::contains(*folding_.record_keys, text)) return other_key_;
  if (may_fold_) fold_if_crowded(object);
  Key& key = keys_.emplace_back(std::string(spelling), word_of(spelling.substr(0, sizeof(Word))),
                                &named(is_root ? text : fmt::format("{}.{}", object.name, text)));
  object.keys[key.spelling] = &key;
  return key;
}

Field& Fields::repeat_of(Field& field) {
  const uint64_t record = field.record;
  if (field.repeat != nullptr && field.repeat->record != record) return *field.repeat;
  for (size_t number = 2; number <= kManyKeys; ++number) {
    Field& repeat = named(fmt::format("{}_{}", field.name, number));
    if (number == 2) field.repeat = &repeat;
    if (repeat.record != record) return repeat;
  }
  throw Error("A record has the key '{}' more than {} times, which is the limit.", excerpt(field.name), kManyKeys);
}

void Fields::fold_if_crowded(const Field& object) const {
  if (&object != &root_ && is_map(object)) fold(object);
  if (fields_.size() < kMostFields) return;
  const Field& widest = *std::ranges::max_element(fields_, {}, [](const Field& field) { return field.keys.size(); });
  if (!folding_.record_keys && root_.keys.size() > widest.keys.size()) fold(root_);
  if (!widest.keys.empty()) fold(widest);
}

void Fields::fold(const Field& object) const {
  if (&object != &root_) throw FoldMore(folding_.with_object(object.name));
  constexpr uint64_t kRare = 100;
  Folding more = folding_;
  Names& common = more.record_keys.emplace();
  for (const auto& [spelling, key] : root_.keys) {
    if (key->uses > 1 && key->uses * kRare >= root_.objects) common.push_back(key->field->name);
  }
  more.remarks.push_back(fmt::format(
      "The records have too many keys for each to be a column, so the rare ones are kept as JSON text in '{}'.",
      kOtherKeys));
  throw FoldMore(std::move(more));
}

}  // namespace footfall::json
