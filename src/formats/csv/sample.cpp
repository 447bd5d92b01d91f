#include "formats/csv/sample.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "formats/typing/spellings.h"

namespace footfall {
namespace {

constexpr size_t kSampledRows = 200;

char newline_of(std::string_view head) {
  bool quoted = false;
  for (size_t at = 0; at < head.size(); ++at) {
    if (head[at] == '"') quoted = !quoted;
    if (quoted || (head[at] != '\r' && head[at] != '\n')) continue;
    const size_t after = head.find_first_not_of('\r', at);
    return after == std::string_view::npos || head[after] == '\n' ? '\n' : '\r';
  }
  return '\n';
}

// Excel's first line: sep=;
std::optional<char> declared_separator(std::string_view head) {
  const std::string_view line = head.substr(0, head.find_first_of("\r\n"));
  const size_t start = line.starts_with('"') ? 1 : 0;
  if (line.size() != 5 + (2 * start) || !same_name(line.substr(start, 4), "sep=")) return std::nullopt;
  return line[start + 4];
}

// Whether \" stands anywhere but at the end of a cell, as it does in "C:\".
bool has_backslash_escapes(std::string_view head, const Dialect& dialect) {
  size_t inside = 0;
  for (size_t at = head.find("\\\""); at != std::string_view::npos && at + 2 < head.size();
       at = head.find("\\\"", at + 2)) {
    const char next = head[at + 2];
    if (next != dialect.separator && next != '"' && next != '\r' && next != '\n') ++inside;
  }
  return inside > 0;
}

// In nearly every row, a space or a quote follows each separator.
bool is_spaced(const Sample& sample) {
  const auto has_gaps = [separator = sample.dialect.separator](const SampleRow& row) {
    size_t spaces = 0;
    size_t quotes = 0;
    for (size_t at = 1; at < row.text.size(); ++at) {
      if (row.text[at - 1] != separator) continue;
      spaces += row.text[at] == ' ' ? 1 : 0;
      quotes += row.text[at] == '"' ? 1 : 0;
    }
    return spaces > 0 && spaces + quotes + 1 >= row.filled;
  };
  const size_t spaced = std::ranges::count_if(sample.rows, has_gaps);
  return spaced > 0 && spaced * 4 >= sample.rows.size() * 3;
}

Sample split_sample(std::string_view head, Dialect dialect, bool declared) {
  dialect.backslashes = has_backslash_escapes(head, dialect);
  Sample sample{.dialect = dialect, .declares_separator = declared};
  const Bytes room(Splitter::kMostCells * sizeof(Cells::Span));
  std::map<size_t, size_t> widths;
  for (Splitter splitter(head, dialect); !splitter.done() && sample.rows.size() < kSampledRows;) {
    const Splitter::Row split = splitter.next(room.data<Cells::Span>());
    SampleRow row{.text = split.text, .line = split.line, .end = splitter.place(), .end_line = splitter.lines()};
    for (const Cells::Span span : std::span(room.data<Cells::Span>(), split.cells)) {
      row.filled += row.cells.emplace_back(trimmed(Value::cell(splitter.cell(span))).text).empty() ? 0 : 1;
    }
    if (row.filled == 0 || (declared && row.line == 0)) continue;
    ++widths[row.cells.size()];
    sample.rows.push_back(std::move(row));
  }
  for (const auto [width, count] : widths) {
    // Titles and notes may outnumber a short table's rows.
    if (count < sample.agreeing && sample.width > 1) continue;
    sample.width = width;
    sample.agreeing = count;
  }
  sample.dialect.spaced = is_spaced(sample);
  return sample;
}

// Above 0 for what looks like a table of several columns. The header counts most, as it has no decimal commas.
int64_t score_of(const Sample& sample) {
  const auto is_split = [](const SampleRow& row) { return row.cells.size() > 1; };
  const auto first = std::ranges::find_if(sample.rows, is_split);
  if (first == sample.rows.end()) return 0;
  const int64_t split = std::count_if(first, sample.rows.end(), is_split);
  const int64_t unsplit = sample.rows.end() - first - split;
  if (unsplit > split + 1) return 0;
  const auto has_digit_first = [](const std::string& cell) { return !cell.empty() && is_digit(cell[0]); };
  const bool has_header = std::any_of(first, std::min(first + 10, sample.rows.end()), [&](const SampleRow& row) {
    return row.cells.size() == sample.width && std::ranges::none_of(row.cells, has_digit_first);
  });
  return static_cast<int64_t>(sample.agreeing) + split + (has_header ? 1 : 0);
}

}  // namespace

Sample sample_of(std::string_view head, std::optional<char> separator) {
  const char newline = newline_of(head);
  const auto declared = declared_separator(head);
  if (separator || declared) {
    const char chosen = separator ? *separator : *declared;
    return split_sample(head, {.separator = chosen == '\n' ? newline : chosen, .newline = newline},
                        declared.has_value());
  }
  std::optional<Sample> best;
  int64_t best_score = 0;
  // The likelier a character is to stand in a cell, the later it comes, and so loses a tie.
  for (const char candidate : {'\t', ';', '|', ','}) {
    if (!head.contains(candidate)) continue;
    Sample sample = split_sample(head, {.separator = candidate, .newline = newline}, false);
    if (const int64_t score = score_of(sample); score > best_score) {
      best_score = score;
      best = std::move(sample);
    }
  }
  return best ? std::move(*best) : sample_of(head, '\n');
}

}  // namespace footfall
