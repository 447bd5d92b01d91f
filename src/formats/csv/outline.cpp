#include "formats/csv/outline.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "formats/csv/sample.h"
#include "formats/typing/dates.h"
#include "formats/typing/spellings.h"

namespace footfall {
namespace {

using SampleRows = std::span<const SampleRow>;

constexpr size_t kMostTitles = 30;

enum class Look : uint8_t { kNothing, kWord, kNumber, kYear, kDate, kBoolean, kAddress };

Look look_of(const std::string& text) {
  const Value cell = Value::cell(text);
  if (is_null_word(cell)) return Look::kNothing;
  if (const auto year = canonical_integer(text); year && *year >= 1900 && *year <= 2100) return Look::kYear;
  if (read_numeral(text, DecimalMark::kPoint) || read_numeral(text, DecimalMark::kComma)) return Look::kNumber;
  if (read_moment(text, DateOrder::kDayFirst) || read_moment(text, DateOrder::kMonthFirst)) return Look::kDate;
  if (truth_of(cell)) return Look::kBoolean;
  const size_t at = text.find('@');
  return (at != std::string::npos && at > 0) || text.contains("://") ? Look::kAddress : Look::kWord;
}

// How the first of some rows compares with those below it, in counts of columns.
struct Contrast {
  // A word over numbers, a date over numbers and the like.
  size_t heading = 0;
  // Those of them that are words.
  size_t words = 0;
  // A number over numbers, or a word that comes again.
  size_t alike = 0;

