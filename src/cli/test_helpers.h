// For tests: runs command lines in this process, on a store in a scratch folder.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>

#include "base/scratch_folder.h"
#include "cli/command_line.h"
#include "commands/engine.h"
#include "output/output.h"

namespace footfall {

// The result as tab-separated lines, without the heading.
inline std::string run(Engine& engine, const Names& words, uint64_t memory = uint64_t{1} << 30) {
  Job job;
  job.set_memory(memory);
  const CommandLine line = parse_command_line(words);
  std::string text;
  write_rows(engine.run(*line.command, line.arguments, job), OutputForm::kTsv,
             [&](std::string_view bytes) { text += bytes; }, {});
  return text.substr(text.find('\n') + 1);
}

inline std::string write_file(const std::filesystem::path& path, std::string_view text) {
  std::ofstream(path, std::ios::binary) << text;
  return path;
}

// A line of an access log, at `time` past 10:00 on 5 March 2024. That is less than 14 hours.
inline std::string log_line(std::string_view client, Micros time, std::string_view path, uint64_t bytes = 1) {
  const int64_t seconds = time / kSecond;
  const std::string fraction = time % kSecond == 0 ? "" : fmt::format(".{:06}", time % kSecond);
  return fmt::format("{} - - [05/Mar/2024:{}:{:02}:{:02}{} +0000] \"GET {} HTTP/1.1\" 200 {}\n", client,
                     10 + (seconds / 3600), seconds / 60 % 60, seconds % 60, fraction, path, bytes);
}

}  // namespace footfall
