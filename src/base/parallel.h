// The threads that all work shares. An exception in any task cancels the others and reaches the caller.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace footfall {

size_t thread_count();

// Uses this many threads for as long as it lives.
class ThreadLimit {
 public:
  explicit ThreadLimit(size_t threads);
  ThreadLimit(const ThreadLimit&) = delete;
  ThreadLimit& operator=(const ThreadLimit&) = delete;
  ~ThreadLimit();

 private:
  struct Control;
  std::unique_ptr<Control> control_;
};

void parallel_for(size_t count, const std::function<void(size_t)>& body);

// The last step of a piece of work. These run one at a time, in the order of the pieces. May be empty.
using InOrder = std::function<void()>;
// A piece of work that may run beside others.
using Piece = std::function<InOrder()>;

// Calls `next`, on one thread at a time, until it gives an empty piece. At most `depth` pieces a thread are under way
// at once. More of them hold more memory, and keep the threads busy for longer while a last step waits for the disk.
void run_in_order(const std::function<Piece()>& next, size_t depth = 3);
void run_in_order(size_t count, const std::function<InOrder(size_t)>& piece);

// Work that runs beside its owner. Waiting lends the waiting thread to the pool. The work must not wait for
// another BackgroundTask that it did not start.
class BackgroundTask {
 public:
  explicit BackgroundTask(std::function<void()> work);
  BackgroundTask(const BackgroundTask&) = delete;
  BackgroundTask& operator=(const BackgroundTask&) = delete;
  ~BackgroundTask();

  void wait();

 private:
  struct Group;
  std::unique_ptr<Group> group_;
};

}  // namespace footfall
