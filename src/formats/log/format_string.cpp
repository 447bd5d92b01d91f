#include "formats/log/format_string.h"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "formats/log/escapes.h"

namespace footfall {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

bool is_in_name(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_'; }
bool has_variable(std::string_view text) { return text.find_first_of("$%") != kNowhere; }

// Whether the format stands in a configuration file's quotes, rather than merely beginning with a quoted field.
bool is_quoted(std::string_view text) {
  const size_t open = text.find_first_of("'\"");
  if (open == kNowhere || has_variable(text.substr(0, open))) return false;
  if (open > 0) return is_in_name(text[0]) && std::string_view(" \t\n").contains(text[open - 1]);
  const size_t close = find_unescaped(text, "\"", 1);
  return text[0] == '\'' || text.contains("\\\"") || (close != kNowhere && !has_variable(text.substr(close)));
}

// The quoted pieces, joined. What lies between them is the directive, the format's name and comments.
std::string quoted_pieces(std::string_view text) {
  std::string joined;
  for (size_t open = text.find_first_of("'\"#"); open != kNowhere; open = text.find_first_of("'\"#")) {
    const bool is_comment = text[open] == '#';
    const size_t close = find_unescaped(text, is_comment ? "\n" : text.substr(open, 1), open + 1);
    if (close == kNowhere && is_comment) break;
    if (close == kNowhere) throw UsageError("A quote in --log-format is never closed: {}", excerpt(text.substr(open)));
    if (!is_comment) joined += text.substr(open + 1, close - open - 1);
    text.remove_prefix(close + 1);
  }
  return joined;
}

std::string without_escapes(std::string_view text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\\' || i + 1 == text.size() || !std::string_view("\"'\\tn\n").contains(text[i + 1])) {
      plain += text[i];
    } else if (const char escaped = text[++i]; escaped != 'n' && escaped != '\n') {
      plain += escaped == 't' ? '\t' : escaped;
    }
  }
  return plain;
}

std::string_view take_braced(std::string_view& text) {
  if (!text.starts_with('{')) return {};
  const size_t close = text.find('}');
  if (close == kNowhere) throw UsageError("A brace in --log-format is never closed: {}", excerpt(text));
  return std::exchange(text, text.substr(close + 1)).substr(1, close - 1);
}

std::string as_name(std::string_view text) {
  std::string name = lower_case(text);
  std::ranges::replace_if(name, std::not_fn(is_in_name), '_');
  return name;
}

// `text` follows a `$`. The name is empty if that is only text.
std::string take_nginx_variable(std::string_view& text) {
  if (text.starts_with('{')) return as_name(take_braced(text));
  const size_t length = std::ranges::find_if_not(text, is_in_name) - text.begin();
  return as_name(std::exchange(text, text.substr(length)).substr(0, length));
}

struct Directive {
  char letter;
  // "*" is any, and is added to the name.
  std::string_view argument;
  std::string_view name;
};

constexpr auto kApacheDirectives = std::to_array<Directive>({
    {'a', "", "remote_addr"},
    {'a', "c", "peer_addr"},
    {'A', "", "server_addr"},
    {'b', "", "body_bytes_sent"},
    {'B', "", "body_bytes_sent"},
    {'C', "*", "cookie_"},
    {'D', "", "request_microseconds"},
    {'e', "*", ""},
    {'f', "", "request_filename"},
    {'h', "", "remote_host"},
    {'h', "c", "peer_host"},
    {'H', "", "server_protocol"},
    {'i', "*", "http_"},
    {'I', "", "request_length"},
    {'k', "", "connection_requests"},
    {'l', "", "ident"},
    {'L', "*", "log_id"},
    {'m', "", "request_method"},
    {'n', "*", ""},
    {'o', "*", "sent_http_"},
    {'O', "", "bytes_sent"},
    {'p', "", "server_port"},
    {'p', "canonical", "server_port"},
    {'p', "local", "server_port"},
    {'p', "remote", "remote_port"},
    {'P', "", "pid"},
    {'P', "*", ""},
    {'q', "", "query_string"},
    {'r', "", "request"},
    {'R', "", "handler"},
    {'s', "", "status"},
    {'S', "", "bytes_transferred"},
    {'T', "", "request_time"},
    {'T', "s", "request_time"},
    {'T', "ms", "request_milliseconds"},
    {'T', "us", "request_microseconds"},
    {'u', "", "remote_user"},
    {'U', "", "uri"},
    {'v', "", "server_name"},
    {'V', "", "host"},
    {'x', "*", ""},
    {'X', "", "connection_status"},
});

