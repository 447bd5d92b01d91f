#include "sql/tokens.h"

#include <algorithm>
#include <span>
#include <utility>

#include "base/text.h"

namespace footfall::sql {
namespace {

using Kind = Token::Kind;
constexpr size_t kNoEnd = std::string_view::npos;

bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || static_cast<unsigned char>(c) >= 0x80;
}

size_t word_end(std::string_view text, size_t at, bool with_dollars) {
  while (at < text.size() && (is_letter(text[at]) || is_digit(text[at]) || (with_dollars && text[at] == '$'))) ++at;
  return at;
}

size_t quoted_end(std::string_view text, size_t opening, bool with_backslashes) {
  for (size_t at = opening + 1; at < text.size(); ++at) {
    if (with_backslashes && text[at] == '\\') {
      ++at;
    } else if (text[at] == text[opening]) {
      ++at;
      if (at == text.size() || text[at] != text[opening]) return at;
    }
  }
  return kNoEnd;
}

// Block comments nest.
size_t comment_end(std::string_view text) {
  size_t depth = 0;
  for (size_t at = 0; at < text.size();) {
    const std::string_view pair = text.substr(at, 2);
    at += pair == "/*" || pair == "*/" ? 2 : 1;
    if (pair == "/*") ++depth;
    if (pair == "*/" && --depth == 0) return at;
  }
  return kNoEnd;
}

// The kind and length of what the text starts with. Blanks and comments have no kind.
std::pair<std::optional<Kind>, size_t> scan(std::string_view text) {
  if (static_cast<unsigned char>(text[0]) <= ' ') return {std::nullopt, 1};
  if (text.starts_with("--")) return {std::nullopt, std::min(text.find_first_of("\r\n"), text.size())};
  if (text.starts_with("/*")) return {std::nullopt, comment_end(text)};
  if (text[0] == '"') return {Kind::kQuotedName, quoted_end(text, 0, false)};
  if (text[0] == '\'') return {Kind::kString, quoted_end(text, 0, false)};
  if (same_name(text.substr(0, 2), "e'")) return {Kind::kString, quoted_end(text, 1, true)};
  if (text[0] == '$') {
    const std::string_view tag = text.substr(0, word_end(text, 1, false) + 1);
    if (tag.size() < 2 || !tag.ends_with('$') || is_digit(tag[1])) return {Kind::kSymbol, 1};
    const size_t closing = text.find(tag, tag.size());
    return {Kind::kString, closing == kNoEnd ? kNoEnd : closing + tag.size()};
  }
  const size_t length = word_end(text, 0, true);
  return {length > 0 ? Kind::kWord : Kind::kSymbol, std::max<size_t>(length, 1)};
}

// The tokens before the first parenthesis that closes more than they opened.
size_t enclosed_count(std::span<const Token> tokens) {
  size_t depth = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].is("(")) ++depth;
    if (tokens[i].is(")") && depth-- == 0) return i;
  }
  return tokens.size();
}

}  // namespace

bool Token::is(std::string_view word) const { return same_name(text, word); }

bool Token::is_any(std::initializer_list<std::string_view> words) const {
  return std::ranges::any_of(words, [this](std::string_view word) { return is(word); });
}

std::string Token::name() const {
  if (kind != Kind::kQuotedName && kind != Kind::kString) return std::string(text);
  std::string name;
  for (size_t at = 1; at + 1 < text.size(); at += text[at] == text[0] ? 2 : 1) name += text[at];
  return name;
}

std::vector<Token> tokenize(std::string_view sql) {
  std::vector<Token> tokens;
  while (!sql.empty()) {
    const auto [kind, length] = scan(sql);
    if (length == kNoEnd) {
      tokens.push_back({Kind::kUnfinished, sql});
      break;
    }
    if (kind) tokens.push_back({*kind, sql.substr(0, length)});
    sql.remove_prefix(length);
  }
  return tokens;
}

std::vector<std::string> split_statements(std::string_view sql) {
  std::vector<std::string> statements;
  std::string_view statement;
  for (const Token& token : tokenize(sql)) {
    if (!token.is(";")) {
      statement = {statement.empty() ? token.text.begin() : statement.begin(), token.text.end()};
    } else if (!statement.empty()) {
      statements.emplace_back(std::exchange(statement, {}));
    }
  }
  if (!statement.empty()) statements.emplace_back(statement);
  return statements;
}

std::string replace_inner_queries(std::string_view sql,
                                  const std::function<std::optional<std::string>(const std::string&)>& replace) {
  const std::vector<Token> tokens = tokenize(sql);
  std::string replaced;
  const auto* copied = sql.begin();
  for (size_t i = 1; i < tokens.size(); ++i) {
    const bool starts_query = tokens[i].is_any({"select", "with"}) ||
                              (tokens[i].is("from") && tokens[i - 1].is_any({"(", "as", "explain", "analyze"}));
    if (!starts_query) continue;
    const size_t last = i + enclosed_count(std::span(tokens).subspan(i)) - 1;
    if (const auto query = replace({tokens[i].text.begin(), tokens[last].text.end()})) {
      replaced.append(copied, tokens[i].text.begin()).append(*query);
      copied = tokens[last].text.end();
      i = last;
    }
  }
  return replaced.append(copied, sql.end());
}

}  // namespace footfall::sql
