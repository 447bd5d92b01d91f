// A nested JSON field is stored as a column with a dotted name, and SQL spells it as a path: engine.fuel for
// "engine.fuel". These edit such paths in place. What a path means to DuckDB as it stands, as table.column, comes
// first.
#pragma once

#include "sql/scope.h"

namespace footfall::sql {

// For a column, or a star with its `engine.*` and EXCLUDE. Returns whether it changed the node.
bool join_nested_names(Json& node, const Scope& scope);

}  // namespace footfall::sql
