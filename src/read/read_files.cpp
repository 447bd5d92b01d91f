#include "read/read_files.h"

#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/text.h"
#include "formats/typing/typed_rows.h"
#include "read/growing_plan.h"
#include "read/reject_log.h"
#include "read/repeats.h"
#include "read/survey_files.h"
#include "rows/widen.h"

namespace footfall {
namespace {

// What the pieces of one file share.
struct FileProgress {
  const InputFile& input;
  // The wanted columns that this file has.
  Schema columns;
  // The cutting fills in its checksums, and the steps in order its counts.
  SourcePosition position;
};

// A block, or a group of rows of a file that is read as a whole.
struct Portion {
  FileProgress* file = nullptr;
  FileBlock block;
  int group = 0;
  BlockReport report;
  // Where its rows end in the piece's batch, and those that a recipe has dropped.
  int64_t end_row = 0;
  std::vector<Reject> dropped;

  // An unfinished line stays alone, so that the number of its row is known.
  bool may_share_piece() const { return file->input.untyped && file->input.content && !block.unfinished; }
};

// The line of each row. Empty unless every line is a row or a reject.
std::vector<int64_t> lines_between_rejects(const BlockReport& report, int64_t rows) {
  std::vector<int64_t> lines;
  auto reject = report.rejects.begin();
  for (int64_t line = 0; line < report.lines; ++line) {
    reject != report.rejects.end() && reject->line == line ? void(++reject) : lines.push_back(line);
  }
  return std::ssize(lines) == rows ? lines : std::vector<int64_t>();
}

class Reading {
 public:
  Reading(const FileSet& set, const Schema& wanted, const Sink& sink, Ledger* ledger, Job& job, const Clean& clean)
      : set_(set),
        wanted_(wanted),
        sink_(sink),
        ledger_(ledger),
        job_(job),
        clean_(clean),
        planned_(set.plan ? columns_of(*set.plan->schema()) : nullptr),
        may_repeat_(ledger != nullptr && set.options.skip_repeats && !ledger->sources.empty()),
        repeats_(may_repeat_ ? ledger->sources : std::vector<SourcePosition>(), set.options.encoding, job),
        rejects_(set.options.strict) {
    for (const InputFile& file : set.files) total_bytes_ += file.size;
    if (set.plan && set.is_guess() && ledger != nullptr && !clean) growing_.emplace(set.plan, *set.survey, set.terms);
  }

  ReadCounts run() {
    constexpr uint64_t kMemoryForAPiece = 16 << 20;
    const bool has_row_groups =
        std::ranges::any_of(set_.files, [](const InputFile& file) { return file.whole != nullptr; });
    const uint64_t deepest = has_row_groups ? 2 : 16;
    run_in_order([this] { return next_piece(); },
                 std::clamp<uint64_t>(job_.memory() / kMemoryForAPiece / thread_count(), 2, deepest));
    reject_lost_records();
    // The few lines that a live log has gained, or half of one, say too little about it.
    constexpr uint64_t kMostCredit = 100;
    const auto cut_lines =
        std::ranges::count_if(files_, [](const auto& file) { return file->position.unfinished_reject.has_value(); });
    rejects_.check_share(rows_ + std::min(lines_skipped_, kMostCredit) + (may_repeat_ ? cut_lines : 0),
                         /*is_log=*/set_.files[0].typed != nullptr);
    if (ledger_ != nullptr) {
      for (const auto& file : files_) ledger_->sources.push_back(file->position);
    }
    // Only now, since a load that starts again would say them twice.
    if (set_.plan && !files_.empty()) remarks_.append_range(set_.plan->remarks(*wanted_));
    say_skips();
    for (const std::string& remark : remarks_) job_.say(remark);
    return {.files = files_.size(),
            .repeats = skips_.size(),
            .rejected = rejects_.count(),
            .dropped = dropped_,
            .first_reasons = rejects_.first_reasons()};
  }

