// Splits delimited text into records and cells.
//
// A cell is quoted if it starts with a quote, after any spaces, and its first lone quote is followed by the cell's end,
// after any spaces. Every other quote is an ordinary character, so a stray one never swallows the lines after it.
#pragma once

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "formats/csv/byte_map.h"
#include "formats/typing/records.h"

namespace footfall {

struct Dialect {
  // The newline, in a file of one column.
  char separator = ',';
  // '\n', which may follow any number of '\r', or else '\r'.
  char newline = '\n';
  // One space follows each separator.
  bool spaced = false;
  // Inside quotes, \" is a quote and \\ a backslash.
  bool backslashes = false;
};

// Finds the quotes that close cells.
class Quotes {
 public:
  struct Closing {
    enum Outcome : uint8_t { kFound, kStray, kPastEnd };

    Outcome outcome = kStray;
    uint32_t quote = 0;
    // The separator or newline after it, or the end of the text.
    uint32_t cell_end = 0;
    uint32_t newlines = 0;
    bool has_escapes = false;
  };

  // The text is padded.
  Quotes(std::string_view text, const Dialect& dialect)
      : text_(text), dialect_(dialect), map_(text, '"', dialect.newline) {}

  Closing close(uint32_t opening) const;
  // How many of the bytes are whole records, whatever may follow them.
  size_t whole_records() const;

 private:
  bool starts_cell(uint32_t quote) const;
  bool is_escaped(uint32_t quote) const;

  std::string_view text_;
  Dialect dialect_;
  ByteMap map_;
};

class Splitter {
 public:
  // The most spans that next() writes.
  static constexpr size_t kMostCells = kMostColumns + 1;

  struct Row {
    size_t cells = 0;
    // Without its newline.
    std::string_view text;
    // Counted from 0.
    uint32_t line = 0;
    // A cell starts with a quote, but its line has no other and nothing closes it.
    bool has_open_quote = false;
  };

  // The text is padded, and whole records apart from a last newline.
  Splitter(std::string_view text, const Dialect& dialect)
      : text_(text), dialect_(dialect), ends_(text, dialect.separator, dialect.newline), cursor_(ends_.from(0)) {}

  bool done() const { return place_ >= text_.size(); }
  size_t place() const { return std::min<size_t>(place_, text_.size()); }
  uint32_t lines() const { return lines_; }
  // What all spans so far point into. It is padded, and may move at each next().
  const char* cell_text() const { return unescaped_.size() > 0 ? unescaped_.data() : text_.data(); }
  std::string_view cell(Cells::Span span) const { return {cell_text() + span.begin, cell_text() + span.end}; }

  Row next(Cells::Span* out) {
    // Copies, which stay in registers.
    const char* const text = text_.data();
    const auto size = static_cast<uint32_t>(text_.size());
    const char newline = dialect_.newline;
    ByteMap::Cursor cursor = cursor_;
    const uint32_t start = place_;
    const uint32_t line = lines_;
    size_t cells = 0;
    uint32_t end = start - 1;
    do {
      const uint32_t begin = end + 1;
      end = cursor.next();
      out[cells] = {.begin = begin, .end = end};
      if (const char first = text[begin]; (first == '"' || first == ' ') && begin < end) [[unlikely]] {
        end = split_with_care(out[cells], cells == 0);
        if (end < size) cursor = ends_.from(end + 1);
      }
      cells = std::min(cells + 1, kMostCells - 1);
    } while (end < size && text[end] != newline);

    uint32_t stop = end;
    while (stop > start && text[stop - 1] == '\r') --stop;
    if (Cells::Span& last = out[cells - 1]; last.end > stop) last.end = std::max(stop, last.begin);
    cursor_ = cursor;
    place_ = end + 1;
    ++lines_;
    return {.cells = cells,
            .text = {text + start, text + stop},
            .line = line,
            .has_open_quote = std::exchange(has_open_quote_, false)};
  }

 private:
  // For a cell that may be quoted. Corrects its span, and returns where it ends.
  uint32_t split_with_care(Cells::Span& span, bool is_first);
  void unescape(Cells::Span& span);

  std::string_view text_;
  Dialect dialect_;
  ByteMap ends_;
  ByteMap::Cursor cursor_;
  uint32_t place_ = 0;
  uint32_t lines_ = 0;
  bool has_open_quote_ = false;
  // These two are made when first needed.
  std::optional<Quotes> quotes_;
  Bytes unescaped_;
};

}  // namespace footfall
