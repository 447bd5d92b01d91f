#include "output/table.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <algorithm>
#include <deque>
#include <iterator>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "output/characters.h"
#include "output/escapes.h"
#include "output/values.h"

namespace footfall {
namespace {

// A terminal shows this many rows from each end of a longer result.
constexpr size_t kEndRows = 20;
// Elsewhere, this many rows set the widths before any is printed.
constexpr size_t kMeasuredRows = 50'000;
constexpr size_t kNarrowestText = 12;
constexpr std::string_view kGap = "  ";
constexpr std::string_view kCut = "…";
constexpr std::string_view kBold = "\x1b[1m";
constexpr std::string_view kDim = "\x1b[2m";
constexpr std::string_view kNormal = "\x1b[0m";

struct Cell {
  std::string text;
  std::string_view style;
  size_t width = display_width(text);
};
using Line = std::vector<Cell>;
using Lines = std::vector<Line>;

// Takes the text out of `printed`.
Cell visible_cell(ByteWriter& printed, std::string_view style = {}) {
  escape_controls(printed, 0);
  Cell cell{.text = std::string(printed.view()), .style = style};
  printed.truncate(0);
  return cell;
}

Lines lines_of(const arrow::RecordBatch& batch) {
  Lines lines(batch.num_rows());
  ByteWriter printed;
  for (const Column& column : batch.columns()) {
    const Printer print = text_printer(column);
    for (int64_t row = 0; row < batch.num_rows(); ++row) {
      if (column->IsNull(row)) {
        lines[row].push_back({.text = "null", .style = kDim});
      } else {
        print(row, printed);
        lines[row].push_back(visible_cell(printed));
      }
    }
  }
  return lines;
}

// The widths of the columns, and the text that they make of lines.
class Grid {
 public:
  Grid(const arrow::Schema& schema, bool colour) : colour_(colour) {
    ByteWriter printed;
    for (const auto& field : schema.fields()) {
      printed.add(field->name());
      heading_.push_back(visible_cell(printed, kBold));
      columns_.push_back({.width = heading_.back().width,
                          .is_number = is_number(*field->type()),
                          .may_be_cut = is_free_text(*field->type())});
    }
  }

  size_t columns() const { return columns_.size(); }

  void widen_for(const Lines& lines) {
    for (const Line& line : lines) {
      for (size_t i = 0; i < columns_.size(); ++i) columns_[i].width = std::max(columns_[i].width, line[i].width);
    }
  }

  // Leaves out the last columns only if cutting the widest texts is not enough.
  void fit(size_t screen_width) {
    while (columns_.size() > 1 && width_if_cut_at(kNarrowestText) > screen_width) columns_.pop_back();
    size_t longest = screen_width;
    while (longest > 1 && width_if_cut_at(longest) > screen_width) --longest;
    for (Place& column : columns_) column.width = column.cut_at(longest);
  }

  void print_heading(std::string& out) const {
    Line rule;
    for (const Place& column : columns_) rule.push_back({.text = std::string(column.width, '-'), .style = kDim});
    print({heading_, rule}, out);
  }

  void print(const Lines& lines, std::string& out) const {
    for (const Line& line : lines) {
      // Spaces are owed until something follows them, so that none ends a line.
      size_t spaces = 0;
      for (size_t i = 0; i < columns_.size(); ++i) {
        const Place& column = columns_[i];
        std::optional<Cell> cut;
        if (line[i].width > column.width) {
          cut = {.text = std::string(start_within(line[i].text, column.width - 1)).append(kCut),
                 .style = line[i].style};
        }
        const Cell& cell = cut ? *cut : line[i];
        const size_t padding = column.width - cell.width;
        if (column.is_number) spaces += padding;
        if (!cell.text.empty()) print(cell, out.append(std::exchange(spaces, 0), ' '));
        spaces += kGap.size() + (column.is_number ? 0 : padding);
      }
      out += '\n';
    }
  }

  void print(const Cell& cell, std::string& out) const {
    const bool is_styled = colour_ && !cell.style.empty();
    out.append(is_styled ? cell.style : "").append(cell.text).append(is_styled ? kNormal : "");
  }

 private:
  struct Place {
    size_t width;
    bool is_number;
    // Part of a number or a time would mislead.
    bool may_be_cut;

    size_t cut_at(size_t longest) const { return may_be_cut ? std::min(width, longest) : width; }
  };

  size_t width_if_cut_at(size_t longest) const {
    size_t width = 0;
    for (const Place& column : columns_) width += column.cut_at(longest) + (width > 0 ? kGap.size() : 0);
    return width;
  }

  bool colour_;
  Line heading_;
  std::vector<Place> columns_;
};

void write_all(const Rows& rows, Grid& grid, const ByteSink& out) {
  Lines held;
  bool has_begun = false;
  const auto flush = [&] {
    std::string text;
    grid.widen_for(held);
    if (!std::exchange(has_begun, true)) grid.print_heading(text);
    grid.print(std::exchange(held, {}), text);
    out(text);
  };
  rows.stream([&](const Batch& batch) {
    return [&, lines = lines_of(*batch)]() mutable {
      std::ranges::move(lines, std::back_inserter(held));
      if (has_begun || held.size() >= kMeasuredRows) flush();
    };
  });
  flush();
}

// The first and last rows of a result, and how many it has.
struct Ends {
  Lines first;
  Lines last;
  size_t rows = 0;
};

Ends ends_of(const Rows& rows) {
  std::vector<Batch> first;
  std::deque<Batch> last;
  Ends ends;
  rows.stream([&](const Batch& batch) {
    return [&, batch] {
      const auto count = static_cast<size_t>(batch->num_rows());
      for (size_t row = 0; row < count; ++row) {
        if (first.size() == kEndRows && count - row > kEndRows) row = count - kEndRows;
        const Batch one = batch->Slice(static_cast<int64_t>(row), 1);
        first.size() < kEndRows ? first.push_back(one) : last.push_back(one);
        if (last.size() > kEndRows) last.pop_front();
      }
      ends.rows += count;
    };
  });
  for (const Batch& row : first) ends.first.push_back(lines_of(*row)[0]);
  for (const Batch& row : last) ends.last.push_back(lines_of(*row)[0]);
  return ends;
}

void write_ends(const Rows& rows, Grid& grid, size_t screen_width, const ByteSink& out) {
  const Ends ends = ends_of(rows);
  const size_t columns = grid.columns();
  grid.widen_for(ends.first);
  grid.widen_for(ends.last);
  grid.fit(screen_width);
  const bool lacks_rows = ends.rows > 2 * kEndRows;
  const bool lacks_columns = grid.columns() < columns;

  std::string text;
  grid.print_heading(text);
  grid.print(ends.first, text);
  if (lacks_rows) grid.print(Lines{Line(columns, {.text = std::string(kCut), .style = kDim})}, text);
  grid.print(ends.last, text);
  if (lacks_rows || lacks_columns) {
    std::string note = count_of(ends.rows, "row");
    if (lacks_rows) note += fmt::format(" ({} shown)", 2 * kEndRows);
    if (lacks_columns) note += fmt::format(", {} columns ({} shown)", columns, grid.columns());
    grid.print(Cell{.text = note + ". Add -o tsv to see all.", .style = kDim}, text);
    text += '\n';
  }
  out(text);
}

}  // namespace

void write_table(const Rows& rows, const ByteSink& out, const Screen& screen) {
  Grid grid(*rows.schema, screen.colour);
  screen.width > 0 ? write_ends(rows, grid, screen.width, out) : write_all(rows, grid, out);
}

}  // namespace footfall
