#include "sql/engine.h"

#include <algorithm>
#include <chrono>

#include "base/parallel.h"

namespace footfall::sql {
namespace {

// A job is cancelled from a signal handler, which can wake nobody.
constexpr std::chrono::milliseconds kCancelCheckInterval{20};

}  // namespace

std::shared_ptr<Engine::Seat> Engine::borrow(Job& job) {
  job.stop_if_cancelled();
  std::unique_lock lock(mutex_);
  if (!watcher_.joinable()) open();
  set_limits(job);
  const auto free = std::ranges::find(seats_, nullptr, &Seat::job);
  Seat& seat = free != seats_.end() ? *free : seats_.emplace_back(database_.get(), masks_);
  seat.job = &job;
  lock.unlock();
  seat_lent_.notify_one();
  return {&seat, [this](Seat* returned) {
            const std::scoped_lock returning(mutex_);
            returned->job = nullptr;
          }};
}

void Engine::distrust_statistics() {
  const std::scoped_lock lock(mutex_);
  control_->run("SET disabled_optimizers = 'statistics_propagation'");
}

void Engine::open() {
  const std::string spill_folder = spill_folder_.emplace().path().string();
  Owned<duckdb_config, duckdb_destroy_config> config;
  duckdb_create_config(std::out_ptr(config));
  for (const auto& [name, setting] :
       std::initializer_list<std::pair<const char*, const char*>>{{"autoinstall_known_extensions", "false"},
                                                                  {"autoload_known_extensions", "false"},
                                                                  {"temp_directory", spill_folder.c_str()},
                                                                  {"threads", "1"},
                                                                  // The operating system caches the parts already.
                                                                  {"enable_external_file_cache", "false"}}) {
    if (duckdb_set_config(config.get(), name, setting) != DuckDBSuccess) throw Error("DuckDB refused {}.", name);
  }
  std::unique_ptr<char, decltype(&duckdb_free)> error(nullptr, duckdb_free);
  if (duckdb_open_ext(nullptr, std::out_ptr(database_), config.get(), std::out_ptr(error)) != DuckDBSuccess) {
    throw Error("Cannot start DuckDB: {}", error.get());
  }
  control_.emplace(database_.get());
  control_->run(
      "SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian'; SET GLOBAL parquet_metadata_cache = true");
  masks_.register_function(*control_);
  watcher_ = std::jthread([this](const std::stop_token& stop) { interrupt_cancelled_jobs(stop); });
}

// Only a change is passed on, so that a user's own SET lasts.
void Engine::set_limits(const Job& job) {
  if (memory_limit_ != job.memory()) {
    control_->run(fmt::format("SET memory_limit = '{}B'", job.memory()));
    memory_limit_ = job.memory();
  }
  if (const size_t threads = thread_count(); threads_ == Threads::kOwn && thread_limit_ != threads) {
    control_->run(fmt::format("SET threads = {}", threads));
    thread_limit_ = threads;
  }
}

void Engine::interrupt_cancelled_jobs(const std::stop_token& stop) {
  const auto is_lent = [](const Seat& seat) { return seat.job != nullptr; };
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested()) {
    seat_lent_.wait(lock, stop, [&] { return std::ranges::any_of(seats_, is_lent); });
    for (const Seat& seat : seats_) {
      if (is_lent(seat) && seat.job->cancelled()) duckdb_interrupt(seat.connection.get());
    }
    seat_lent_.wait_for(lock, stop, kCancelCheckInterval, [] { return false; });
  }
}

}  // namespace footfall::sql
