// A store through its commands: against a naive model, and with each file operation failing in turn.
#include <arrow/record_batch.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "base/random.h"
#include "base/text.h"
#include "cli/test_helpers.h"
#include "store/faulty_file_system.h"

namespace footfall {
namespace {

namespace fs = std::filesystem;

// The commands that read every kind of file: parts, masks, trails, ids and rejects.
std::string contents(const fs::path& store) {
  Engine engine(store);
  std::string all;
  const std::string tables = run(engine, {"tables"});
  for (const std::string_view line : split(tables, '\n')) {
    if (line.empty()) continue;
    const std::string table(split(line, '\t')[0]);
    all += table + "\n" + run(engine, {"sessions", table, "--gap", "0s", "--last", "bytes"}) +
           run(engine, {"rejects", table});
  }
  run(engine, {"check"});
  return all;
}

std::set<std::string> unneeded_files(const fs::path& folder) {
  std::set<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder / "files"))
    names.insert("files/" + entry.path().filename().string());
  Store store(folder);
  for (const StoredFile& file : store.snapshot()->manifest().files()) names.erase(file.name);
  names.erase(store.folder().read_current().manifest.value_or(StoredFile()).name);
  return names;
}

enum class Fault : uint8_t { kOneFailure, kKill, kPowerCut };

class Faults : public testing::TestWithParam<Fault> {
 protected:
  Faults() {
    const std::string start = log_line("a", 0, "/1") + "junk\n" + log_line("7", kSecond, "/2", 51);
    first_ = write_file(folder_.path() / "first.log", start.substr(0, start.size() - 2));
    grown_ = write_file(folder_.path() / "grown.log",
                        start + "more junk\n" + log_line("b", kHour, "/3") + log_line("a", kHour, "/4"));
    other_ = write_file(folder_.path() / "other.log", log_line("c", 0, "/5") + log_line("a", kMinute, "/6"));
  }

  // Runs `change` on the store that `history` makes, once for each operation that could fail.
  void fail_each_operation(const std::vector<Names>& history, const Names& change) {
    const fs::path original = folder_.path() / "original";
    const fs::path store = folder_.path() / "store";
    fs::create_directory(original);
    Engine builder(original);
    for (const Names& command : history) run(builder, command);
    const std::string before = contents(original);
    const auto restore = [&] {
      fs::remove_all(store);
      fs::copy(original, store, fs::copy_options::recursive);
    };
    restore();
    Engine healthy(store);
    run(healthy, change);
    const std::string after = contents(store);

    int failures = 0;
    for (int64_t failing = 0;; ++failing) {
      SCOPED_TRACE(testing::Message() << "operation " << failing);
      restore();
      FaultyFileSystem files(failing, GetParam() != Fault::kOneFailure);
      std::string failure;
      try {
        Engine engine(store, files);
        run(engine, change);
      } catch (const Error& error) {
        failure = error.what();
        ++failures;
      }
      if (GetParam() == Fault::kPowerCut) files.cut_power();
      // Only a process that dies between the switch and its sync leaves a change that it did not acknowledge.
      const bool shows = failure.empty() || (GetParam() == Fault::kKill && failure.contains("The change shows"));
      ASSERT_EQ(contents(store), shows ? after : before) << failure;
      if (!shows) {
        Engine engine(store);
        run(engine, change);
        ASSERT_EQ(contents(store), after);
        ASSERT_EQ(unneeded_files(store), std::set<std::string>());
      }
      if (!files.has_failed()) break;
    }
    EXPECT_GT(failures, 10);
  }

  ScratchFolder folder_;
  std::string first_;
  std::string grown_;
  std::string other_;
};

TEST_P(Faults, FirstLoad) { fail_each_operation({}, {"load", "hits", first_}); }
TEST_P(Faults, LaterLoad) { fail_each_operation({{"load", "hits", first_}}, {"load", "hits", grown_}); }
TEST_P(Faults, Undo) { fail_each_operation({{"load", "hits", first_}, {"load", "hits", grown_}}, {"undo", "hits"}); }
TEST_P(Faults, Drop) { fail_each_operation({{"load", "hits", first_}}, {"drop", "hits"}); }

TEST_P(Faults, Compact) {
  fail_each_operation({{"load", "hits", first_}, {"load", "hits", grown_}, {"load", "hits", other_}}, {"compact"});
}

