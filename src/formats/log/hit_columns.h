// Makes the columns of a web log from hits, whatever form the log had. For one block, on one thread:
//
//   Hit& hit = columns.blank_hit();   ...set its fields...   columns.add();
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "formats/format.h"
#include "formats/log/hit.h"

namespace footfall {

// The columns of every web log, followed by those that only this one has.
Schema hit_schema(const arrow::FieldVector& others = {});
inline Roles hit_roles() { return {.id = "client", .time = "time"}; }

// Which address is the client's: the one that connected, or the first that a proxy passed on.
enum class ClientChoice : uint8_t { kPeer, kForwarded };
ClientChoice client_choice(const FormatOptions& options);

class HitColumns {
 public:
  // Only the wanted columns are made.
  HitColumns(Schema wanted, size_t most_rows, ClientChoice client);
  HitColumns(const HitColumns&) = delete;
  HitColumns& operator=(const HitColumns&) = delete;
  ~HitColumns();

  // For fields that are not in the block as they stand.
  TextArena& arena() { return arena_; }

  // The hit becomes a row only if add() follows.
  Hit& blank_hit() {
    run_[waiting_].clear();
    return run_[waiting_];
  }
  void add() {
    if (++waiting_ == run_.size()) add_run();
  }

  // `other_column` gives each wanted column that is one of the others, by name.
  Batch finish(const std::function<Column(const std::string&)>& other_column = {});

  class Maker;

 private:
  void add_run();

  Schema wanted_;
  ClientChoice client_;
  bool wants_request_ = false;
  // One for each wanted column. Null for the other columns.
  std::vector<std::unique_ptr<Maker>> makers_;
  TextArena arena_;
  // Hits wait here, in the first-level cache, so that each column is made by a tight loop of its own.
  std::array<Hit, 64> run_;
  size_t waiting_ = 0;
  int64_t rows_ = 0;
};

}  // namespace footfall
