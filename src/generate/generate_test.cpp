#include <arrow/array/array_binary.h>
#include <arrow/array/array_primitive.h>
#include <arrow/record_batch.h>
#include <gmock/gmock.h>

#include <set>

#include "base/hash.h"
#include "generate/log.h"
#include "generate/profiles.h"
#include "rows/builders.h"

namespace footfall {
namespace {

std::vector<std::string> lines_of(const LogPlan& plan) {
  const arrow::StringArray column(collect_one(generate_log(plan))->column(0)->data());
  std::vector<std::string> lines(column.length());
  for (int64_t row = 0; row < column.length(); ++row) lines[row] = column.GetView(row);
  return lines;
}

size_t count_clients(const LogPlan& plan) {
  std::set<std::string> clients;
  for (const std::string& line : lines_of(plan)) clients.insert(line.substr(0, line.find(' ')));
  return clients.size();
}

TEST(GenerateLog, DependsOnTheSeedAndNotOnTheThreads) {
  LogPlan plan{.lines = 20'000, .combined = true};
  const std::vector<std::string> lines = lines_of(plan);
  EXPECT_EQ(lines.size(), 20'000);
  const ThreadLimit one(1);
  EXPECT_TRUE(lines_of(plan) == lines);
  ++plan.seed;
  EXPECT_FALSE(lines_of(plan) == lines);
}

TEST(GenerateLog, WritesTheCombinedLayout) {
  EXPECT_THAT(
      lines_of({.lines = 50, .paths = 1, .combined = true, .address_clients = true}),
      testing::Each(testing::MatchesRegex(
          R"([0-9a-f.:]+ - - \[04/Mar/2024:00:00:00 \+0000\] "[A-Z]+ /[^ ]* HTTP/1\.." [0-9]{3} [-0-9]+ ".+" ".+")")));
}

TEST(GenerateLog, GivesEachClientOneName) {
  for (const bool addresses : {false, true}) {
    EXPECT_EQ(count_clients({.lines = 5000, .clients = 200, .visit_hits = 1, .address_clients = addresses}), 200);
  }
}

TEST(GenerateLog, MakesVisitsOfTheMeanLength) {
  EXPECT_NEAR(count_clients({.lines = 10'000, .lines_per_second = 1, .visit_hits = 10}), 1000, 100);
}

TEST(GenerateLog, RefusesAnImpossiblePlan) {
  EXPECT_THROW(generate_log({.clients = 0}), UsageError);
  EXPECT_THROW(generate_log({.lines = 1'000'000'000, .lines_per_second = 0.001}), UsageError);
}

TEST(Profiles, ComeFromTheIntegerOrElseTheHash) {
  TextBuilder ids(4, 0);
  for (const char* id : {"946629", "-2", "007"}) ids.add(id);
  ids.add_null();
  const Batch profiles = make_profiles(ids.finish(), "client");
  const arrow::Int32Array ages(profiles->GetColumnByName("age")->data());
  const arrow::Int32Array is_male(profiles->GetColumnByName("is_male")->data());
  EXPECT_THAT(std::vector(ages.begin(), ages.end()),
              testing::ElementsAre(49, 58, static_cast<int>(hash_text("007") % 40) + 20, std::nullopt));
  EXPECT_THAT(std::vector(is_male.begin(), is_male.end()),
              testing::ElementsAre(1, 0, static_cast<int>(hash_text("007") % 2), std::nullopt));
}

}  // namespace
}  // namespace footfall
