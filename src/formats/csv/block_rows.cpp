#include "formats/csv/block_rows.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace footfall {
namespace {

using Span = Cells::Span;

// Few enough to stay in the cache between splitting, which goes by row, and typing, which goes by column.
constexpr size_t kCellsAtOnce = 4096;

bool is_label_of_total(std::string_view cell) {
  static constexpr auto kLabels = std::to_array<std::string_view>(
      {"total", "totals", "grand total", "sum", "summe", "gesamt", "totale", "totaal", "suma"});
  if (cell.ends_with(':')) cell.remove_suffix(1);
  return std::ranges::any_of(kLabels, [&](std::string_view label) { return same_name(label, cell); });
}

class BlockRows {
 public:
  BlockRows(std::string_view text, uint32_t first_line, const Outline& outline, std::atomic<bool>& is_wider,
            RecordSink& records)
      : text_(text),
        first_line_(first_line),
        outline_(outline),
        width_(outline.names.size()),
        is_wider_(is_wider),
        keeps_wide_rows_(is_wider),
        records_(records),
        splitter_(text, outline.dialect),
        spans_((kCellsAtOnce + (2 * Splitter::kMostCells)) * sizeof(Span)),
        lines_(kCellsAtOnce + 1) {
    for (const std::string& name : outline.names) columns_.push_back(records.column(name));
  }

  BlockReport read(bool ends_file) {
    Splitter::Row last_kept;
    while (!splitter_.done()) {
      Span* cells = row_at(pending_);
      const Splitter::Row row = splitter_.next(cells);
      const bool starts_filled = cells[0].end > cells[0].begin && row.text[0] != ' ';
      const bool is_usual = row.cells == width_ && starts_filled && !row.has_open_quote && !is_header(row.text);
      if (!is_usual && !mend(row, cells)) continue;
      wide_run_ = 0;
      if (ends_file) last_kept = row;
      lines_[pending_++] = first_line_ + row.line;
      // The last row stays pending, as it may turn out to be a total.
      if (pending_ * width_ >= kCellsAtOnce && pending_ > 1) hand_over(pending_ - 1);
    }
    if (ends_file && pending_ > 0 && last_kept.cells <= width_ && is_total(row_at(pending_ - 1))) {
      --pending_;
      reject(last_kept, "a row of totals");
      std::ranges::sort(report_.rejects, {}, &Reject::line);
    }
    hand_over(pending_);
    report_.lines = first_line_ + splitter_.lines();
    return std::move(report_);
  }

 private:
  Span* row_at(size_t row) const { return spans_.data<Span>() + (row * width_); }
  bool is_blank(Span cell) const { return trim(splitter_.cell(cell)).empty(); }

  // Files that were joined with cat have their header again, perhaps after a byte-order mark.
  bool is_header(std::string_view row) const {
    const std::string& header = outline_.header;
    if (row[0] == '\xEF' && row.starts_with("\uFEFF")) row.remove_prefix(3);
    return !row.empty() && row[0] == header[0] && row == header && width_ > 1;
  }

  bool is_total(const Span* cells) const {
    const auto blank = [&](Span cell) { return is_blank(cell); };
    const Span* label = std::find_if_not(cells, cells + width_, blank);
    if (width_ < 2 || !is_label_of_total(trim(splitter_.cell(*label)))) return false;
    return std::all_of(label + 1, cells + width_, [&](Span cell) {
      return splitter_.cell(cell).find_first_of("0123456789") != std::string_view::npos || is_blank(cell);
    });
  }

  // Makes an unusual record a row of the usual width, if it is one at all.
  bool mend(Splitter::Row row, Span* cells) {
    size_t count = row.cells;
    while (count > 0 && is_blank(cells[count - 1])) --count;
    if (count == 0) return false;
    if (is_header(row.text)) {
      remark("Skipped lines that repeat the header.");
      return false;
    }
    // Text with tabs is often written with no thought for quotes.
    if (row.has_open_quote && outline_.dialect.separator != '\t') return reject(row, "a quote is never closed");
    if (count > width_) return mend_wide(row, {cells, count});
    if (row.cells >= width_) return true;

    const bool is_cut = row.text.end() == text_.end();
    if (row.cells == 1 || is_cut) return reject(row, count_mismatch(row.cells));
    std::fill(cells + row.cells, cells + width_, Span{});
    remark("Some rows have fewer cells than there are columns, so their last columns are null.");
    return true;
  }

  bool mend_wide(const Splitter::Row& row, std::span<const Span> cells) {
    constexpr size_t kRunOfNewColumns = 5;
    if (!keeps_wide_rows_ || cells.size() >= kMostColumns) {
      if (++wide_run_ < kRunOfNewColumns || keeps_wide_rows_) return reject(row, count_mismatch(cells.size()));
      is_wider_ = true;
      throw Misfit("The rows gain columns that the header does not name.");
    }
    while (columns_.size() < cells.size()) {
      std::string name = name_by_place(columns_.size());
      while (std::ranges::contains(outline_.names, name)) name += "_2";
      columns_.push_back(records_.column(name));
    }
    remark(fmt::format("Some rows have more cells than the header has names. They are kept, from {} on.",
                       name_by_place(width_)));
    const Record record{.row = records_.rows() + pending_, .line = first_line_ + row.line};
    for (size_t i = width_; i < cells.size(); ++i) {
      if (columns_[i] != nullptr) columns_[i]->add(record, Value::cell(splitter_.cell(cells[i])));
    }
    return true;
  }

  std::string count_mismatch(size_t cells) const { return fmt::format("{}, not {}", count_of(cells, "cell"), width_); }

  bool reject(const Splitter::Row& row, std::string reason) {
    report_.rejects.push_back(
        {.line = first_line_ + row.line, .reason = std::move(reason), .text = std::string(row.text)});
    return false;
  }

  void remark(std::string_view sentence) {
    if (!std::ranges::contains(report_.remarks, sentence)) report_.remarks.emplace_back(sentence);
  }

  // Of the pending rows, all or all but one.
  void hand_over(size_t rows) {
    Cells cells{.text = splitter_.cell_text(),
                .stride = width_,
                .first_row = records_.add_rows({lines_.data(), rows}),
                .lines = {lines_.data(), rows}};
    for (size_t i = 0; i < width_; ++i) {
      cells.spans = row_at(0) + i;
      if (columns_[i] != nullptr) columns_[i]->add_cells(cells);
    }
    pending_ -= rows;
    std::copy_n(row_at(rows), pending_ * width_, row_at(0));
    lines_[0] = lines_[rows];
  }

  std::string_view text_;
  uint32_t first_line_;
  const Outline& outline_;
  size_t width_;
  std::atomic<bool>& is_wider_;
  bool keeps_wide_rows_;
  RecordSink& records_;
  std::vector<ColumnSink*> columns_;
  Splitter splitter_;

  // The rows that the sink has not got yet.
  Bytes spans_;
  std::vector<uint32_t> lines_;
  size_t pending_ = 0;

  size_t wide_run_ = 0;
  BlockReport report_;
};

}  // namespace

BlockReport read_block_rows(std::string_view block, BlockPlace place, const Outline& outline,
                            std::atomic<bool>& is_wider, RecordSink& records) {
  if (place.first) block.remove_prefix(std::min(outline.preamble_bytes, block.size()));
  return BlockRows(block, place.first ? outline.preamble_lines : 0, outline, is_wider, records).read(place.last);
}

}  // namespace footfall