 private:
  void say_skips() const {
    constexpr size_t kMostSaid = 20;
    for (size_t i = 0; i < std::min(skips_.size(), kMostSaid); ++i) job_.say(skips_[i]);
    if (skips_.size() <= kMostSaid) return;
    job_.say(
        fmt::format("Skipped what the table already has of {}.", count_of(skips_.size() - kMostSaid, "more file")));
  }

  Piece next_piece() {
    std::vector<Portion> portions;
    for (size_t bytes = 0; bytes < kPieceBytes;) {
      if (!next_) next_ = next_portion();
      if (!next_ || (!portions.empty() && !next_->may_share_piece())) break;
      bytes += portions.emplace_back(*std::exchange(next_, {})).block.bytes.size();
      if (!portions.back().may_share_piece()) break;
    }
    if (portions.empty()) return {};
    return [this, taken = std::move(portions)] { return parse(taken); };
  }

  std::optional<Portion> next_portion() {
    while (blocks_ || open_next_file()) {
      job_.stop_if_cancelled();
      job_.progress("Reading", bytes_before_file_ + (input_ ? input_->position() : 0), total_bytes_);
      FileProgress& file = *files_.back();
      if (auto block = blocks_()) {
        if (ledger_ != nullptr) {
          seen_.add(block->bytes);
          file.position.all = seen_.prefix();
          if (!block->unfinished) file.position.whole = file.position.all;
        }
        return Portion{.file = &file, .block = std::move(*block), .group = next_group_++};
      }
      blocks_ = {};
    }
    return std::nullopt;
  }

  bool open_next_file() {
    while (next_file_ < set_.files.size()) {
      if (next_file_ > 0) bytes_before_file_ += set_.files[next_file_ - 1].size;
      const InputFile& file = set_.files[next_file_++];
      input_ = file.pipe;
      if (!input_ && (!file.content || may_repeat_)) input_ = file.open(set_.options.encoding, job_);
      SourcePosition position{.path = file.name, .head = head_of(file.start)};
      if (position.head.bytes == 0) continue;
      if (!file.pipe) position.path = escape_invalid_utf8((folder_ / file.path).native());

      Repeat repeat = may_repeat_ && !file.is_piped() ? repeats_.find(*input_) : Repeat{};
      if (file.whole && !repeat.entirely) repeat = {};
      if (repeat.source) position.lines = pass_over(repeat, *repeat.source);
      if (repeat.entirely) continue;
      lines_skipped_ += position.lines;
      seen_ = repeat.skipped;
      position.whole = position.all = seen_.prefix();
      const Schema columns =
          file.untyped ? planned_ : columns_of(file.typed ? *file.typed->schema() : *file.whole->schema());
      files_.push_back(std::make_unique<FileProgress>(file, columns, position));
      blocks_ = blocks_after(position.all.bytes, file);
      next_group_ = 0;
      return true;
    }
    return false;
  }

  Blocks blocks_after(uint64_t skipped, const InputFile& file) {
    if (file.spool) return file.spool->replay(/*stay_replayable=*/false);
    if (!file.whole) {
      return input_ ? blocks_of(input_, file.framing(), skipped == 0)
                    : blocks_of(*file.content, file.framing(), file.name);
    }
    // One for each group. The first stands for all the bytes.
    return [this, &file]() -> std::optional<FileBlock> {
      if (next_group_ == file.whole->groups()) return std::nullopt;
      return next_group_ == 0 ? *file.content : FileBlock{};
    };
  }

  // Returns the number of lines that are skipped.
  uint64_t pass_over(const Repeat& repeat, size_t place) {
    SourcePosition& earlier = ledger_->sources[place];
    const std::string name = excerpt(input_->name(), 1000);
    if (repeat.entirely) {
      skips_.push_back(fmt::format("Skipped {}: the table already has it. --force loads it again.", name));
    } else if (earlier.lines > 0) {
      skips_.push_back(fmt::format("Skipped the first {} of {}, which the table already has.",
                                   count_of(earlier.lines, "line"), name));
    }
    if (repeat.finishes_line) {
      if (const auto row = std::exchange(earlier.unfinished_row, {})) ledger_->replaced_rows.push_back(*row);
      if (const auto row = std::exchange(earlier.unfinished_reject, {})) ledger_->replaced_rejects.push_back(*row);
    }
    return earlier.lines;
  }

