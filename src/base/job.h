// What a running command knows of whoever asked for it. Each front end has its own kind. Any thread may call any
// method.
#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>

#include "base/error.h"
#include "base/interface.h"

namespace footfall {

class Job : public Interface {
 public:
  // A message that goes beside the result.
  virtual void say(std::string_view /*message*/) {}
  // `total` is 0 where it is unknown.
  virtual void progress(std::string_view /*task*/, uint64_t /*done*/, uint64_t /*total*/) {}

  // Safe in a signal handler.
  void set_cancelled(bool cancelled) { cancelled_ = cancelled; }
  bool cancelled() const { return cancelled_; }
  void stop_if_cancelled() const {
    if (cancelled_) throw Interrupted();
  }

  // The bytes that the job may hold at once.
  uint64_t memory() const { return memory_; }
  void set_memory(uint64_t bytes) { memory_ = bytes; }

 private:
  std::atomic<bool> cancelled_ = false;
  uint64_t memory_ = uint64_t{4} << 30;
};

}  // namespace footfall