class Parser {
 public:
  FormatString parse(std::string_view text) && {
    const bool is_nginx = std::ranges::count(text, '$') > std::ranges::count(text, '%');
    while (!text.empty()) {
      const char c = text.front();
      text.remove_prefix(1);
      if (!is_nginx && c == '%') {
        take_apache_directive(text);
      } else if (const std::string name = is_nginx && c == '$' ? take_nginx_variable(text) : ""; !name.empty()) {
        add(name);
      } else {
        literal() += c;
      }
    }
    return std::move(format_);
  }

 private:
  std::string& literal() { return format_.variables.empty() ? format_.start : format_.variables.back().after; }

  bool follows(std::string_view name) const {
    return !format_.variables.empty() && format_.variables.back().name == name;
  }

  void add(const std::string& name) {
    const bool is_query = name == "is_args" || name == "args" || name == "query_string";
    if (is_query && literal().empty() && (follows("uri") || follows("request_uri"))) {
      format_.variables.back().name = "request_uri";
    } else {
      format_.variables.push_back({.name = name});
    }
  }

  void add_apache_time(std::string_view pattern) {
    if (pattern.empty()) {
      literal() += '[';
      add("time_local");
      literal() += ']';
    } else if (follows("time_local") && literal().size() == 1 && std::string_view(" .,:T").contains(literal())) {
      // The next piece of one time, as in %{%F %T}t.%{msec_frac}t.
      literal().clear();
    } else if (!follows("time_local") || !literal().empty()) {
      if (pattern.starts_with('[')) literal() += '[';
      add("time_local");
    }
    if (pattern.ends_with(']')) literal() += ']';
  }

  void take_apache_directive(std::string_view& text) {
    const char* start = text.begin();
    text.remove_prefix(std::min(text.find_first_not_of("<>!,0123456789"), text.size()));
    const std::string_view argument = take_braced(text);
    const char letter = text.empty() ? '\0' : text.front();
    text.remove_prefix(text.empty() ? 0 : 1);
    const auto* known = std::ranges::find_if(kApacheDirectives, [&](const Directive& directive) {
      return directive.letter == letter && (directive.argument == argument || directive.argument == "*");
    });
    if (letter == '%') {
      literal() += '%';
    } else if (letter == 't') {
      add_apache_time(argument);
    } else if (known != kApacheDirectives.end() && !(known->name.empty() && argument.empty())) {
      add(std::string(known->name) + (known->argument == "*" ? as_name(argument) : ""));
    } else {
      throw UsageError(
          "'%{}' in --log-format is not a known Apache directive. Write %{{NAME}}e in its place to read "
          "the field as the column NAME.",
          excerpt({start, text.begin()}));
    }
  }

  FormatString format_;
};

}  // namespace

FormatString parse_format_string(std::string_view text) {
  text = trim(text);
  const std::string plain = without_escapes(is_quoted(text) ? quoted_pieces(text) : std::string(text));
  FormatString format = Parser().parse(trim(plain));
  if (format.variables.empty()) {
    throw UsageError(
        "--log-format has no $variable or %directive: '{}'. Put it in single quotes, so that the shell "
        "leaves it alone.",
        excerpt(text));
  }
  format.has_escapes = !text.contains("escape=none");
  return format;
}

}  // namespace footfall
