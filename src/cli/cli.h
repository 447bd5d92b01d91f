#pragma once

#include "rows/batch.h"

namespace footfall {

// The program, given the words after "footfall". Returns its exit status.
int run_cli(const Names& words);

}  // namespace footfall
