#include <gtest/gtest.h>

#include <algorithm>

#include "base/random.h"
#include "formats/csv/splitter.h"
#include "formats/typing/spellings.h"

namespace footfall {
namespace {

struct NaiveRow {
  Names cells;
  size_t line = 0;
  size_t end = 0;

  bool operator==(const NaiveRow&) const = default;
};

// A character at a time, by the rule in splitter.h.
class NaiveSplitter {
 public:
  NaiveSplitter(std::string text, Dialect dialect) : text_(std::move(text)), dialect_(dialect) {}

  std::vector<NaiveRow> rows() {
    std::vector<NaiveRow> rows;
    while (at_ < text_.size()) {
      NaiveRow& row = rows.emplace_back();
      row.line = std::count(text_.data(), &text_[at_], dialect_.newline);
      do {
        const auto cell = quoted_cell();
        row.cells.push_back(cell ? *cell : plain_cell(row.cells.empty()));
      } while (!ends_row(at_++));
      row.end = std::min(at_, text_.size());
    }
    return rows;
  }

 private:
  bool ends_row(size_t at) const { return at == text_.size() || text_[at] == dialect_.newline; }
  bool ends_cell(size_t at) const { return ends_row(at) || text_[at] == dialect_.separator; }

  std::string plain_cell(bool is_first) {
    if (dialect_.spaced && !is_first && text_[at_] == ' ') ++at_;
    std::string cell;
    while (!ends_cell(at_)) cell += text_[at_++];
    while (ends_row(at_) && cell.ends_with('\r')) cell.pop_back();
    return cell;
  }

  std::optional<std::string> quoted_cell() {
    size_t at = at_;
    while (text_[at] == ' ') ++at;
    if (text_[at] != '"') return std::nullopt;
    std::string cell;
    for (++at; at < text_.size(); cell += text_[at++]) {
      const char next = text_[at + 1];
      if (text_[at] == '"' && next != '"') break;
      if (text_[at] == '"' || (dialect_.backslashes && text_[at] == '\\' && (next == '"' || next == '\\'))) ++at;
    }
    if (at++ == text_.size()) return std::nullopt;
    while (!ends_cell(at) && (text_[at] == ' ' || text_[at] == '\r')) ++at;
    if (!ends_cell(at)) return std::nullopt;
    at_ = at;
    return cell;
  }

  std::string text_;
  Dialect dialect_;
  size_t at_ = 0;
};

std::string random_text(Random& random, std::string_view alphabet, size_t size) {
  std::string text;
  while (text.size() < size) text += alphabet[random.below(alphabet.size())];
  return text;
}

std::vector<NaiveRow> split_quickly(std::string_view text, const Dialect& dialect) {
  std::vector<NaiveRow> rows;
  const Bytes spans(Splitter::kMostCells * sizeof(Cells::Span));
  for (Splitter splitter(text, dialect); !splitter.done();) {
    const Splitter::Row split = splitter.next(spans.data<Cells::Span>());
    NaiveRow& row = rows.emplace_back(Names(), split.line, splitter.place());
    for (size_t i = 0; i < split.cells; ++i) row.cells.emplace_back(splitter.cell(spans.data<Cells::Span>()[i]));
  }
  return rows;
}

TEST(Splitter, AgreesWithNaiveModelWhereverItIsCut) {
  Random random(1);
  for (int round = 0; round < 3000; ++round) {
    const Dialect dialect{.separator = random.chance(0.8) ? ',' : '\t',
                          .newline = random.chance(0.8) ? '\n' : '\r',
                          .spaced = random.chance(0.2),
                          .backslashes = random.chance(0.2)};
    const std::string_view alphabet = round % 2 == 0 ? "a,,\"\"\n\r \t\\" : "abcdefghijklmnopqrstuvwxyz,,,\"\n";
    const size_t size = random.below(300);
    const std::string padded = random_text(random, alphabet, size + kBlockPadding);
    const std::string_view text(padded.data(), size);
    const std::vector<NaiveRow> rows = NaiveSplitter(std::string(text), dialect).rows();
    ASSERT_EQ(split_quickly(text, dialect), rows) << text;

    const size_t whole = Quotes(text.substr(0, random.below(size + 1)), dialect).whole_records();
    const std::vector<NaiveRow> first = split_quickly(text.substr(0, whole), dialect);
    ASSERT_LE(first.size(), rows.size()) << text;
    ASSERT_TRUE(std::ranges::equal(first, std::span(rows).first(first.size()))) << text << " cut at " << whole;
  }
}

TEST(PlainInteger, AgreesWithReadingNumeral) {
  Random random(2);
  for (int round = 0; round < 20000; ++round) {
    const std::string padded = random_text(random, round % 2 == 0 ? "0123456789" : "01234567890123456789/:-", 40);
    const std::string_view cell(padded.data(), random.below(17));
    const auto number = cell.contains('-') ? std::nullopt : numeral_of(Value::cell(cell), DecimalMark::kPoint);
    ASSERT_EQ(is_plain_integer(cell), number.has_value()) << cell;
    ASSERT_TRUE(!number || number->digits == value_of_digits(cell)) << cell;
  }
}

}  // namespace
}  // namespace footfall
