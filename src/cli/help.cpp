#include "cli/help.h"

#include <fmt/ranges.h>

#include "base/text.h"
#include "cli/command_line.h"
#include "commands/registry.h"

namespace footfall {
namespace {

constexpr size_t kHelpWidth = 100;
constexpr size_t kPageWidth = 120;

// The text as lines of at most `width`, the later ones indented. The first is taken to start at the indent.
std::string wrap(std::string_view text, size_t width, size_t indent = 0) {
  std::string lines;
  size_t column = indent;
  for (const std::string_view word : split(text, ' ')) {
    if (column > indent && column + 1 + word.size() > width) {
      lines += "\n" + std::string(indent, ' ');
      column = indent;
    } else if (column > indent) {
      lines += ' ';
      ++column;
    }
    lines += word;
    column += word.size();
  }
  return lines + "\n";
}

std::string entry(std::string_view term, std::string_view meaning) {
  constexpr size_t kIndent = 32;
  return fmt::format("  {:{}} {}", term, kIndent - 3, wrap(meaning, kHelpWidth, kIndent));
}

std::string spelling(const Parameter& parameter) {
  if (parameter.positional) return parameter.value + (parameter.repeats ? "..." : "");
  return "--" + parameter.name + (parameter.is_flag() ? "" : " " + parameter.value);
}

std::string meaning(const Parameter& parameter) {
  std::string text = parameter.help;
  if (parameter.repeats && !parameter.positional) text += " May be repeated.";
  if (!parameter.fallback.empty()) text += fmt::format(" By default, {}.", parameter.fallback);
  return text;
}

std::string usage(const Command& command) {
  std::string text = "footfall " + command.name;
  for (const Parameter& parameter : command.parameters) {
    if (parameter.required) {
      text += " " + spelling(parameter);
    } else if (parameter.positional) {
      text += " [" + spelling(parameter) + "]";
    }
  }
  return text + " [OPTIONS]";
}

std::string entries(const Parameters& parameters) {
  std::string text;
  for (const Parameter& parameter : parameters) text += entry(spelling(parameter), meaning(parameter));
  return text;
}

std::string examples(const Command& command, std::string_view indent) {
  std::string text;
  for (const std::string& example : command.examples) text += fmt::format("{}footfall {}\n", indent, example);
  return text;
}

std::string markdown_table(const Parameters& parameters) {
  if (parameters.empty()) return {};
  std::string text = "\n| parameter | meaning |\n|---|---|\n";
  for (const Parameter& parameter : parameters) {
    text += fmt::format("| `{}` | {} |\n", fmt::join(split(spelling(parameter), '|'), "\\|"), meaning(parameter));
  }
  return text;
}

}  // namespace

std::string general_help() {
  std::string text = "Footfall answers \"who did what\" from raw activity files.\n\n";
  text += "Usage: footfall COMMAND [OPTIONS]\n\nCommands:\n";
  for (const Command& command : all_commands()) text += entry(command.name, command.summary);
  return text + "\nOptions of every command:\n" + entries(common_parameters()) +
         "\nStart with:\n  footfall sessions access.log\n  footfall help sessions\n";
}

std::string command_help(const Command& command) {
  return fmt::format("{}.\n\nUsage: {}\n\n{}\nExamples:\n{}\nParameters:\n{}", command.summary, usage(command),
                     wrap(command.details, kHelpWidth), examples(command, "  "),
                     entries(command.parameters + common_parameters()));
}

std::string reference_page() {
  std::string text =
      "# Commands\n\n`footfall help -o markdown` writes this page from the commands' declarations.\n\n" +
      wrap(
          "Every command gives a table on standard output, in one of the [output forms](output.md). Messages and "
          "progress go to standard error. The exit status is 0, 1 for a failure or 2 for a wrong call. A duration is "
          "written `90s`, `20m`, `2h`, `14d` or `1w`. Every command takes these options:",
          kPageWidth) +
      markdown_table(common_parameters());
  for (const Command& command : all_commands()) {
    text += fmt::format("\n## {}\n\n`{}`\n\n{}\n```sh\n{}```\n{}", command.name, usage(command),
                        wrap(command.summary + ". " + command.details, kPageWidth), examples(command, ""),
                        markdown_table(command.parameters));
  }
  return text;
}

}  // namespace footfall
