// Lets Ctrl-C, SIGTERM, a hang-up or a closed pipe stop a job in good order, so that it removes what it has written.
#pragma once

#include "base/job.h"

namespace footfall {

// For one job at a time. A second signal of the same kind ends the process at once.
class SignalGuard {
 public:
  explicit SignalGuard(Job& job);
  SignalGuard(const SignalGuard&) = delete;
  SignalGuard& operator=(const SignalGuard&) = delete;
  ~SignalGuard();
};

// If a signal stopped the last job, ends the process by that signal, as a shell expects.
void end_by_signal_if_any();

}  // namespace footfall
