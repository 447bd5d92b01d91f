#include "formats/json/arrangement.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace footfall::json {
namespace {

char char_at(std::string_view text, size_t at) { return at < text.size() ? text[at] : '\0'; }
char char_after(std::string_view text, size_t at) { return char_at(text, skip_filler(text, at + 1)); }

// After any comments and Markdown fences, which are rejects but should not hide the layout.
size_t first_value(std::string_view head) {
  size_t at = skip_filler(head, 0);
  while (std::string_view("/#`").contains(char_at(head, at))) at = skip_filler(head, head.find('\n', at));
  return at;
}

bool opens_object(std::string_view text, size_t at) {
  return char_at(text, at) == '{' && (char_after(text, at) == '"' || char_after(text, at) == '}');
}

bool opens_records(std::string_view text, size_t at) { return char_at(text, at) == '[' && char_after(text, at) == '{'; }

bool has_array_of_objects(std::string_view text) {
  size_t at = text.find('[');
  while (at != kNowhere && !opens_records(text, at)) at = text.find('[', at + 1);
  return at != kNowhere;
}

// Whether the key is one by which an API describes its answer.
bool describes_page(std::string_view key) {
  constexpr auto kWords = std::to_array<std::string_view>(
      {"code",   "count",   "crs",    "error",  "errors", "hasmore", "href",     "info", "kind",     "limit",
       "links",  "message", "object", "offset", "ok",     "schema",  "self",     "size", "skip",     "start",
       "status", "success", "took",   "total",  "type",   "version", "warnings", "next", "previous", "prev"});
  constexpr auto kParts = std::to_array<std::string_view>(
      {"meta", "page", "pagin", "cursor", "result", "totalcount", "totalitems", "totalrecords", "totalrows", "odata",
       "apiversion", "requestid", "generated", "exported", "nexturl", "nextlink", "nexttoken", "statuscode"});
  std::string word = lower_case(key);
  std::erase_if(word, [](char c) { return c == '_' || c == '-'; });
  return std::ranges::contains(kWords, word) ||
         std::ranges::any_of(kParts, [&](std::string_view part) { return word.contains(part); });
}

// The members of the object at `start`, up to any fault.
Glimpse glimpse_of(std::string_view head, size_t start) {
  Glimpse members;
  for (size_t at = skip_filler(head, start + 1); at < head.size();) {
    const std::optional<MemberStart> member = member_at(head, at);
    if (!member || member->value == kNowhere) break;
    const size_t end = std::min(value_end(head, member->value), head.size());
    members.emplace_back(member->key, trim(head.substr(member->value, end - member->value)));
    at = skip_filler(head, end);
    if (char_at(head, at) != ',') break;
    at = skip_filler(head, at + 1);
  }
  return members;
}

// The keys from an object to its records. Empty if it is no wrapper, as far as its text goes.
Names path_within(std::string_view object, int levels) {
  constexpr auto kHolders = std::to_array<std::string_view>({"data", "response", "result", "results", "_embedded"});
  Names path;
  for (const auto& [key, value] : glimpse_of(object, 0)) {
    const bool may_hold = levels > 1 && value.starts_with('{') && std::ranges::contains(kHolders, key);
    Names found = may_hold ? path_within(value, levels - 1) : Names();
    if ((!found.empty() || opens_records(value, 0)) && path.empty() && key != "links" && key != "errors") {
      path = std::move(found);
      path.emplace(path.begin(), key);
    } else if (!describes_page(key)) {
      return {};
    }
  }
  return path;
}

// Whether most objects that start a line also end on it, and none is laid out over several.
bool is_in_lines(std::string_view head) {
  size_t single = 0;
  size_t others = 0;
  for (size_t at = skip_filler(head, 0); at < head.size();) {
    const size_t line_end = head.find('\n', at);
    const size_t end = head[at] == '{' ? value_end(head, at) : kNowhere;
    if (end != kNowhere && end <= line_end) {
      // Objects with nothing between them may fill a line of any length, and one alone in its file needs no newline.
      if (single == 0 && line_end == kNowhere) return false;
      ++single;
    } else if (head[at] == '{' && line_end != kNowhere) {
      const bool opens_alone = skip_filler(head, at + 1) > line_end;
      if (end != kNowhere && head[end - 1] == '}' && (opens_alone || single == 0)) return false;
      if (end == kNowhere && single == 0 && head.find("\n{\"", at) == kNowhere) return false;
      others += opens_alone ? 1 : 0;
    }
    at = skip_filler(head, line_end);
  }
  return single >= others;
}

}  // namespace

