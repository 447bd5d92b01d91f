// Goes through a block record by record, and rejects those that cannot be read.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "formats/json/arrangement.h"
#include "formats/json/flattener.h"

namespace footfall::json {

// Takes the record that the flattener has just read, which starts on this line of the block, or says why not.
using RecordTaker = std::function<Fault(int64_t line)>;

BlockReport read_records(std::string_view block, const Arrangement& arrangement, Flattener& flattener,
                         const RecordTaker& take);

// Gives a member to its field's column, if that is wanted.
inline void store(const Member& member, const Flattener& flattener, Record record) {
  ColumnSink* column = member.field->column;
  if (column == nullptr) return;
  if (member.is_list) {
    column->add_list(record, flattener.elements(member));
  } else if (member.value.kind != Value::Kind::kNull) {
    column->add(record, member.value);
  }
}

}  // namespace footfall::json
