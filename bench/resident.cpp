// Times commands in one process, as a server would run them. Each line of standard input is a command's words, with
// tabs between them. The whole result is held in memory, and a line "SECONDS<tab>ROWS" is printed.
#include <arrow/record_batch.h>

#include <chrono>
#include <iostream>
#include <map>

#include "base/text.h"
#include "cli/settings.h"
#include "commands/engine.h"

namespace footfall {
namespace {

void time_commands() {
  std::map<std::filesystem::path, Engine> engines;
  for (std::string text; std::getline(std::cin, text);) {
    const std::vector<std::string_view> words = split(text, '\t');
    const CommandLine line = parse_command_line({words.begin(), words.end()});
    if (line.command == nullptr) throw UsageError("A line names no command.");
    Engine& engine = engines.try_emplace(store_folder(line), store_folder(line)).first->second;
    Job job;
    job.set_memory(memory_budget(line));

    const auto start = std::chrono::steady_clock::now();
    const std::vector<Batch> result = collect(engine.run(*line.command, line.arguments, job));
    const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;

    int64_t rows = 0;
    for (const Batch& batch : result) rows += batch->num_rows();
    std::cout << fmt::format("{:.6f}\t{}\n", seconds.count(), rows) << std::flush;
  }
}

}  // namespace
}  // namespace footfall

int main() {
  try {
    footfall::time_commands();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
