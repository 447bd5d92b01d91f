#include "cli/command_line.h"

#include <CLI/CLI.hpp>

#include <algorithm>

#include "base/text.h"
#include "commands/registry.h"

namespace footfall {
namespace {

void declare(CLI::App& app, const Parameter& parameter, Arguments& arguments) {
  const std::string name = parameter.name;
  const std::string spellings =
      (name == "output" || name == "help" || name == "quiet" ? fmt::format("-{},", name[0]) : "") + "--" + name;
  if (parameter.is_flag()) {
    app.add_flag_callback(spellings, [&arguments, name] { arguments[name] = {"true"}; });
    return;
  }
  // One value an occurrence, as it stands: the library would otherwise split "[a,b]" and take later words too.
  app.add_option(spellings,
                 [&arguments, name](const Names& values) {
                   arguments[name].append_range(values);
                   return true;
                 })
      ->expected(1)
      ->allow_extra_args(false)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

// Reads the options, and returns the other words. With `prefix`, stops at the first of those.
Names read_options(const Names& words, CommandLine& line, bool prefix) {
  CLI::App app;
  app.set_help_flag();
  app.allow_extras()->prefix_command(prefix);
  for (const Parameter& parameter : common_parameters()) declare(app, parameter, line.common);
  for (const Parameter& parameter : line.command != nullptr ? line.command->parameters : Parameters()) {
    if (!parameter.positional) declare(app, parameter, line.arguments);
  }
  try {
    app.parse(Names(words.rbegin(), words.rend()));
  } catch (const CLI::ParseError& error) {
    throw UsageError("{}. 'footfall help{}' shows the options.", error.what(),
                     line.command != nullptr ? " " + line.command->name : "");
  }
  return app.remaining();
}

// A query may begin with a comment, and an id with a minus sign.
bool looks_like_option(std::string_view word) {
  return word.size() > 1 && word[0] == '-' && !is_digit(word[1]) && !word.substr(0, word.find('=')).contains(' ') &&
         !word.contains('\n');
}

[[noreturn]] void throw_unknown_option(std::string_view word, const Command* command) {
  Names known;
  for (const Parameter& parameter : (command != nullptr ? command->parameters : Parameters()) + common_parameters()) {
    if (!parameter.positional) known.push_back("--" + parameter.name);
  }
  word = word.substr(0, word.find('='));
  throw UsageError("{} has no option {}. {}", command != nullptr ? command->name : "footfall", excerpt(word),
                   suggest(word, known));
}

bool is_group(const std::string& word) {
  return std::ranges::any_of(all_commands(),
                             [&](const Command& command) { return command.name.starts_with(word + " "); });
}

// Takes the command's name from the front of the words.
const Command& take_command(Names& words) {
  std::string name = words[0];
  if (looks_like_option(name)) throw_unknown_option(name, nullptr);
  words.erase(words.begin());
  if (is_group(name) && !words.empty() && !looks_like_option(words[0])) {
    name += " " + words[0];
    words.erase(words.begin());
  }
  return command_named(name);
}

void assign_positionals(const Names& words, CommandLine& line) {
  const Parameters& parameters = line.command->parameters;
  auto next = std::ranges::find_if(parameters, &Parameter::positional);
  bool options_ended = false;
  for (const std::string& word : words) {
    if (word == "--" && !std::exchange(options_ended, true)) continue;
    if (!options_ended && looks_like_option(word)) throw_unknown_option(word, line.command);
    if (next == parameters.end() || !next->positional) {
      throw UsageError("{} has no place for '{}'. Put quotes around text with spaces. For example: footfall {}",
                       line.command->name, excerpt(word), line.command->examples.front());
    }
    line.arguments[next->name].push_back(word);
    if (!next->repeats) ++next;
  }
}

}  // namespace

const Parameters& common_parameters() {
  static const Parameters parameters{
      {.name = "store", .value = "DIR", .help = "The store. By default $FOOTFALL_STORE, else ./footfall-store."},
      {.name = "output",
       .value = "FORM",
       .help = "Or -o: table, tsv, csv, jsonl or parquet. By default, table on a terminal and tsv in a pipe."},
      {.name = "memory",
       .value = "SIZE",
       .help = "The memory to work in, such as 8GB. By default, half of the machine's."},
      {.name = "threads", .value = "N", .help = "By default, one for each core."},
      {.name = "quiet", .help = "Or -q: no progress bars or messages, only errors."},
      {.name = "help", .help = "Or -h: show the help."},
      {.name = "version", .help = "Show the version."}};
  return parameters;
}

CommandLine parse_command_line(const Names& words) {
  CommandLine line;
  Names rest = read_options(words, line, /*prefix=*/true);
  if (!rest.empty() && rest[0] == "help") {
    line.common["help"] = {"true"};
    rest = read_options({rest.begin() + 1, rest.end()}, line, /*prefix=*/true);
  }
  if (rest.empty()) return line;
  const bool asks_for_group = rest.size() == 1 ? line.has("help") : rest[1] == "--help" || rest[1] == "-h";
  if (asks_for_group && is_group(rest[0])) return {.common = {{"help", {"true"}}}};
  line.command = &take_command(rest);
  assign_positionals(read_options(rest, line, /*prefix=*/false), line);
  return line;
}

}  // namespace footfall
