// The form for people: aligned columns, fitted to the terminal if there is one.
#pragma once

#include "output/output.h"

namespace footfall {

void write_table(const Rows& rows, const ByteSink& out, const Screen& screen);

}  // namespace footfall
