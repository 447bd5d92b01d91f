// Holds sessions, and with them the trails, the id dictionary and SHA-256, to a plain SQL window query.
#include <gtest/gtest.h>
#include <tbb/task_arena.h>

#include "base/random.h"
#include "cli/test_helpers.h"

namespace footfall {
namespace {

std::string sessions_in_sql(Micros gap, std::string_view condition) {
  return fmt::format(R"(
      with numbered as (select *, path[2:]::int as line from hits where client is not null and {1}),
      marked as (select *, coalesce(epoch_us(time) - epoch_us(lag(time) over trail) > {0}, true)::int as opens
                 from numbered window trail as (partition by client order by time, line)),
      cut as (select *, sum(opens) over (partition by client order by time, line) as session from marked)
      select client, min(time) as started, max(time), count(*), (epoch_us(max(time)) - epoch_us(min(time))) / 1e6,
             left(sha256(case when try_cast(client as bigint)::varchar is not distinct from client
                              then client::bigint::bit::blob else encode(client) end
                         || (epoch_us(min(time)) // 1000)::bit::blob), 16),
             first(path order by time, line), last(path order by time, line)
      from cut group by client, session order by client, started)",
                     gap, condition);
}

std::string random_client(Random& random, uint64_t clients) {
  const uint64_t number = random.below(1 + random.below(clients));
  switch (number % 8) {
    case 0:
      return fmt::format("10.1.{}.{}", number / 256, number % 256);
    case 1:
      return fmt::format("0{}", number);
    case 2:
      return fmt::format("{}", (uint64_t{1} << 31) - 20 + number);
    case 3:
      return number == 3 ? "-" : fmt::format("-{}", number);
    case 4:
      return fmt::format("{}", number * 256 * 101);
    case 5:
      return std::string(number % 130, 'x') + "y";
    case 6:
      return fmt::format("922337203685477580{}", number % 10);
    default:
      return fmt::format("{}", number);
  }
}

// Each with its own resolution and kind of disorder. Paths number the lines.
Names random_logs(Random& random, const std::filesystem::path& folder) {
  const uint64_t clients = 1 + random.below(random.chance(0.3) ? 10 : 3000);
  Names paths;
  int line = 0;
  for (uint64_t files = 1 + random.below(4); paths.size() < files;) {
    const Micros unit = std::array{kMinute, kSecond, kMillisecond, Micros{1}}[random.below(4)];
    const Micros jitter = std::array{Micros{1}, kMinute, 6 * kHour}[random.below(3)];
    const auto lines = static_cast<int64_t>(1 + random.below(9000));
    std::string text;
    for (int64_t i = 0; i < lines; ++i) {
      const Micros time = (i * 6 * kHour / lines) + static_cast<Micros>(random.below(jitter));
      text +=
          log_line(random_client(random, clients), time / unit * unit, fmt::format("/{}", line++), random.below(10));
    }
    paths.push_back(write_file(folder / fmt::format("{}.log", paths.size()), text));
  }
  return paths;
}

Names operator+(Names first, const Names& second) {
  first.append_range(second);
  return first;
}

void compare_with_sql(uint64_t seed) {
  Random random(seed);
  const ScratchFolder folder;
  Engine engine(folder.path() / "store");
  const Names logs = random_logs(random, folder.path());
  // The small one makes many parts and id files, and sends trails and columns to scratch files.
  const uint64_t memory = random.chance(0.5) ? 100'000 : uint64_t{1} << 30;
  if (random.chance(0.5)) {
    run(engine, Names{"load", "hits"} + logs, memory);
  } else {
    for (const std::string& log : logs) run(engine, {"load", "hits", log}, memory);
  }

  const Micros gap = std::array{Micros{0}, kMinute, 20 * kMinute}[random.below(3)];
  const Names options{"--gap", fmt::format("{}s", gap / kSecond), "--first", "path", "--last", "path"};
  const std::string all = run(engine, {"sql", sessions_in_sql(gap, "true")});
  ASSERT_EQ(run(engine, Names{"sessions", "hits"} + options, memory), all);
  ASSERT_EQ(run(engine, Names{"sessions"} + logs + options, memory), all);

  // With no column to carry, the trails are walked without their rows.
  run(engine, Names{"sessions", "hits", "--into", "visits"} + options);
  const std::string plain = run(engine, {"sql", "select * exclude (first_path, last_path) from visits"});
  ASSERT_EQ(run(engine, {"sessions", "hits", options[0], options[1]}, memory), plain);
  ASSERT_EQ(run(engine, Names{"sessions", options[0], options[1]} + logs, memory), plain);

  const std::string some = run(engine, {"sql", sessions_in_sql(gap, "bytes < 7")});
  ASSERT_EQ(run(engine, Names{"sessions", "hits", "--where", "bytes < 7"} + options), some);
  ASSERT_EQ(run(engine, Names{"sessions", "--where", "bytes < 7"} + logs + options), some);
  run(engine, {"delete", "hits", "--where", "bytes >= 7"});
  ASSERT_EQ(run(engine, Names{"sessions", "hits"} + options, memory), some);
  run(engine, {"compact"}, memory);
  ASSERT_EQ(run(engine, Names{"sessions", "hits"} + options, memory), some);
}

TEST(Sessions, EqualAWindowQueryAtAnyThreadCount) {
  uint64_t seed = 0;
  for (const int threads : {1, 2, 3, 8}) {
    const ThreadLimit limit(threads);
    // An arena of its own has this many threads even on a machine with fewer cores.
    tbb::task_arena(threads).execute([&] {
      for (int round = 0; round < 4 && !HasFailure(); ++round) {
        SCOPED_TRACE(testing::Message() << threads << " threads, seed " << ++seed);
        compare_with_sql(seed);
      }
    });
  }
}

}  // namespace
}  // namespace footfall
