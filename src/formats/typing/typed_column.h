// Builds one column as its plan says. A value that the plan's type would not hold exactly is a Misfit.
#pragma once

#include <memory>

#include "formats/typing/column_plan.h"

namespace footfall {

class TypedColumn : public ColumnSink {
 public:
  // With nulls up to `rows`, and nothing past them. Call it once.
  virtual Column finish(size_t rows) = 0;
};

// The plan must outlive it.
std::unique_ptr<TypedColumn> make_typed_column(const ColumnPlan& plan);

}  // namespace footfall
