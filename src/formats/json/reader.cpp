#include "formats/json/reader.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.h"

namespace footfall::json {
namespace {

int64_t newlines_in(std::string_view text) {
  int64_t count = 0;
  for (size_t at = 0; (at = text.find('\n', at)) != kNowhere; ++at) ++count;
  return count;
}

std::string wrapper_remark(const Names& path, const Names& passed_over) {
  const std::string beside = fmt::to_string(fmt::join(passed_over, ", "));
  return fmt::format("The records are those in '{}'{}. '--records .' reads the whole object as one record.",
                     excerpt(fmt::to_string(fmt::join(path, "."))),
                     beside.empty() ? "" : fmt::format(", without what stands beside them ({})", excerpt(beside, 400)));
}

class BlockReading {
 public:
  BlockReading(std::string_view block, const Arrangement& arrangement, Flattener& flattener)
      : block_(block), cursor_(block, arrangement), flattener_(flattener) {
    prepare(0, block.size());
  }

  RecordCursor& cursor() { return cursor_; }

  // Sets `end` whether or not the record can be read.
  Fault read(size_t start, size_t& end) {
    if (start < prepared_until_ && flatten(start, end).empty()) return {};
    // One bad record spoils the tokens of all, and may run on into the next, so each is now taken by itself.
    const size_t limit = std::min(cursor_.end_of(start), block_.size());
    Fault fault = prepare(start, limit);
    if (fault.empty()) fault = flatten(start, end);
    if (!fault.empty()) end = limit;
    return fault;
  }

 private:
  Fault prepare(size_t start, size_t end) {
    const Fault fault = flattener_.prepare(block_.substr(start, end - start));
    prepared_until_ = fault.empty() ? end : 0;
    return fault;
  }

  Fault flatten(size_t start, size_t& end) {
    const char* after = flattener_.read(&block_[start]);
    if (after == nullptr) return flattener_.fault();
    end = after - block_.data();
    return cursor_.allows(start, end) ? Fault() : "there is more on the line after the record";
  }

  std::string_view block_;
  RecordCursor cursor_;
  Flattener& flattener_;
  size_t prepared_until_ = 0;
};

}  // namespace

BlockReport read_records(std::string_view block, const Arrangement& arrangement, Flattener& flattener,
                         const RecordTaker& take) {
  BlockReading reading(block, arrangement, flattener);
  BlockReport report;
  size_t counted = 0;
  for (size_t start = 0, end = 0; (start = reading.cursor().next(end)) != kNowhere;) {
    report.lines += newlines_in(block.substr(counted, start - counted));
    Fault fault = reading.read(start, end);
    counted = arrangement.in_lines ? end : start;
    if (fault.empty()) fault = take(report.lines);
    if (fault.empty()) continue;
    report.rejects.push_back({.line = report.lines,
                              .reason = std::string(fault),
                              .text = escape_invalid_utf8(trim(block.substr(start, end - start)))});
  }
  report.lines += newlines_in(block.substr(counted));
  const Names& passed_over = reading.cursor().passed_over();
  if (!arrangement.path.empty() && (!passed_over.empty() || !block.starts_with(','))) {
    report.remarks.push_back(wrapper_remark(arrangement.path, passed_over));
  }
  return report;
}

}  // namespace footfall::json
