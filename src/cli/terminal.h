// The job of a command that was typed: messages and progress go to standard error.
#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <string>

#include "base/job.h"
#include "output/output.h"

namespace footfall {

// What the open file is, for whoever formats output for it.
Screen screen_of(int descriptor);

class TerminalJob : public Job {
 public:
  explicit TerminalJob(bool quiet);
  ~TerminalJob() override;

  void say(std::string_view message) override;
  // Draws only on a terminal, and only for work that lasts.
  void progress(std::string_view task, uint64_t done, uint64_t total) override;

  // Writes to standard output. If that is the terminal, the bar makes way for good.
  void print(std::string_view bytes);

 private:
  void erase_bar();

  bool quiet_;
  bool draws_;
  std::mutex mutex_;
  std::chrono::steady_clock::time_point next_draw_;
  bool bar_shows_ = false;
};

}  // namespace footfall
