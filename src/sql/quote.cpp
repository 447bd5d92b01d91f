#include "sql/quote.h"

namespace footfall {
namespace {

std::string enclose(std::string_view text, char quote) {
  std::string quoted(1, quote);
  for (const char c : text) quoted.append(c == quote ? 2 : 1, c);
  return quoted + quote;
}

}  // namespace

std::string quote_name(std::string_view name) { return enclose(name, '"'); }

std::string quote_text(std::string_view text) { return enclose(text, '\''); }

}  // namespace footfall
