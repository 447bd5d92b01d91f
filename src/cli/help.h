// The help and the reference page, made from the declarations of the commands.
#pragma once

#include <string>

#include "commands/command.h"

namespace footfall {

std::string general_help();
std::string command_help(const Command& command);
// docs/commands.md
std::string reference_page();

}  // namespace footfall
