// How a format without fixed types, such as CSV or JSON, hands over its values. It names each value's column and knows
// nothing of types: the same call serves a Survey, which learns them, and TypedRows, which builds the columns.
//
// A load guesses the types from the files' starts. A column or value that breaks the guess makes a sink throw Misfit,
// which a format lets pass: the read layer then surveys everything and starts again.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "formats/format.h"

namespace footfall {

constexpr size_t kMostColumns = 4096;

class Misfit : public Error {
 public:
  using Error::Error;
};

// The nested fields that have too many keys to be spread into columns, and so are kept as text.
struct Folding {
  Folding with_object(const std::string& name) const;

  Names objects;
  // If set, a record's own keys other than these go together into one column.
  std::optional<Names> record_keys;
  // For the user.
  Names remarks;
};

// Thrown by a format in a survey, which then starts again with this folding.
class FoldMore : public Misfit {
 public:
  explicit FoldMore(Folding more) : Misfit("{}", more.remarks.back()), folding(std::move(more)) {}

  Folding folding;
};

// Its text is valid UTF-8, needs no padding, and need only last for the call that takes it.
struct Value {
  enum class Kind : uint8_t {
    kNull,
    // Text that may spell anything, as in CSV. An empty one is null.
    kCell,
    // Text that was written as text. It may spell a time, but is a number only in a column that has real numbers too.
    kString,
    // A number as JSON spells it. A text column keeps the spelling.
    kNumber,
    // These three are in `number`.
    kInteger,
    kBoolean,
    kTime
  };

  static Value cell(std::string_view text) { return {.kind = Kind::kCell, .text = text}; }
  static Value string(std::string_view text) { return {.kind = Kind::kString, .text = text}; }
  static Value numeral(std::string_view text) { return {.kind = Kind::kNumber, .text = text}; }
  static Value integer(int64_t number) { return {.kind = Kind::kInteger, .number = number}; }
  static Value boolean(bool truth) { return {.kind = Kind::kBoolean, .number = truth ? 1 : 0}; }
  static Value time(Micros time) { return {.kind = Kind::kTime, .number = time}; }

  Kind kind = Kind::kNull;
  std::string_view text;
  int64_t number = 0;
};

// One record among those that a sink has been given.
struct Record {
  size_t row = 0;
  // Counted from 0 at the start of the block.
  int64_t line = 0;
};

// One column's cells in consecutive records, as a table of text holds them.
struct Cells {
  struct Span {
    uint32_t begin;
    uint32_t end;
  };

  size_t size() const { return lines.size(); }
  std::string_view operator[](size_t i) const { return {text + spans[i * stride].begin, text + spans[i * stride].end}; }

  // Padded like a block.
  const char* text = nullptr;
  const Span* spans = nullptr;
  size_t stride = 1;
  size_t first_row = 0;
  std::span<const uint32_t> lines;
};

// Takes records in order. Those that it is not given are null, and a second value for a record replaces the first.
class ColumnSink : public Interface {
 public:
  virtual void add(Record record, const Value& value) = 0;
  // In a column that has lists, a lone value is a list of one. Give what is nested deeper as strings.
  virtual void add_list(Record record, std::span<const Value> values) = 0;
  virtual void add_cells(const Cells& cells) {
    for (size_t i = 0; i < cells.size(); ++i) add({cells.first_row + i, cells.lines[i]}, Value::cell(cells[i]));
  }
};

// For one thread. It may get many blocks, of many files. Nothing can be taken back, so check a record before adding it.
class RecordSink : public Interface {
 public:
  // Null if nobody wants the column. Costs a hash look-up, and stays valid as long as this sink. Names are exact and
  // valid UTF-8: those that differ in case, or are empty, are told apart later. Throws past kMostColumns.
  virtual ColumnSink* column(std::string_view name) = 0;

  virtual const Folding& folding() const = 0;
  virtual bool is_survey() const { return false; }

  // Returns the row of the first.
  size_t add_rows(size_t count) { return (rows_ += count) - count; }
  size_t add_rows(std::span<const uint32_t> their_lines) {
    if (lines != nullptr) lines->append_range(their_lines);
    return add_rows(their_lines.size());
  }
  Record add_record(int64_t line) {
    if (lines != nullptr) lines->push_back(line);
    return {.row = add_rows(1), .line = line};
  }
  size_t rows() const { return rows_; }

  // For a format to keep what it has learnt, such as the columns of its keys, from one small file to the next.
  std::unique_ptr<Interface> memo;
  // If set, gets the line of each record.
  std::vector<int64_t>* lines = nullptr;

 private:
  size_t rows_ = 0;
};

// What a block held beside its records.
struct BlockReport {
  std::vector<Reject> rejects;
  // Blank and rejected ones too.
  int64_t lines = 0;
  // Sentences for the user. Each is said once a load, with the first file that it is true of.
  Names remarks;
};

// Where a block lies in its file.
struct BlockPlace {
  bool first = false;
  bool last = false;
};

class UntypedFormat : public Framing {
 public:
  // By the names that it gives to columns. The user's choice comes first.
  virtual Roles roles() const { return {}; }
  // Whether 1.234 is a fraction, where no value proves otherwise.
  virtual bool implies_decimal_point() const { return true; }
  // The columns, if every record has the same. Files in a folder that differ in them are not one table.
  virtual Names header() const { return {}; }

  // `block` is padded, and is whole records or else the file's unfinished last one. Which records are rejected does
  // not depend on the sink. An Error gets the file's name put before it.
  virtual BlockReport read(std::string_view block, BlockPlace place, RecordSink& records) const = 0;
};

}  // namespace footfall
