// Reads the words after "footfall" against the declarations of the commands.
#pragma once

#include <span>
#include <string>

#include "commands/command.h"

namespace footfall {

// Those that any command takes, before or after its name.
const Parameters& common_parameters();

struct CommandLine {
  // Null if none was named.
  const Command* command = nullptr;
  Arguments arguments;
  // The values of common_parameters().
  Arguments common;

  bool has(std::string_view name) const { return common.contains(name); }
  std::string text(std::string_view name) const { return has(name) ? common.find(name)->second.back() : ""; }
};

// Throws UsageError.
CommandLine parse_command_line(const Names& words);

}  // namespace footfall
