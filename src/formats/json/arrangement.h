// How records lie in a JSON file, and where each begins and ends. Nothing here checks a record: a broken one is given
// an end too, so that the records after it are still found.
#pragma once

#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/json/extent.h"
#include "rows/batch.h"

namespace footfall::json {

struct Arrangement {
  // No record spans lines. Otherwise records are objects, and the elements of arrays, laid out in any way.
  bool in_lines = false;
  // A closing bracket is due, so a file that stops short of it is known to be cut.
  bool enclosed = false;
  // The keys that lead from a wrapping object to its array of records.
  Names path;

  bool operator==(const Arrangement&) const = default;
};

bool looks_like_json(std::string_view head);
// Takes an object for a wrapper only if it holds one array of objects and, beside that, only what describes a page of
// results. An order with its items is one record.
Arrangement arrangement_of(std::string_view head);
// Takes no object for a wrapper.
Arrangement unwrapped_arrangement_of(std::string_view head);

// The keys of each of the first few records, as far as the head goes, with the text of their values.
using Glimpse = std::vector<std::pair<std::string_view, std::string_view>>;
std::vector<Glimpse> first_records(std::string_view head, const Arrangement& arrangement);

// Walks text that begins at the start of a file or at an earlier cut().
class RecordCursor {
 public:
  RecordCursor(std::string_view text, const Arrangement& arrangement);

  // The start of the first record from `at` on, or kNowhere. Pass 0, and then the end of each record.
  size_t next(size_t at);
  // kNowhere if the text ends first.
  size_t end_of(size_t start) const;
  // Whether a valid object from `start` to `end` is a record, given what surrounds it.
  bool allows(size_t start, size_t end) const;

  // The last place passed at which a block may end. Inside an array that is before a comma, so that the next block
  // shows where it is, and an array that is never closed leaves something over.
  size_t cut() const { return cut_; }
  // The keys of the wrapper's other members, each once.
  const Names& passed_over() const { return passed_over_; }

 private:
  bool in_array() const { return depth_ > path_.size(); }
  bool opens_next_level(size_t at) const { return text_[at] == (depth_ == path_.size() ? '[' : '{'); }
  size_t pass_member(size_t at);

  std::string_view text_;
  bool in_lines_;
  bool enclosed_;
  const Names& path_;
  // How many of the wrappers, and then the array, are open.
  size_t depth_ = 0;
  size_t cut_ = 0;
  Names passed_over_;
};

// How many of these bytes are whole records.
size_t whole_records(std::string_view bytes, const Arrangement& arrangement);

}  // namespace footfall::json