  bool is_header() const { return words > 0 || heading > alike || alike == 0; }
};

Contrast contrast_of(SampleRows rows) {
  constexpr size_t kRowsCompared = 20;
  const SampleRows below = rows.subspan(1, std::min(rows.size() - 1, kRowsCompared));
  Contrast contrast;
  for (size_t column = 0; column < rows[0].cells.size(); ++column) {
    const std::string& top = rows[0].cells[column];
    const Look look = look_of(top);
    if (look == Look::kNothing) continue;
    size_t same = 0;
    size_t different = 0;
    bool recurs = false;
    for (const SampleRow& row : below) {
      if (column >= row.cells.size() || row.text == rows[0].text) continue;
      const Look other = look_of(row.cells[column]);
      const bool both_numbers = look == Look::kNumber && other == Look::kYear;
      if (other != Look::kNothing) ++(other == look || both_numbers ? same : different);
      recurs = recurs || row.cells[column] == top;
    }
    if (different > same) {
      if (look == Look::kWord || look == Look::kYear || look == Look::kDate) ++contrast.heading;
      if (look == Look::kWord) ++contrast.words;
    } else if (look != Look::kWord || recurs) {
      ++contrast.alike;
    }
  }
  return contrast;
}

// Such as "Sales, by person", in a file that has no spaces after its separators.
bool is_prose(const SampleRow& row, const Dialect& dialect) {
  return !dialect.spaced && !row.text.contains('"') && row.text.contains(std::string{dialect.separator, ' '});
}

// Of the first row. A header may start with # too.
bool is_comment(SampleRows rows, const Sample& sample) {
  if (!rows[0].text.starts_with('#')) return false;
  if (is_prose(rows[0], sample.dialect) || (rows.size() > 1 && rows[1].text.starts_with("# "))) return true;
  return rows[0].text.starts_with("# ") && (rows[0].cells.size() != sample.width || sample.width == 1);
}

// Whether a table with more columns than the first row names starts below it. A few notes in the margin are none.
bool is_above_wider_table(SampleRows rows) {
  const Names& top = rows[0].cells;
  const auto spills = [&](const SampleRow& row) {
    for (size_t column = 1; column < row.cells.size(); ++column) {
      if (!row.cells[column].empty() && (column >= top.size() || top[column].empty())) return true;
    }
    return false;
  };
  const SampleRows rest(std::ranges::find_if(rows, spills), rows.end());
  const size_t spilling = std::ranges::count_if(rest, spills);
  return spilling > 1 && spilling * 2 > rest.size();
}

// Whether the rows begin with a few of plain words, like "Report,Sales", that a blank line parts from a clear header.
bool begins_with_preamble(SampleRows rows) {
  const auto last =
      std::ranges::adjacent_find(rows, [](const SampleRow& a, const SampleRow& b) { return a.end_line < b.line; });
  if (last == rows.end() || last == rows.begin() || std::cmp_greater_equal(last - rows.begin(), kMostTitles))
    return false;
  const SampleRows above(rows.begin(), last + 1);
  const SampleRows table(last + 1, rows.end());
  // A word that stands above too is a value, such as "absent" among numbers.
  const auto shares_a_cell = [&](const SampleRow& row) {
    return std::ranges::find_first_of(row.cells, table[0].cells) != row.cells.end();
  };
  const Contrast contrast = contrast_of(table);
  return contrast.words > 0 && contrast.alike == 0 && contrast_of(above).heading == 0 &&
         std::ranges::none_of(above, shares_a_cell);
}

// Whether the first row is as wide as the table, passes as its header, and has nothing of a title.
bool is_plain_header(SampleRows rows, const Sample& sample) {
  const SampleRow& row = rows[0];
  const size_t named = row.filled + (row.cells[0].empty() ? 1 : 0);
  if (row.cells.size() < sample.width || (row.filled < 2 && named < sample.width) || sample.width < 2) return false;
  const auto is_label_or_value = [](const std::string& cell) {
    const Look look = look_of(cell);
    return cell.ends_with(':') || look == Look::kNumber || look == Look::kDate || look == Look::kAddress;
  };
  const bool is_apart = rows.size() > 1 && row.end_line < rows[1].line;
  const bool is_title = row.text.starts_with("# ") || is_comment(rows, sample) || is_prose(row, sample.dialect) ||
                        (is_apart && (named < sample.width || named == 2)) ||
                        std::ranges::any_of(row.cells, is_label_or_value) || is_above_wider_table(rows) ||
                        begins_with_preamble(rows);
  return !is_title && contrast_of(rows).is_header();
}

// The rows from the header, or else the first row of data, on.
SampleRows without_titles(const Sample& sample) {
  const SampleRows rows = sample.rows;
  const auto is_full = [&](const SampleRow& row) {
    const bool is_whole = row.cells.size() == sample.width && sample.width > 1;
    const bool lacks_only_index = is_whole && row.cells[0].empty() && row.filled + 1 == sample.width;
    return (row.filled * 2 > sample.width || lacks_only_index) &&
           !is_comment({&row, std::to_address(rows.end())}, sample);
  };
  size_t first = std::ranges::find_if(rows, is_full) - rows.begin();
  if (first == rows.size()) first = 0;
  for (size_t row = 0; row <= first; ++row) {
    if (is_plain_header(rows.subspan(row), sample)) return rows.subspan(row);
  }

  // A title may be half full too, like "Exported:,today". The header after it is then fuller, or set apart.
  for (size_t next = first + 1; next < std::min(rows.size(), first + kMostTitles); ++next) {
    const bool is_apart = rows[next - 1].end_line < rows[next].line || rows[next - 1].text.starts_with('#');
    if (rows[next].filled < rows[first].filled + (is_apart ? 0 : 1)) continue;
    const Contrast contrast = contrast_of(rows.subspan(next));
    const auto is_words = [](const SampleRow& row) { return look_of(row.cells.back()) == Look::kWord; };
    const bool is_fuller = rows[next].filled > rows[first].filled;
    if (contrast.heading > 0 && contrast.alike == 0 &&
        (is_fuller || std::ranges::all_of(rows.subspan(first, next - first), is_words))) {
      first = next;
      break;
    }
    if (is_fuller) break;
  }
  // A header may name only a few of the columns.
  const bool follows_row = first > 0 && rows[first - 1].end_line == rows[first].line;
  if (follows_row && !contrast_of(rows.subspan(first)).is_header() && contrast_of(rows.subspan(first - 1)).heading > 0)
    --first;
  return rows.subspan(first);
}

std::optional<char> given_separator(const FormatOptions& options) {
  const auto given = options.find("separator");
  if (given == options.end()) return std::nullopt;
  const std::string& text = given->second;
  if (text == "tab" || text == "\\t") return '\t';
  if (text == "none") return '\n';
  if (text.size() == 1 && text != "\"" && text != "\r" && is_utf8(text)) return text[0];
  throw UsageError("--separator is one ASCII character, tab or none, not '{}'.", excerpt(text));
}

Names distinct_names(const Names& cells, Names& remarks) {
  const std::set<std::string> given(cells.begin(), cells.end());
  std::set<std::string> taken;
  Names names;
  for (const std::string& cell : cells) {
    const std::string usual = cell.empty() ? name_by_place(names.size()) : cell;
    std::string name = usual;
    for (int number = 2; taken.contains(name) || (name != cell && given.contains(name)); ++number) {
      name = fmt::format("{}_{}", usual, number);
    }
    if (!cell.empty() && name != cell) {
      remarks.push_back(
          fmt::format("The header has '{}' again, so that column is called '{}'.", excerpt(cell), excerpt(name)));
    }
    names.push_back(*taken.insert(name).first);
  }
  return names;
}

// Such as ",kg,[m/s],$": short words, and only over numbers and dates.
bool starts_with_units(SampleRows rows) {
  const auto is_unit = [](const std::string& cell) {
    const bool is_bracketed = cell.starts_with('[') || cell.starts_with('(');
    return (cell.size() <= 4 || is_bracketed) && std::ranges::none_of(cell, is_digit);
  };
  const Names& cells = rows[0].cells;
  const size_t words = std::ranges::count(cells, Look::kWord, look_of);
  return cells.size() > 1 && words > 0 && std::ranges::all_of(cells, is_unit) && contrast_of(rows).heading == words;
}

void take_header(SampleRows table, Outline& outline) {
  Names cells = table[0].cells;
  while (cells.size() > 1 && cells.back().empty() && std::ranges::all_of(table, [&](const SampleRow& row) {
           return row.cells.size() < cells.size() || row.cells[cells.size() - 1].empty();
         })) {
    cells.pop_back();
  }
  const auto is_wider = [&](const SampleRow& row) {
    return row.cells.size() > cells.size() && !row.cells.back().empty();
  };
  const size_t wider = std::ranges::count_if(table, is_wider);
  // R writes row numbers with no heading.
  if (wider == table.size() - 1 && wider > 0 && table[1].text.starts_with("\"1\"") &&
      table[1].cells.size() == cells.size() + 1) {
    cells.insert(cells.begin(), "");
  } else {
    outline.is_wider = wider * 2 >= table.size();
  }
  outline.names = distinct_names(cells, outline.remarks);
  outline.header = table[0].text;
  const bool has_units = table.size() > 3 && starts_with_units(table.subspan(1));
  if (has_units)
    outline.remarks.push_back(fmt::format("Skipped the units below the header: '{}'.", excerpt(table[1].text)));
  outline.preamble_bytes = table[has_units ? 1 : 0].end;
  outline.preamble_lines = table[has_units ? 1 : 0].end_line;
}

bool is_convincing(const Sample& sample, SampleRows table, const Contrast& contrast) {
  if (sample.declares_separator) return true;
  if (table.size() < 2 || table[0].text.contains('\0')) return false;
  if (!contrast.is_header())
    return sample.agreeing == table.size() && sample.width > 1 && contrast.alike * 2 > sample.width;
  const auto is_name = [](const std::string& cell) {
    constexpr size_t kLongestName = 64;
    return cell.size() <= kLongestName && !cell.contains('"') && !cell.starts_with('[') && !cell.starts_with('{');
  };
  if (!std::ranges::all_of(table[0].cells, is_name)) return false;
  if (contrast.heading > 0) return sample.agreeing * 2 >= table.size();
  return sample.width > 1 && sample.agreeing == table.size() && !sample.dialect.spaced;
}

}  // namespace

std::string name_by_place(size_t place) { return fmt::format("column_{}", place + 1); }

Outline outline_of(std::string_view head, const FormatOptions& options) {
  const Sample sample = sample_of(head, given_separator(options));
  Outline outline{.dialect = sample.dialect, .names = {name_by_place(0)}};
  if (sample.rows.empty()) return outline;

  SampleRows table = without_titles(sample);
  Contrast contrast = contrast_of(table);
  bool has_header = contrast.is_header();
  const auto told = options.find("header");
  if (told != options.end()) {
    has_header = told->second != "none";
    const auto line = has_header ? canonical_integer(told->second) : sample.rows[0].line + 1;
    const auto row = std::ranges::find(sample.rows, line.value_or(0) - 1, &SampleRow::line);
    if (row == sample.rows.end()) {
      throw UsageError("--header is none, or the number of a line near the start that is not blank, not '{}'.",
                       excerpt(told->second));
    }
    table = {row, sample.rows.end()};
  } else if (sample.width > 1 && table[0].cells.size() == 1 && !options.contains("separator")) {
    // The separators are only in the values, as decimal commas are.
    FormatOptions one_column = options;
    one_column["separator"] = "none";
    return outline_of(head, one_column);
  }
  outline.is_convincing = is_convincing(sample, table, contrast);

  if (table.size() < sample.rows.size() && told == options.end()) {
    outline.remarks.push_back(fmt::format("Skipped {} before the table, starting with '{}'.",
                                          count_of(table[0].line, "leading line"), excerpt(sample.rows[0].text)));
  }
  if (has_header) {
    take_header(table, outline);
    if (sample.width == 1 && contrast.heading == 0 && told == options.end()) {
      outline.remarks.push_back(
          fmt::format("Took '{}' for the header. If it is a value, give --header none.", excerpt(table[0].text)));
    }
    return outline;
  }
  outline.names = distinct_names(Names(sample.width), outline.remarks);
  outline.preamble_bytes = table[0].text.begin() - head.begin();
  outline.preamble_lines = table[0].line;
  if (told == options.end()) {
    outline.remarks.push_back(
        fmt::format("There is no header, so the columns are column_1 and so on. If line {0} is one, give --header {0}.",
                    table[0].line + 1));
  }
  return outline;
}

}  // namespace footfall
