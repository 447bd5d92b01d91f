#include "base/parallel.h"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <exception>
#include <utility>
#include <vector>

namespace footfall {

size_t thread_count() { return tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism); }

struct ThreadLimit::Control : tbb::global_control {
  using global_control::global_control;
};

ThreadLimit::ThreadLimit(size_t threads)
    : control_(std::make_unique<Control>(tbb::global_control::max_allowed_parallelism, threads)) {}

ThreadLimit::~ThreadLimit() = default;

// Each call has an isolated context. TBB would otherwise cut a nested loop short when an outer one fails, and the
// loop's caller would go on with half a result.
void parallel_for(size_t count, const std::function<void(size_t)>& body) {
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::parallel_for(size_t{0}, count, body, context);
}

void run_in_order(const std::function<Piece()>& next, size_t depth) {
  // The pieces lie here and TBB passes only pointers, since after a failure it never destroys what was waiting in it.
  // They leave in order, so a slot is free again by the time that its turn comes round.
  struct Slot {
    Piece piece;
    InOrder last_step;
  };
  std::vector<Slot> slots(depth * thread_count());
  size_t taken = 0;
  const auto take = [&](tbb::flow_control& flow) {
    Slot* slot = &slots[taken++ % slots.size()];
    slot->piece = next();
    if (!slot->piece) flow.stop();
    return slot;
  };
  const auto work = [](Slot* slot) {
    slot->last_step = std::exchange(slot->piece, {})();
    return slot;
  };
  const auto finish = [](Slot* slot) {
    if (const InOrder last_step = std::exchange(slot->last_step, {})) last_step();
  };
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::parallel_pipeline(slots.size(),
                         tbb::make_filter<void, Slot*>(tbb::filter_mode::serial_in_order, take) &
                             tbb::make_filter<Slot*, Slot*>(tbb::filter_mode::parallel, work) &
                             tbb::make_filter<Slot*, void>(tbb::filter_mode::serial_in_order, finish),
                         context);
}

void run_in_order(size_t count, const std::function<InOrder(size_t)>& piece) {
  size_t taken = 0;
  run_in_order([&]() -> Piece {
    if (taken == count) return {};
    return [&piece, index = taken++] { return piece(index); };
  });
}

struct BackgroundTask::Group {
  tbb::task_group_context context{tbb::task_group_context::isolated};
  tbb::task_group tasks{context};
  std::exception_ptr failure;
};

BackgroundTask::BackgroundTask(std::function<void()> work) : group_(std::make_unique<Group>()) {
  group_->tasks.run([group = group_.get(), task = std::move(work)] {
    try {
      // Or else a wait inside the task could take up the work of whoever will wait for the task.
      tbb::this_task_arena::isolate(task);
    } catch (...) {
      group->failure = std::current_exception();
    }
  });
}

BackgroundTask::~BackgroundTask() {
  group_->tasks.cancel();
  group_->tasks.wait();
}

void BackgroundTask::wait() {
  group_->tasks.wait();
  if (group_->failure) std::rethrow_exception(group_->failure);
}

}  // namespace footfall
