#include "formats/csv/splitter.h"

#include <cstring>

namespace footfall {
namespace {

// A quote that nothing closes within this many bytes is a stray one.
constexpr uint32_t kLongestQuotedCell = uint32_t{32} << 20;

}  // namespace

bool Quotes::is_escaped(uint32_t quote) const {
  uint32_t first = quote;
  while (first > 0 && text_[first - 1] == '\\') --first;
  return (quote - first) % 2 == 1;
}

Quotes::Closing Quotes::close(uint32_t opening) const {
  Closing closing;
  ByteMap::Cursor cursor = map_.from(opening + 1);
  while (true) {
    closing.quote = cursor.next();
    if (closing.quote - opening > kLongestQuotedCell) return {.outcome = Closing::kStray};
    if (closing.quote == text_.size()) return {.outcome = Closing::kPastEnd};
    if (text_[closing.quote] != '"') {
      ++closing.newlines;
    } else if (dialect_.backslashes && is_escaped(closing.quote)) {
      continue;
    } else if (closing.quote + 1 < text_.size() && text_[closing.quote + 1] == '"') {
      closing.has_escapes = true;
      cursor.next();
    } else {
      break;
    }
  }
  const auto ends_cell = [&](uint32_t at) {
    return at == text_.size() || text_[at] == dialect_.separator || text_[at] == dialect_.newline;
  };
  closing.cell_end = closing.quote + 1;
  while (!ends_cell(closing.cell_end) && (text_[closing.cell_end] == ' ' || text_[closing.cell_end] == '\r')) {
    ++closing.cell_end;
  }
  closing.outcome = ends_cell(closing.cell_end) ? Closing::kFound : Closing::kStray;
  return closing;
}

bool Quotes::starts_cell(uint32_t quote) const {
  for (; quote > 0; --quote) {
    const char before = text_[quote - 1];
    if (before == dialect_.separator || before == dialect_.newline) return true;
    if (before != ' ') return false;
  }
  return true;
}

size_t Quotes::whole_records() const {
  size_t whole = 0;
  ByteMap::Cursor cursor = map_.from(0);
  for (uint32_t at = cursor.next(); at < text_.size(); at = cursor.next()) {
    if (text_[at] != '"') {
      whole = at + 1;
    } else if (starts_cell(at)) {
      const Closing closing = close(at);
      if (closing.outcome == Closing::kPastEnd) break;
      if (closing.outcome == Closing::kFound) cursor = map_.from(closing.cell_end);
    }
  }
  return whole;
}

uint32_t Splitter::split_with_care(Cells::Span& span, bool is_first) {
  const uint32_t plain_end = span.end;
  uint32_t opening = span.begin;
  while (opening < plain_end && text_[opening] == ' ') ++opening;
  if (dialect_.spaced && !is_first && opening > span.begin) ++span.begin;
  if (opening == plain_end || text_[opening] != '"') return plain_end;

  if (!quotes_) quotes_.emplace(text_, dialect_);
  const Quotes::Closing closing = quotes_->close(opening);
  if (closing.outcome != Quotes::Closing::kFound) {
    const size_t next = text_.find_first_of(std::string{'"', dialect_.newline}, opening + 1);
    has_open_quote_ = has_open_quote_ || next == std::string_view::npos || text_[next] != '"';
    return plain_end;
  }
  span = {.begin = opening + 1, .end = closing.quote};
  lines_ += closing.newlines;
  if (closing.has_escapes || dialect_.backslashes) unescape(span);
  return closing.cell_end;
}

void Splitter::unescape(Cells::Span& span) {
  if (unescaped_.size() == 0) {
    unescaped_.resize(text_.size() + kBlockPadding);
    std::memcpy(unescaped_.data(), text_.data(), text_.size());
  }
  const std::string_view cell = text_.substr(span.begin, span.end - span.begin);
  char* out = unescaped_.data() + span.begin;
  for (size_t at = 0; at < cell.size();) {
    const size_t mark = dialect_.backslashes ? cell.find_first_of("\"\\", at) : cell.find('"', at);
    out += cell.copy(out, mark - at, at);
    if (mark == std::string_view::npos) break;
    const bool escapes = mark + 1 < cell.size() && (cell[mark + 1] == '"' || cell[mark + 1] == '\\');
    at = escapes ? mark + 2 : mark + 1;
    *out++ = cell[at - 1];
  }
  span.end = out - unescaped_.data();
}

}  // namespace footfall
