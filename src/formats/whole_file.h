// The reader of a file that is not read from start to end, but a group of rows at a time. For any number of threads.
#pragma once

#include "formats/format.h"

namespace footfall {

class WholeFileFormat : public Interface {
 public:
  virtual Schema schema() const = 0;
  virtual int groups() const = 0;
  // `wanted` is some of schema()'s columns.
  virtual Batch read(int group, const Schema& wanted) const = 0;
};

}  // namespace footfall