  Schema columns_of(const arrow::Schema& own) const {
    arrow::FieldVector fields;
    for (const auto& field : wanted_->fields()) {
      if (const auto index = find_column(own, field->name())) fields.push_back(own.field(*index));
    }
    return arrow::schema(std::move(fields));
  }

  // Fills in the reports, and for a recipe each row's line if the format tells it.
  Batch rows_of(std::span<Portion> portions, std::vector<int64_t>& lines) {
    Portion& first = portions[0];
    const InputFile& file = first.file->input;
    if (file.whole) return file.whole->read(first.group, first.file->columns);
    if (file.typed) {
      ParsedBlock parsed = file.typed->parse(first.block.bytes, first.file->columns);
      first.report = {.rejects = std::move(parsed.rejects), .lines = parsed.lines};
      if (clean_) lines = lines_between_rejects(first.report, parsed.rows->num_rows());
      return parsed.rows;
    }
    const auto survey = [&](RecordSink& records) {
      for (const Portion& portion : portions) portion.file->input.read(portion.block, records);
    };
    for (auto plan = growing_ ? growing_->current() : set_.plan;;) {
      try {
        return typed_rows(*plan, portions, lines);
      } catch (const Misfit&) {
        plan = growing_ ? growing_->after(*plan, survey) : nullptr;
        if (!plan) throw;
      }
    }
  }

  Schema wanted_of(const Plan& plan) const {
    if (&plan == set_.plan.get()) return planned_;
    return ledger_->wants_late_columns ? plan.schema() : columns_of(*plan.schema());
  }

  Batch typed_rows(const Plan& plan, std::span<Portion> portions, std::vector<int64_t>& lines) const {
    TypedRows rows(plan, wanted_of(plan));
    if (clean_) rows.lines = &lines;
    for (Portion& portion : portions) {
      portion.report = portion.file->input.read(portion.block, rows);
      portion.end_row = static_cast<int64_t>(rows.rows());
    }
    return rows.finish();
  }

  InOrder clean(const Batch& batch, std::span<const int64_t> lines, std::span<Portion> portions) const {
    Cleaned cleaned = clean_(batch);
    for (auto& [row, reason, text, is_fault] : cleaned.dropped) {
      while (portions.size() > 1 && row >= portions[0].end_row) portions = portions.subspan(1);
      std::vector<Reject>& rejects = is_fault ? portions[0].report.rejects : portions[0].dropped;
      rejects.push_back({lines.empty() ? kUnknownLine : lines[row], std::move(reason), std::move(text)});
    }
    return
        [count = std::move(cleaned.count), last_step = cleaned.rows->num_rows() > 0 ? sink_(cleaned.rows) : InOrder()] {
          if (count) count();
          if (last_step) last_step();
        };
  }

  InOrder parse(std::vector<Portion> portions) {
    std::vector<int64_t> lines;
    const Batch batch = rows_of(portions, lines);
    int64_t rows = batch->num_rows();
    const auto count_rejects = [&] {
      return std::ranges::fold_left(portions, int64_t{0}, [](int64_t count, const Portion& portion) {
        return count + std::ssize(portion.report.rejects);
      });
    };
    const int64_t records = rows + count_rejects();
    for (Portion& portion : portions) portion.block.memory = nullptr;
    InOrder deliver;
    if (rows > 0) {
      const bool has_grown = growing_ && batch->schema() != portions[0].file->columns;
      const Batch whole = conform(batch, has_grown ? widen(*wanted_, *batch->schema(), "later rows") : wanted_);
      deliver = clean_ ? clean(whole, lines, portions) : sink_(whole);
    }
    rows = records - count_rejects();
    return [this, rows, last_step = std::move(deliver), parsed = std::move(portions)] {
      const bool tracked = parsed[0].block.unfinished && ledger_ != nullptr;
      SourcePosition& position = parsed[0].file->position;
      const uint64_t row = tracked ? ledger_->rows_so_far() : 0;
      if (tracked && (!parsed[0].report.rejects.empty() || !parsed[0].dropped.empty()))
        position.unfinished_reject = ledger_->rejects_so_far();
      for (const Portion& portion : parsed) take_report(portion);
      if (last_step) last_step();
      if (tracked && ledger_->rows_so_far() > row) position.unfinished_row = row;
      // What looked like one unfinished record, after a stray quote, was many. They can't be replaced as one.
      if (tracked && rows + parsed[0].report.rejects.size() > 1) {
        position = {.path = position.path,
                    .head = position.head,
                    .whole = position.all,
                    .lines = position.lines + parsed[0].report.lines,
                    .all = position.all};
      }
      rows_ += rows;
    };
  }

