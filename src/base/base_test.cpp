#include <gmock/gmock.h>

#include <atomic>
#include <numeric>

#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "base/time.h"

namespace footfall {
namespace {

TEST(Text, OnlyOneSpellingOfAnIntegerIsCanonical) {
  EXPECT_EQ(canonical_integer("0"), 0);
  EXPECT_EQ(canonical_integer("-7"), -7);
  EXPECT_EQ(canonical_integer("9223372036854775807"), INT64_MAX);
  for (const char* text : {"", "-", "007", "-0", "+7", "7 ", "7.0", "9223372036854775808"}) {
    EXPECT_EQ(canonical_integer(text), std::nullopt) << text;
  }
}

TEST(Text, AnExcerptIsSafeOnATerminal) {
  EXPECT_EQ(excerpt("caf\xc3\xa9 \xff\x1b[2J"), "caf\xc3\xa9 \\xFF\\x1B[2J");
  EXPECT_EQ(excerpt("\xc2\x9b"
                    "2J"),
            "\\xC2\\x9B2J");
  EXPECT_EQ(excerpt("caf\xc3\xa9", 4), "caf...");
}

TEST(Text, SuggestsANearNameOrListsThem) {
  const std::vector<std::string> names{"sessions", "tables"};
  EXPECT_EQ(suggest("Sesions", names), "Did you mean 'sessions'?");
  EXPECT_EQ(suggest("frobnicate", names), "Choose from: sessions, tables.");
}

TEST(Time, PrintsOnlyTheDecimalsThatItHas) {
  const Micros time = utc_time(2024, 3, 5, 10, 0, 1).value();
  EXPECT_EQ(format_time(time), "2024-03-05T10:00:01Z");
  EXPECT_EQ(format_time(time + (250 * kMillisecond)), "2024-03-05T10:00:01.250Z");
  EXPECT_EQ(format_time(-1), "1969-12-31T23:59:59.999999Z");
  EXPECT_EQ(utc_time(2023, 2, 29), std::nullopt);
}

TEST(Time, ReadsDurations) {
  EXPECT_EQ(parse_duration("1h30m"), 90 * kMinute);
  EXPECT_EQ(parse_duration("500ms"), 500 * kMillisecond);
  EXPECT_EQ(parse_duration("2w"), 14 * kDay);
  for (const char* text : {"", "20", "m", "-1s", "1.5h", "20min", "4000000000w"}) {
    EXPECT_THROW(parse_duration(text), UsageError) << text;
  }
}

TEST(Parallel, LastStepsRunInOrder) {
  std::vector<size_t> seen;
  run_in_order(1000, [&](size_t piece) { return [&seen, piece] { seen.push_back(piece); }; });
  std::vector<size_t> expected(1000);
  std::ranges::iota(expected, size_t{0});
  EXPECT_EQ(seen, expected);
}

TEST(Parallel, AFailureElsewhereNeverCutsANestedLoopShort) {
  std::atomic<bool> cut_short = false;
  const auto piece = [&](size_t number) -> InOrder {
    if (number == 50) throw Error("failed");
    std::atomic<int> done = 0;
    parallel_for(2000, [&](size_t) { ++done; });
    if (done != 2000) cut_short = true;
    return {};
  };
  EXPECT_THROW(run_in_order(100, piece), Error);
  EXPECT_FALSE(cut_short);
}

}  // namespace
}  // namespace footfall
