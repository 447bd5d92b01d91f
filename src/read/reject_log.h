// Counts the lines that could not be read, and decides whether reading may go on. For one thread at a time.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "formats/format.h"

namespace footfall {

// file, line, reason, text.
const Schema& rejects_schema();

constexpr int64_t kUnknownLine = -1;
// `lines_before` is the number of the file's lines before the block.
Batch reject_rows(const std::string& file, uint64_t lines_before, std::span<const Reject> rejects);

class RejectLog {
 public:
  // With `strict`, the first reject is an Error.
  explicit RejectLog(bool strict) : strict_(strict) {}

  // Returns reject_rows().
  Batch add(const std::string& file, uint64_t lines_before, std::span<const Reject> rejects);

  uint64_t count() const { return count_; }
  // The first few, each after a newline.
  const std::string& first_reasons() const { return first_reasons_; }
  // Throws if they outnumber the rows that could be read.
  void check_share(uint64_t rows, bool is_log) const;

 private:
  bool strict_;
  uint64_t count_ = 0;
  std::string first_reasons_;
};

}  // namespace footfall