  void take_report(const Portion& portion) {
    FileProgress& file = *portion.file;
    const BlockReport& report = portion.report;
    if (!report.rejects.empty()) keep(rejects_.add(file.input.name, file.position.lines, report.rejects));
    if (!portion.dropped.empty()) keep(reject_rows(file.input.name, file.position.lines, portion.dropped));
    dropped_ += portion.dropped.size();
    if (!portion.block.unfinished) file.position.lines += report.lines;
    for (const std::string& remark : report.remarks) {
      if (remarked_.insert(remark).second)
        remarks_.push_back(fmt::format("{}: {}", excerpt(file.input.name, 1000), remark));
    }
  }

  void reject_lost_records() {
    // Nothing tells whether an earlier load has rejected them.
    if (may_repeat_) {
      say_skipped(set_.lost_records, "with nothing in it", job_);
      return;
    }
    const Reject empty{.reason = "the file is empty"};
    for (const std::string& path : set_.lost_records) keep(rejects_.add(escape_invalid_utf8(path), 0, {&empty, 1}));
  }

  void keep(const Batch& rejects) const {
    if (ledger_ == nullptr) return;
    if (const InOrder last_step = ledger_->store_rejects(rejects)) last_step();
  }

  const FileSet& set_;
  const Schema& wanted_;
  const Sink& sink_;
  Ledger* ledger_;
  Job& job_;
  const Clean& clean_;

  // The wanted columns of the plan.
  Schema planned_;
  std::optional<GrowingPlan> growing_;

  // For the cutting.
  bool may_repeat_;
  RepeatFinder repeats_;
  std::filesystem::path folder_ = std::filesystem::current_path();
  std::vector<std::unique_ptr<FileProgress>> files_;
  size_t next_file_ = 0;
  // Null while a file is read from memory.
  std::shared_ptr<Input> input_;
  Blocks blocks_;
  int next_group_ = 0;
  std::optional<Portion> next_;
  Fingerprint seen_;
  uint64_t total_bytes_ = 0;
  uint64_t bytes_before_file_ = 0;
  uint64_t lines_skipped_ = 0;
  Names skips_;

  // For the steps in order.
  RejectLog rejects_;
  uint64_t rows_ = 0;
  uint64_t dropped_ = 0;
  std::set<std::string> remarked_;
  Names remarks_;
};

}  // namespace

ReadCounts read_files(const FileSet& set, const Schema& wanted, const Sink& sink, Ledger* ledger, Job& job,
                      const Clean& clean) {
  if (set.plan) set.plan->check(*wanted);
  try {
    return Reading(set, wanted, sink, ledger, job, clean).run();
  } catch (const Misfit& misfit) {
    if (set.is_guess()) throw;
    if (std::ranges::none_of(set.files, [](const InputFile& file) { return file.pipe != nullptr; })) {
      throw Error("{} The file has changed while it was read. Try again.", misfit.what());
    }
    throw Error("{} Only the first {} GB of a pipe can be read again to find the types. Save it to a file first.",
                misfit.what(), Spool::kMostBytes >> 30);
  }
}

}  // namespace footfall
