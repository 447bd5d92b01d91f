#include "commands/registry.h"

#include "base/text.h"

namespace footfall {
namespace {

std::vector<Command> declare_commands() {
  std::vector<Command> commands{load_command(), sessions_command(), deals_command(), sql_command()};
  commands.append_range(inspect_commands());
  commands.append_range(upkeep_commands());
  commands.append_range(generate_commands());
  const Parameters into{
      {.name = "into", .value = "TABLE", .help = "Store the result as a table, with its id and time."},
      {.name = "replace", .help = "Let --into replace a table. 'undo' brings the old one back."}};
  for (Command& command : commands) {
    if (!command.writes) command.parameters.append_range(into);
  }
  return commands;
}

}  // namespace

const std::vector<Command>& all_commands() {
  static const std::vector<Command> commands = declare_commands();
  return commands;
}

const Command& command_named(std::string_view name) {
  Names names;
  Names in_group;
  const std::string group = std::string(name.substr(0, name.find(' '))) + " ";
  for (const Command& command : all_commands()) {
    if (command.name == name) return command;
    if (command.name.starts_with(group)) in_group.push_back(command.name);
    const std::string word = command.name.substr(0, command.name.find(' '));
    if (names.empty() || names.back() != word) names.push_back(word);
  }
  throw UsageError("There is no command '{}'. {}", excerpt(name), suggest(name, in_group.empty() ? names : in_group));
}

}  // namespace footfall
