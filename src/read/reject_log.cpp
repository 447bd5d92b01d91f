#include "read/reject_log.h"

#include <arrow/type.h>

#include "base/text.h"
#include "rows/small_table.h"

namespace footfall {

const Schema& rejects_schema() {
  static const Schema schema =
      arrow::schema({text_field("file"), count_field("line"), text_field("reason"), text_field("text")});
  return schema;
}

Batch reject_rows(const std::string& file, uint64_t lines_before, std::span<const Reject> rejects) {
  SmallTable table(rejects_schema());
  for (const Reject& reject : rejects) {
    const auto line = reject.line == kUnknownLine ? SmallTable::Cell() : lines_before + reject.line + 1;
    table.add({file, line, reject.reason, reject.text});
  }
  return table.batch();
}

Batch RejectLog::add(const std::string& file, uint64_t lines_before, std::span<const Reject> rejects) {
  constexpr uint64_t kReasonsShown = 3;
  for (const Reject& reject : rejects) {
    if (count_++ < kReasonsShown) {
      const std::string line =
          reject.line == kUnknownLine ? "" : fmt::format(", line {}", lines_before + reject.line + 1);
      first_reasons_ += fmt::format("\n  {}{}: {}\n    {}", excerpt(file, 1000), line, excerpt(reject.reason, 1000),
                                    excerpt(reject.text));
    }
  }
  if (strict_ && count_ > 0) throw Error("A line could not be read, and --strict allows none.{}", first_reasons_);
  return reject_rows(file, lines_before, rejects);
}

void RejectLog::check_share(uint64_t rows, bool is_log) const {
  if (count_ <= rows) return;
  throw Error("{} of {} could not be read, which is more than half. {}{}", with_commas(count_),
              count_of(count_ + rows, "line"),
              is_log ? "If the log has a layout of its own, give it with --log-format."
                     : "If the format was mistaken, give --format, or a table's --separator or --header.",
              first_reasons_);
}

}  // namespace footfall
