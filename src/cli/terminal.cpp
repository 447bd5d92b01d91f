#include "cli/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "base/descriptor.h"
#include "base/text.h"

namespace footfall {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// A message that can't be written is no reason to fail.
void write_error(std::string_view text) { static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr)); }

std::string bar(std::string_view task, uint64_t done, uint64_t total) {
  if (done > total) return fmt::format("{} {} MB", task, with_commas(done >> 20));
  constexpr uint64_t kCells = 30;
  const uint64_t filled = done * kCells / std::max<uint64_t>(total, 1);
  return fmt::format("{} {:█<{}}{:░<{}} {}%", task, "", filled, "", kCells - filled,
                     done * 100 / std::max<uint64_t>(total, 1));
}

}  // namespace

Screen screen_of(int descriptor) {
  if (::isatty(descriptor) == 0) return {};
  constexpr size_t kUsualWidth = 100;
  winsize size{};
  ::ioctl(descriptor, TIOCGWINSZ, &size);
  const char* terminal = std::getenv("TERM");
  return {
      .width = size.ws_col > 0 ? size.ws_col : kUsualWidth,
      .colour = std::getenv("NO_COLOR") == nullptr && (terminal == nullptr || terminal != std::string_view("dumb"))};
}

TerminalJob::TerminalJob(bool quiet)
    : quiet_(quiet), draws_(!quiet && ::isatty(STDERR_FILENO) != 0), next_draw_(Clock::now() + 200ms) {}

TerminalJob::~TerminalJob() { erase_bar(); }

void TerminalJob::say(std::string_view message) {
  if (quiet_) return;
  const std::scoped_lock lock(mutex_);
  erase_bar();
  write_error(fmt::format("{}\n", message));
}

void TerminalJob::progress(std::string_view task, uint64_t done, uint64_t total) {
  const std::scoped_lock lock(mutex_);
  if (!draws_ || Clock::now() < next_draw_) return;
  next_draw_ = Clock::now() + 100ms;
  write_error("\r" + bar(task, done, total) + "\x1b[K");
  bar_shows_ = true;
}

void TerminalJob::print(std::string_view bytes) {
  static const Descriptor out(::dup(STDOUT_FILENO), "standard output");
  // A pipe's reader may print to the terminal too, so only a file lets the bar go on.
  static const bool is_file = ::lseek(out.number(), 0, SEEK_CUR) >= 0 && ::isatty(out.number()) == 0;
  if (!is_file) {
    const std::scoped_lock lock(mutex_);
    erase_bar();
    draws_ = false;
  }
  stop_if_cancelled();
  out.write(bytes);
}

void TerminalJob::erase_bar() {
  if (std::exchange(bar_shows_, false)) write_error("\r\x1b[K");
}

}  // namespace footfall
