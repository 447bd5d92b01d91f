// SQL as a flat list of words, for the questions that need no parser. Any text is accepted.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace footfall::sql {

struct Token {
  // An unfinished string, quoted name or comment runs to the end of the text. Other comments make no token.
  enum class Kind : uint8_t { kWord, kQuotedName, kString, kSymbol, kUnfinished };

  Kind kind;
  // As written: a view of the SQL.
  std::string_view text;

  // Whether it is this keyword or symbol, or one of these.
  bool is(std::string_view word) const;
  bool is_any(std::initializer_list<std::string_view> words) const;
  // Without its quotes.
  std::string name() const;
};

std::vector<Token> tokenize(std::string_view sql);

// Without the semicolons, and without empty ones.
std::vector<std::string> split_statements(std::string_view sql);

// Offers each query that stands inside the text to `replace`. Where that gives nothing, those inside it are offered.
std::string replace_inner_queries(std::string_view sql,
                                  const std::function<std::optional<std::string>(const std::string&)>& replace);

}  // namespace footfall::sql
