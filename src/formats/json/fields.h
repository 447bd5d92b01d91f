// The fields that records have shown, each under its dotted name. An object whose keys are data, such as a map from
// user names to scores, would make columns without end: it is noticed here, and from then on is kept as JSON text.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>

#include "formats/log/words.h"
#include "formats/typing/records.h"

namespace footfall::json {

constexpr std::string_view kOtherKeys = "other_keys";

struct Field;

// One key of one object. Records mostly repeat the order of their keys, so each remembers which came next.
struct Key {
  // The text is padded.
  bool is_spelt(std::string_view text) const {
    if (text.size() != spelling.size()) return false;
    if (text.size() < sizeof(Word))
      return (load_word(text.begin()) ^ first_word) << (8 * (sizeof(Word) - text.size())) == 0;
    const size_t last = text.size() - sizeof(Word);
    for (size_t at = 0; at < last; at += sizeof(Word)) {
      if (load_word(&text[at]) != load_word(&spelling[at])) return false;
    }
    return load_word(&text[last]) == load_word(&spelling[last]);
  }

  // With its quotes and escapes.
  std::string spelling;
  Word first_word = 0;
  // Null if it belongs in kOtherKeys.
  Field* field = nullptr;
  Key* next = nullptr;
  uint64_t uses = 0;
};

struct Field {
  std::string name;
  bool is_folded = false;
  // The last record that gave it a value.
  uint64_t record = 0;
  // Takes the value if the record has already given it one.
  Field* repeat = nullptr;

  // For the reader of the records, which sets them on first sight.
  bool is_bound = false;
  uint8_t role = 0;
  ColumnSink* column = nullptr;

  // As an object: its keys by spelling, what precedes the first of them, and how many it has had in all.
  std::unordered_map<std::string_view, Key*> keys;
  Key start;
  uint64_t objects = 0;
  uint64_t members = 0;
};

class Fields {
 public:
  // `kept_whole` are folded too, beside those that the sink names.
  Fields(const RecordSink& records, Names kept_whole)
      : folding_(records.folding()), kept_whole_(std::move(kept_whole)), may_fold_(records.is_survey()) {}

  Field& root() { return root_; }
  Field& named(std::string_view name);
  // In a survey, throws FoldMore if there are too many fields.
  Key& add_key(Field& object, std::string_view spelling, std::string_view text);
  // The first of name_2, name_3 ... that has no value in the record that last gave `field` one.
  Field& repeat_of(Field& field);

 private:
  void fold_if_crowded(const Field& object) const;
  [[noreturn]] void fold(const Field& object) const;

  const Folding& folding_;
  Names kept_whole_;
  bool may_fold_;
  Field root_;
  std::deque<Field> fields_;
  std::deque<Key> keys_;
  std::unordered_map<std::string_view, Field*> by_name_;
  Key other_key_;
};

}  // namespace footfall::json
