#include "analysis/sessions.h"

#include <arrow/record_batch.h>
#include <arrow/type.h>

#include "analysis/session_id.h"
#include "base/text.h"
#include "rows/builders.h"

namespace footfall {
namespace {

// The sessions of one piece of the trails.
class SessionBatch {
 public:
  SessionBatch(size_t events, Micros gap)
      : gap_(gap),
        ends_(events * sizeof(uint32_t)),
        ids_(events, events),
        started_(time_type(), events),
        ended_(time_type(), events),
        hits_(arrow::int64(), events),
        seconds_(arrow::float64(), events),
        session_ids_(events) {}

  void add(const Trail& trail) {
    // Whether a session ends here is a coin's toss to the branch predictor, so this loop has no branch.
    const std::span<const Micros> times = trail.times;
    const uint64_t gap = gap_;
    auto* ends = ends_.data<uint32_t>();
    size_t count = 0;
#pragma GCC unroll 4
    for (uint32_t i = 1; i < times.size(); ++i) {
      ends[count] = i;
      count += pause(times[i - 1], times[i]) > gap ? 1 : 0;
    }
    ends[count++] = times.size();

    const std::span<Micros> started = started_.add_many(count);
    const std::span<Micros> ended = ended_.add_many(count);
    const std::span<int64_t> hits = hits_.add_many(count);
    const std::span<double> seconds = seconds_.add_many(count);
    for (size_t i = 0, begin = 0; i < count; begin = ends[i++]) {
      const Micros first = times[begin];
      const Micros last = times[ends[i] - 1];
      started[i] = first;
      ended[i] = last;
      hits[i] = static_cast<int64_t>(ends[i] - begin);
      seconds[i] = static_cast<double>(pause(first, last)) / kSecond;
    }
    ids_.add_repeated(trail.id, count);
    session_ids_.add(trail.id, started);
    for (size_t i = 0, begin = 0; i < count && !trail.rows.empty(); begin = ends[i++]) {
      first_rows_.push_back(trail.rows[begin]);
      last_rows_.push_back(trail.rows[ends[i] - 1]);
    }
    events_ += times.size();
  }

  uint64_t events() const { return events_; }

  Batch finish(const Schema& schema, const SessionRules& rules, const KeptRows& kept) {
    const auto count = static_cast<int64_t>(ids_.rows());
    std::vector columns{ids_.finish(),  started_.finish(), ended_.finish(),
                        hits_.finish(), seconds_.finish(), session_ids_.finish()};
    for (const auto& name : rules.first) columns.push_back(kept.pick(column_index(*kept.schema(), name), first_rows_));
    for (const auto& name : rules.last) columns.push_back(kept.pick(column_index(*kept.schema(), name), last_rows_));
    return arrow::RecordBatch::Make(schema, count, std::move(columns));
  }

 private:
  // Unsigned, since SQL's infinite times are further apart than a signed number can say.
  static uint64_t pause(Micros from, Micros to) { return static_cast<uint64_t>(to) - static_cast<uint64_t>(from); }

  uint64_t gap_;
  Bytes ends_;
  uint64_t events_ = 0;

  TextBuilder ids_;
  NumberBuilder<Micros> started_;
  NumberBuilder<Micros> ended_;
  NumberBuilder<int64_t> hits_;
  NumberBuilder<double> seconds_;
  SessionIds session_ids_;
  std::vector<uint64_t> first_rows_;
  std::vector<uint64_t> last_rows_;
};

Schema schema_of_sessions(const Source& source, const SessionRules& rules) {
  arrow::FieldVector fields;
  const auto add = [&](const std::string& name, const Type& type) {
    fields.push_back(arrow::field(unused_name(name, fields), type));
  };
  add(source.roles().id, arrow::utf8());
  add("started", time_type());
  add("ended", time_type());
  add("hits", arrow::int64());
  add("seconds", arrow::float64());
  add("session_id", arrow::utf8());
  for (const auto& [prefix, names] : {std::pair{"first_", &rules.first}, {"last_", &rules.last}}) {
    const Schema chosen = select_fields(*source.schema(), *names);
    for (const auto& field : chosen->fields()) add(prefix + field->name(), field->type());
  }
  return arrow::schema(std::move(fields));
}

void stream_sessions(Source& source, const SessionRules& rules, const Schema& schema, const Sink& sink, Job& job) {
  const Names carried = with_names(with_names({}, rules.first), rules.last);
  const Events events = source.events(carried);
  std::atomic<uint64_t> counted = 0;
  run_in_order(events.trails->pieces(), [&](size_t piece) {
    job.stop_if_cancelled();
    job.progress("Finding sessions", piece, events.trails->pieces());
    SessionBatch batch(events.trails->events_in(piece), rules.gap);
    events.trails->walk(piece, events.selection, !carried.empty(), [&](const Trail& trail) { batch.add(trail); });
    counted += batch.events();
    return batch.events() > 0 ? sink(batch.finish(schema, rules, events.columns)) : InOrder();
  });
  if (counted < events.rows) {
    job.say(fmt::format("Left out {} with no {} or no {}.", count_of(events.rows - counted, "row"), source.roles().id,
                        source.roles().time));
  }
}

}  // namespace

Rows sessions(const std::shared_ptr<Source>& source, const SessionRules& rules, Job& job) {
  source->require_id();
  source->require_time();
  const Schema schema = schema_of_sessions(*source, rules);
  return {.schema = schema,
          .roles = {.id = schema->field(0)->name(), .time = schema->field(1)->name()},
          .stream = [=, &job](const Sink& sink) { stream_sessions(*source, rules, schema, sink, job); },
          .sorted_by_id = true};
}

}  // namespace footfall
