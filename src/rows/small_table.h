// Builds a short result a row at a time.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "rows/rows.h"

namespace footfall {

class SmallTable {
 public:
  // Text, a count, or null.
  using Cell = std::variant<std::monostate, std::string, uint64_t>;

  // The fields are utf8 or int64.
  explicit SmallTable(Schema schema) : schema_(std::move(schema)) {}

  void add(std::vector<Cell> row) { rows_.push_back(std::move(row)); }
  Batch batch() const;
  Rows rows() const { return rows_of(batch()); }

 private:
  Schema schema_;
  std::vector<std::vector<Cell>> rows_;
};

std::shared_ptr<arrow::Field> text_field(const std::string& name);
std::shared_ptr<arrow::Field> count_field(const std::string& name);

}  // namespace footfall
