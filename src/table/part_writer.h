// Writes rows as new parts of a table, each with its trails.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "index/trail_builder.h"
#include "parquet/writer.h"
#include "store/transaction.h"

namespace footfall {

// What a table's parts are like.
struct PartShape {
  // The start of their files' names.
  std::string label;
  Schema schema;
  Roles roles;
  bool sorted_by_id = false;
};

inline bool has_trails(const Roles& roles) { return !roles.id.empty() && !roles.time.empty(); }

class PartWriter {
 public:
  PartWriter(Transaction& transaction, IdDictionary& ids, PartShape shape);

  // Takes batches of the shape's schema, or of a wider one, which begins a new part. Valid while the writer lives.
  Sink sink();
  const Schema& schema() const { return shape_.schema; }
  // Those whose last step has run.
  uint64_t rows() const { return rows_; }
  std::vector<Part> finish();

 private:
  struct OpenPart;

  void append(const Batch& batch, std::shared_ptr<const BatchEvents> events);
  void end_part();

  Transaction& transaction_;
  IdDictionary& ids_;
  PartShape shape_;
  uint64_t rows_ = 0;
  std::shared_ptr<OpenPart> open_;
  std::vector<Part> parts_;
  // Builds the trails of the last of `parts_` while the next is read.
  std::optional<BackgroundTask> indexing_;
};

}  // namespace footfall
