#include "generate/log.h"

#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <fmt/chrono.h>
#include <fmt/compile.h>

#include <algorithm>
#include <chrono>
#include <span>

#include "generate/traffic.h"
#include "rows/builders.h"

namespace footfall {
namespace {

constexpr int64_t kBatchLines = 8192;
constexpr size_t kLongestLine = 512;

char* append(std::string_view text, char* out) { return std::ranges::copy(text, out).out; }

// Adds the details that no other line depends on, so that batches can be written side by side.
class LineWriter {
 public:
  LineWriter(const LogPlan& plan, const Site& site, uint64_t seed) : plan_(plan), site_(site), random_(seed) {}

  char* write(const Request& request, char* out) {
    out = write_client(request.client, plan_.clients, plan_.address_clients, out);
    out = write_stamp(request.time, append(" - - [", out));
    out = write_exchange(request.file, append(" +0000] \"", out));
    return plan_.combined ? write_referrer_and_agent(request, out) : out;
  }

 private:
  char* write_stamp(Micros time, char* out) {
    // A slow response is logged after requests that began later.
    if (random_.chance(0.02)) time = std::max(plan_.start, time - static_cast<Micros>(random_.below(5 * kSecond)));
    const int64_t minute = whole_units(time, kMinute);
    if (minute != minute_ || minute_text_.empty()) {
      minute_ = minute;
      minute_text_ = fmt::format("{:%d/%b/%Y:%H:%M}:", std::chrono::sys_seconds(std::chrono::minutes(minute)));
    }
    return fmt::format_to(append(minute_text_, out), FMT_COMPILE("{:02}"), (time - (minute * kMinute)) / kSecond);
  }

  char* write_exchange(uint32_t file, char* out) {
    const bool is_page = site_.is_page(file);
    out = append(site_[file].path, append(is_page && random_.chance(0.04) ? "POST " : "GET ", out));
    if (random_.chance(is_page ? 0.15 : 0.02)) {
      out = fmt::format_to(out, FMT_COMPILE("?{}={}"), is_page ? "id" : "v", random_.below(1000));
    }
    out = append(random_.chance(0.1) ? " HTTP/1.0\" " : " HTTP/1.1\" ", out);
    const double outcome = random_.fraction();
    if (outcome < 0.12) return append("304 -", out);
    if (outcome < 0.135) return append("404 153", out);
    if (outcome < 0.137) return append("500 579", out);
    return fmt::format_to(out, FMT_COMPILE("200 {}"), site_[file].bytes);
  }

  char* write_referrer_and_agent(const Request& request, char* out) {
    out = append(" \"", out);
    if (is_crawler(request.client)) {
      out = append("-", out);
    } else if (request.referrer == Request::kOutside) {
      out = append(draw_outside_referrer(random_), out);
    } else {
      out = append(site_[request.referrer].path, append("https://www.example.com", out));
    }
    return append("\"", append(agent_of(request.client), append("\" \"", out)));
  }

  const LogPlan& plan_;
  const Site& site_;
  Random random_;
  int64_t minute_ = 0;
  std::string minute_text_;
};

Column write_lines(std::span<const Request> requests, LineWriter writer) {
  TextBuilder lines(requests.size(), requests.size() * 128);
  for (const Request& request : requests) {
    char* start = lines.room_for(kLongestLine);
    lines.end_row(writer.write(request, start) - start);
  }
  return lines.finish();
}

void stream_log(const LogPlan& plan, const Schema& schema, const Sink& sink) {
  const Site site(plan.paths, plan.seed);
  Traffic traffic(plan, site);
  Random seeds(plan.seed + 2);
  int64_t left = plan.lines;
  run_in_order([&]() -> Piece {
    if (left == 0) return {};
    std::vector<Request> requests(std::min(left, kBatchLines));
    left -= std::ssize(requests);
    for (Request& request : requests) request = traffic.next();
    return [&, requests = std::move(requests), seed = seeds.next()] {
      const Column lines = write_lines(requests, LineWriter(plan, site, seed));
      return sink(arrow::RecordBatch::Make(schema, std::ssize(requests), {lines}));
    };
  });
}

void check(const LogPlan& plan) {
  const auto require = [](std::string_view name, auto number, double least, double most) {
    if (static_cast<double>(number) >= least && static_cast<double>(number) <= most) return;
    throw UsageError("The {} must be from {} to {}, not {}.", name, least, most, number);
  };
  require("number of lines", plan.lines, 0, 1e15);
  require("number of clients", plan.clients, 1, kMostClients);
  require("number of paths", plan.paths, 1, 1e7);
  require("lines a second", plan.lines_per_second, 0.0001, 1e6);
  require("hits of a visit", plan.visit_hits, 1, 1e6);
  constexpr double kSecondsTo10000 = 253'402'300'800;
  const double end =
      (static_cast<double>(plan.start) / kSecond) + (static_cast<double>(plan.lines) / plan.lines_per_second);
  if (plan.start < 0 || end >= kSecondsTo10000) {
    throw UsageError("The log must lie between the years 1970 and 9999. Change its start, length or rate.");
  }
}

}  // namespace

Rows generate_log(const LogPlan& plan) {
  check(plan);
  const Schema schema = arrow::schema({arrow::field("line", arrow::utf8())});
  return {.schema = schema, .stream = [=](const Sink& sink) { stream_log(plan, schema, sink); }, .bare = true};
}

}  // namespace footfall
