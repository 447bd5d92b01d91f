// One DuckDB database, opened at first use, and its connections. Any thread may use it.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "base/job.h"
#include "base/scratch_folder.h"
#include "sql/masks.h"
#include "sql/views.h"

namespace footfall::sql {

class Engine {
 public:
  // Without threads of its own, DuckDB does all of a query's work on the thread that asks.
  enum class Threads : uint8_t { kOwn, kCallers };

  // A connection, with all that earlier statements left in it.
  struct Seat {
    Seat(duckdb_database database, Masks& masks) : connection(database), views(connection, masks) {}

    Connection connection;
    Views views;
    bool caches_footers = true;
    bool optimizes = true;
    // Null while the seat is free.
    Job* job = nullptr;
  };

  explicit Engine(Threads threads) : threads_(threads) {}

  // Lends the first free seat, so a caller that runs one query at a time always gets the same one. Until the pointer
  // is dropped, cancelling the job interrupts the connection.
  std::shared_ptr<Seat> borrow(Job& job);

  // DuckDB 1.5.1 answers min() and max() of text with eight bytes of a Parquet file's statistics, if those claim to be
  // exact, as a part's never do. This stops it for good, since the setting is global and a view may keep the file in
  // use. A seat must be on loan.
  void distrust_statistics();

  Masks& masks() { return masks_; }
  // Runs `set_up` if this is the first call.
  void extend_once(const std::function<void()>& set_up) { std::call_once(extended_, set_up); }

 private:
  void open();
  void set_limits(const Job& job);
  void interrupt_cancelled_jobs(const std::stop_token& stop);

  Threads threads_;
  std::once_flag extended_;
  Masks masks_;

  std::mutex mutex_;
  std::condition_variable_any seat_lent_;
  std::optional<ScratchFolder> spill_folder_;
  Owned<duckdb_database, duckdb_close> database_;
  // For settings, which must not depend on the state that users leave a connection in.
  std::optional<Connection> control_;
  std::list<Seat> seats_;
  uint64_t memory_limit_ = 0;
  size_t thread_limit_ = 1;
  std::jthread watcher_;
};

}  // namespace footfall::sql
