#include "read/read_files.h"

#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <filesystem>

#include "base/text.h"
#include "read/blocks.h"
#include "read/reject_log.h"
#include "read/repeats.h"

namespace footfall {
namespace {

// What the pieces of one file share.
struct FileProgress {
  std::string name;
  std::shared_ptr<const Format> format;
  // The wanted columns that this file has.
  Schema columns;
  // The cutting fills in its checksums, and the steps in order its counts.
  SourcePosition position;
};

class Reading {
 public:
  Reading(const FileSet& set, const Schema& wanted, const Sink& sink, Ledger* ledger, Job& job)
      : set_(set),
        wanted_(wanted),
        sink_(sink),
        ledger_(ledger),
        job_(job),
        repeats_(ledger != nullptr && set.options.skip_repeats ? ledger->sources : std::vector<SourcePosition>(),
                 set.options.encoding, job),
        rejects_(set.options.strict) {
    for (const FileSet::File& file : set.files) total_bytes_ += file.size;
  }

  ReadCounts run() {
    run_in_order([this] { return next_piece(); });
    rejects_.check_share(rows_);
    if (ledger_ != nullptr) {
      for (const auto& file : files_) ledger_->sources.push_back(file->position);
    }
    return {.files = files_.size(), .rejected = rejects_.count(), .first_reasons = rejects_.first_reasons()};
  }

 private:
  Piece next_piece() {
    while (blocks_ || open_next_file()) {
      job_.stop_if_cancelled();
      job_.progress("Reading", bytes_before_file_ + input_->position(), total_bytes_);
      FileProgress& file = *files_.back();
      if (auto block = blocks_->next()) {
        if (ledger_ != nullptr) {
          seen_.add(block->bytes);
          file.position.all = seen_.prefix();
          if (!block->unfinished) file.position.whole = file.position.all;
        }
        return [this, &file, taken = std::move(*block)] { return parse(file, taken); };
      }
      blocks_.reset();
    }
    return {};
  }

  bool open_next_file() {
    while (next_file_ < set_.files.size()) {
      if (input_) bytes_before_file_ += input_->size();
      const FileSet::File& file = set_.files[next_file_++];
      input_ = file.pipe ? file.pipe : std::make_shared<Input>(file.path, set_.options.encoding, job_);
      SourcePosition position{.path = input_->name(), .head = head_of(input_->peek())};
      if (position.head.bytes == 0) continue;
      if (input_->is_file()) position.path = escape_invalid_utf8(std::filesystem::absolute(file.path).native());

      const Repeat repeat = input_->is_file() ? repeats_.find(*input_) : Repeat{};
      if (repeat.source) position.lines = pass_over(repeat, *repeat.source);
      if (repeat.entirely) continue;
      seen_ = repeat.skipped;
      position.whole = position.all = seen_.prefix();
      files_.push_back(std::make_unique<FileProgress>(input_->name(), file.format, columns_of(*file.format), position));
      blocks_.emplace(*input_, *file.format);
      return true;
    }
    return false;
  }

  // Returns the number of lines that are skipped.
  uint64_t pass_over(const Repeat& repeat, size_t place) {
    SourcePosition& earlier = ledger_->sources[place];
    const std::string name = excerpt(input_->name(), 1000);
    if (repeat.entirely) {
      job_.say(fmt::format("Skipped {}: the table already has it. --force loads it again.", name));
    } else if (earlier.lines > 0) {
      job_.say(fmt::format("Skipped the first {} of {}, which the table already has.", count_of(earlier.lines, "line"),
                           name));
    }
    if (repeat.finishes_line) {
      if (const auto row = std::exchange(earlier.unfinished_row, {})) ledger_->replaced_rows.push_back(*row);
      if (const auto row = std::exchange(earlier.unfinished_reject, {})) ledger_->replaced_rejects.push_back(*row);
    }
    return earlier.lines;
  }

  Schema columns_of(const Format& format) const {
    const Schema own = format.schema();
    arrow::FieldVector fields;
    for (const auto& field : wanted_->fields()) {
      if (const auto index = find_column(*own, field->name())) fields.push_back(own->field(*index));
    }
    return arrow::schema(std::move(fields));
  }

  InOrder parse(FileProgress& file, const Block& block) {
    ParsedBlock parsed = file.format->parse(block.bytes, file.columns);
    const int64_t rows = parsed.rows->num_rows();
    InOrder deliver = rows > 0 ? sink_(conform(std::exchange(parsed.rows, {}), wanted_)) : InOrder();
    return
        [this, &file, rows, unfinished = block.unfinished, last_step = std::move(deliver), rest = std::move(parsed)] {
          const bool tracked = unfinished && ledger_ != nullptr;
          const uint64_t row = tracked ? ledger_->rows_so_far() : 0;
          if (tracked && !rest.rejects.empty()) file.position.unfinished_reject = ledger_->rejects_so_far();
          if (!rest.rejects.empty()) keep(rejects_.add(file.name, file.position.lines, rest.rejects));
          if (last_step) last_step();
          if (tracked && ledger_->rows_so_far() > row) file.position.unfinished_row = row;
          if (!unfinished) file.position.lines += rest.lines;
          rows_ += rows;
        };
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

  // For the cutting.
  RepeatFinder repeats_;
  std::vector<std::unique_ptr<FileProgress>> files_;
  size_t next_file_ = 0;
  std::shared_ptr<Input> input_;
  std::optional<BlockReader> blocks_;
  Fingerprint seen_;
  uint64_t total_bytes_ = 0;
  uint64_t bytes_before_file_ = 0;

  // For the steps in order.
  RejectLog rejects_;
  uint64_t rows_ = 0;
};

}  // namespace

ReadCounts read_files(const FileSet& set, const Schema& wanted, const Sink& sink, Ledger* ledger, Job& job) {
  return Reading(set, wanted, sink, ledger, job).run();
}

}  // namespace footfall