INSTANTIATE_TEST_SUITE_P(Store, Faults, testing::Values(Fault::kOneFailure, Fault::kKill, Fault::kPowerCut));

// One table, loaded from one log that keeps growing and is caught in the middle of lines. Line n has the path /n and
// the size 99, which a cut makes 9.
class Model {
 public:
  struct State {
    // The size of each line that is in the table.
    std::vector<std::pair<int, int>> rows;
    int lines_loaded = 0;
    bool last_is_cut = false;
  };

  std::string log() const {
    std::string text;
    for (int line = 0; line < lines_; ++line)
      text += log_line(fmt::format("c{}", line % 5), line * kSecond, fmt::format("/{}", line), 99);
    return text.substr(0, text.size() - (cut_ ? 2 : 0));
  }

  void grow_and_load(int lines, bool cut) {
    lines_ += lines;
    cut_ = cut;
    before_ = state_;
    const int first = state_.lines_loaded - (state_.last_is_cut ? 1 : 0);
    std::erase_if(state_.rows, [&](const auto& row) { return row.first >= first; });
    for (int line = first; line < lines_; ++line) state_.rows.emplace_back(line, cut && line == lines_ - 1 ? 9 : 99);
    state_.lines_loaded = lines_;
    state_.last_is_cut = cut;
  }

  void delete_lines(int divisor, int remainder) {
    const auto live = state_.rows;
    const auto doomed = [&](const auto& row) {
      return row.first % divisor == remainder && std::ranges::contains(live, row);
    };
    std::erase_if(state_.rows, doomed);
    if (before_) std::erase_if(before_->rows, doomed);
  }

  bool can_undo() const { return before_ && before_->lines_loaded > 0; }
  void undo() { state_ = *std::exchange(before_, {}); }

  std::string rows() const {
    std::string text;
    for (const auto& [line, bytes] : state_.rows) text += fmt::format("c{}\t/{}\t{}\n", line % 5, line, bytes);
    return text;
  }

 private:
  int lines_ = 0;
  bool cut_ = false;
  State state_;
  std::optional<State> before_;
};

TEST(Store, FollowsAModelThroughLoadsDeletesUndoAndCompaction) {
  for (uint64_t seed = 1; seed <= 4; ++seed) {
    Random random(seed);
    const ScratchFolder folder;
    Engine engine(folder.path() / "store");
    Model model;
    for (int step = 0; step < 60; ++step) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", step " << step);
      const uint64_t action = step == 0 ? 0 : random.below(6);
      if (action < 3) {
        model.grow_and_load(1 + static_cast<int>(random.below(5)), random.chance(0.6));
        run(engine, {"load", "hits", write_file(folder.path() / "access.log", model.log())});
      } else if (action == 3) {
        const int remainder = static_cast<int>(random.below(7));
        model.delete_lines(7, remainder);
        run(engine, {"delete", "hits", "--where", fmt::format("path[2:]::int % 7 = {}", remainder)});
      } else if (action == 4 && model.can_undo()) {
        model.undo();
        run(engine, {"undo", "hits"});
      } else {
        run(engine, {"compact"});
      }
      ASSERT_EQ(run(engine, {"sql", "select client, path, bytes from hits"}), model.rows());
      run(engine,
          {"sessions", "hits", "--gap", "0s", "--first", "path", "--first", "bytes", "--into", "visits", "--replace"});
      ASSERT_EQ(run(engine, {"sql", "select client, first_path, first_bytes from visits order by started"}),
                model.rows());
    }
  }
}

TEST(Store, KeepsAReadersFilesUntilItIsDone) {
  const ScratchFolder folder;
  const fs::path store = folder.path() / "store";
  Engine writer(store);
  run(writer, {"load", "hits", write_file(folder.path() / "a.log", log_line("a", 0, "/") + log_line("b", 0, "/"))});
  {
    Engine reader(store);
    Job job;
    const CommandLine line = parse_command_line({"sessions", "hits", "--first", "path"});
    const Rows pending = reader.run(*line.command, line.arguments, job);
    run(writer, {"drop", "hits"});
    EXPECT_EQ(collect_one(pending)->num_rows(), 2);
    EXPECT_FALSE(unneeded_files(store).empty());
  }
  run(writer, {"compact"});
  EXPECT_EQ(unneeded_files(store), std::set<std::string>());
}

}  // namespace
}  // namespace footfall
