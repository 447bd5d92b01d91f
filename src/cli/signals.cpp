#include "cli/signals.h"

#include <array>
#include <atomic>
#include <csignal>

namespace footfall {
namespace {

constexpr std::array kStopping{SIGINT, SIGTERM, SIGHUP, SIGPIPE};

std::atomic<Job*> current_job = nullptr;
std::atomic<int> received = 0;
std::array<struct sigaction, kStopping.size()> handlers_before;

void cancel_job(int signal) {
  received = signal;
  if (Job* job = current_job) job->set_cancelled(true);
}

}  // namespace

SignalGuard::SignalGuard(Job& job) {
  current_job = &job;
  received = 0;
  struct sigaction action{};
  action.sa_handler = cancel_job;
  action.sa_flags = SA_RESETHAND;
  for (size_t i = 0; i < kStopping.size(); ++i) {
    ::sigaction(kStopping[i], nullptr, &handlers_before[i]);
    // nohup ignores a hang-up on purpose.
    if (kStopping[i] != SIGHUP || handlers_before[i].sa_handler != SIG_IGN) ::sigaction(kStopping[i], &action, nullptr);
  }
  // A limit on file size is then an error like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
}

SignalGuard::~SignalGuard() {
  for (size_t i = 0; i < kStopping.size(); ++i) ::sigaction(kStopping[i], &handlers_before[i], nullptr);
  current_job = nullptr;
}

void end_by_signal_if_any() {
  if (received == 0) return;
  std::signal(received, SIG_DFL);
  std::raise(received);
}

}  // namespace footfall
