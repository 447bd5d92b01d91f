// Builds one batch from the records of one block, or of many small files. For one thread.
#pragma once

#include <memory>
#include <vector>

#include "formats/typing/plan.h"
#include "formats/typing/typed_column.h"

namespace footfall {

class TypedRows : public RecordSink {
 public:
  // `wanted` is some of the plan's columns. The plan must outlive this.
  TypedRows(const Plan& plan, Schema wanted);

  // A column that the plan lacks is a Misfit if all the others are wanted, since it would be too.
  ColumnSink* column(std::string_view name) override;
  const Folding& folding() const override { return plan_.folding(); }
  // Call it once.
  Batch finish();

 private:
  const Plan& plan_;
  Schema wanted_;
  bool wants_all_;
  // In the plan's order. Null where unwanted.
  std::vector<std::unique_ptr<TypedColumn>> columns_;
  // In the order of `wanted_`.
  std::vector<TypedColumn*> outputs_;
};

}  // namespace footfall