bool looks_like_json(std::string_view head) {
  const size_t start = first_value(head);
  if (opens_object(head, start) || opens_records(head, start)) return true;
  if (char_at(head, start) == '[' && char_after(head, start) == ']') return true;
  // A log's other messages, or the end of a line that was cut, may come first.
  const std::vector<std::string_view> lines = split(trim(head), '\n');
  const auto is_object = [](std::string_view line) { return opens_object(line, 0) && trim(line).ends_with('}'); };
  return 2 * std::ranges::count_if(lines, is_object) >= std::max<int64_t>(std::ssize(lines), 1);
}

Arrangement arrangement_of(std::string_view head) {
  const size_t start = first_value(head);
  if (opens_object(head, start) && has_array_of_objects(head)) {
    Names path = path_within(head.substr(start), /*levels=*/3);
    const bool is_alone = !path.empty() && char_at(head, skip_filler(head, value_end(head, start))) != '{';
    if (is_alone) return {.enclosed = true, .path = std::move(path)};
  }
  return unwrapped_arrangement_of(head);
}

Arrangement unwrapped_arrangement_of(std::string_view head) {
  const size_t start = first_value(head);
  // Not "[warn] ...", with which a log may begin.
  if (char_at(head, start) == '[' && std::string_view("{[]\"n\0", 6).contains(char_after(head, start))) {
    return {.enclosed = true};
  }
  return {.in_lines = is_in_lines(head)};
}

std::vector<Glimpse> first_records(std::string_view head, const Arrangement& arrangement) {
  constexpr size_t kFew = 20;
  std::vector<Glimpse> records;
  RecordCursor cursor(head, arrangement);
  for (size_t at = cursor.next(0); at != kNowhere && records.size() < kFew; at = cursor.next(cursor.end_of(at))) {
    if (head[at] == '{') records.push_back(glimpse_of(head, at));
  }
  return records;
}

RecordCursor::RecordCursor(std::string_view text, const Arrangement& arrangement)
    : text_(text), in_lines_(arrangement.in_lines), enclosed_(arrangement.enclosed), path_(arrangement.path) {
  if (enclosed_ && text.starts_with(',')) depth_ = path_.size() + 1;
}

size_t RecordCursor::next(size_t at) {
  while (at != kNowhere) {
    at = skip_filler(text_, at);
    const bool at_comma = char_at(text_, at) == ',';
    if (at_comma ? in_array() && enclosed_ : depth_ == 0) cut_ = at;
    if (at == text_.size()) break;
    if (at_comma) {
      ++at;
    } else if (depth_ > 0 && text_[at] == (in_array() ? ']' : '}')) {
      --depth_;
      ++at;
    } else if (depth_ == 0 && !in_lines_ && opens_next_level(at)) {
      ++depth_;
      ++at;
    } else if (depth_ > 0 && !in_array() && member_at(text_, at)) {
      at = pass_member(at);
    } else {
      return at;
    }
  }
  return kNowhere;
}

size_t RecordCursor::pass_member(size_t at) {
  const auto [key, value] = *member_at(text_, at);
  if (value == kNowhere) return kNowhere;
  if (key == path_[depth_ - 1] && opens_next_level(value)) {
    ++depth_;
    return value + 1;
  }
  constexpr size_t kMostNamed = 20;
  if (passed_over_.size() < kMostNamed && !std::ranges::contains(passed_over_, key)) passed_over_.emplace_back(key);
  return value_end(text_, value);
}

size_t RecordCursor::end_of(size_t start) const {
  if (in_lines_) return text_.find('\n', start);
  if (depth_ > 0 || text_[start] == '{') return value_end(text_, start);
  // Text that is not JSON is one reject, up to the next record.
  for (size_t end = text_.find('\n', start); end != kNowhere; end = text_.find('\n', end + 1)) {
    if (end + 1 == text_.size() || text_[end + 1] == '{' || text_[end + 1] == '[') return end;
  }
  return kNowhere;
}

bool RecordCursor::allows(size_t start, size_t end) const {
  if (!in_lines_) return true;
  if (text_.substr(start, end - start).contains('\n')) return false;
  if (char_at(text_, end) == '\n') return true;
  const size_t after = text_.find_first_not_of(std::string_view(" ,\t\r\0", 5), end);
  return after == kNowhere || text_[after] == '\n' || char_at(text_, skip_filler(text_, after)) == '{';
}

size_t whole_records(std::string_view bytes, const Arrangement& arrangement) {
  if (arrangement.in_lines) return bytes.rfind('\n') + 1;
  RecordCursor cursor(bytes, arrangement);
  for (size_t at = cursor.next(0); at != kNowhere;) at = cursor.next(cursor.end_of(at));
  return cursor.cut();
}

}  // namespace footfall::json
