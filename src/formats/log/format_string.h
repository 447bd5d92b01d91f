// Reads an nginx log_format or an Apache LogFormat, bare or as it stands in the server's configuration.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace footfall {

struct FormatString {
  struct Variable {
    // As nginx names it, for Apache too, without the `$`.
    std::string name;
    // The text between it and the next.
    std::string after;
  };

  std::string start;
  std::vector<Variable> variables;
  bool has_escapes = true;
};

// Throws UsageError.
FormatString parse_format_string(std::string_view text);

}  // namespace footfall
