#include "cli/settings.h"

#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <fstream>

#include "base/text.h"

namespace footfall {
namespace {

constexpr uint64_t kLeastMemory = uint64_t{128} << 20;

uint64_t machine_memory() {
  const auto installed = static_cast<uint64_t>(::sysconf(_SC_PHYS_PAGES)) * ::sysconf(_SC_PAGESIZE);
  uint64_t container_limit = 0;
  return std::ifstream("/sys/fs/cgroup/memory.max") >> container_limit ? std::min(installed, container_limit)
                                                                       : installed;
}

uint64_t parse_memory(std::string_view text) {
  double number = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), number, std::chars_format::fixed);
  const std::string unit = lower_case(trim({stop, text.end()}));
  const size_t power = unit.empty() ? std::string_view::npos : std::string_view("kmgt").find(unit[0]);
  const bool has_unit =
      power != std::string_view::npos && (unit.size() == 1 || unit.substr(1) == "b" || unit.substr(1) == "ib");
  const bool in_range = number >= 0 && number < 1e6;
  if (error != std::errc() || !has_unit || !in_range) {
    throw UsageError("--memory takes a size such as 512MB or 8GB, not '{}'.", excerpt(text));
  }
  return static_cast<uint64_t>(number * static_cast<double>(uint64_t{1024} << (10 * power)));
}

}  // namespace

std::filesystem::path store_folder(const CommandLine& line) {
  if (line.has("store")) {
    if (line.text("store").empty()) throw UsageError("--store is empty. Give it a folder or leave it out.");
    return line.text("store");
  }
  const char* folder = std::getenv("FOOTFALL_STORE");
  return folder != nullptr && *folder != '\0' ? folder : "footfall-store";
}

uint64_t memory_budget(const CommandLine& line) {
  if (!line.has("memory")) return std::max(kLeastMemory, machine_memory() / 2);
  const uint64_t bytes = parse_memory(line.text("memory"));
  if (bytes < kLeastMemory) throw UsageError("--memory must be at least {}MB.", kLeastMemory >> 20);
  return bytes;
}

size_t threads_to_use(const CommandLine& line) {
  if (!line.has("threads")) return thread_count();
  constexpr int64_t kMostThreads = 256;
  const int64_t threads = canonical_integer(line.text("threads")).value_or(0);
  if (threads < 1 || threads > kMostThreads) {
    throw UsageError("--threads takes a number from 1 to {}, not '{}'.", kMostThreads, excerpt(line.text("threads")));
  }
  return threads;
}

OutputForm output_form(const CommandLine& line, const Screen& screen) {
  if (!line.has("output")) return screen.width > 0 ? OutputForm::kTable : OutputForm::kTsv;
  const OutputForm form = parse_output_form(line.text("output"));
  if (form == OutputForm::kParquet && screen.width > 0) {
    throw UsageError("Parquet is not for a terminal. Send it to a file: -o parquet > result.parquet");
  }
  return form;
}

}  // namespace footfall
