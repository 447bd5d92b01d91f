// What the common options and the environment say about where and how to work. Bad values are UsageErrors.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>

#include "cli/command_line.h"
#include "output/output.h"

namespace footfall {

std::filesystem::path store_folder(const CommandLine& line);
uint64_t memory_budget(const CommandLine& line);
size_t threads_to_use(const CommandLine& line);
OutputForm output_form(const CommandLine& line, const Screen& screen);

}  // namespace footfall
