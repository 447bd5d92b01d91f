// The list of commands. A new one is a function that declares it and a line in registry.cpp.
#pragma once

#include <string_view>
#include <vector>

#include "commands/command.h"

namespace footfall {

// In the order of the help. Those that only read have --into and --replace.
const std::vector<Command>& all_commands();
// Throws a UsageError that suggests the nearest name.
const Command& command_named(std::string_view name);

Command load_command();
Command sessions_command();
Command deals_command();
Command sql_command();
std::vector<Command> inspect_commands();
std::vector<Command> upkeep_commands();
std::vector<Command> generate_commands();

}  // namespace footfall
