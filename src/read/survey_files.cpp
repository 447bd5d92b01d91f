#include "read/survey_files.h"

#include "base/parallel.h"

namespace footfall {
namespace {

class Surveying {
 public:
  Surveying(std::span<const InputFile> files, const std::string& encoding, bool all, const Folding& folding, Job& job)
      : files_(files), encoding_(encoding), all_(all), job_(job), found_{.survey = std::make_unique<Survey>(folding)} {
    for (const InputFile& file : files) total_bytes_ += file.size;
  }

  FilesSurvey run() {
    run_in_order([this] { return next_piece(); });
    return std::move(found_);
  }

 private:
  Piece next_piece() {
    job_.stop_if_cancelled();
    while (true) {
      if (blocks_) {
        if (auto block = blocks_()) return piece_of(*block);
        blocks_ = {};
      }
      if (next_ == files_.size()) return {};
      if (files_[next_].untyped && files_[next_].content) return piece_of_small_files();
      open(files_[next_++]);
    }
  }

  void open(const InputFile& file) {
    constexpr size_t kFilesSampled = 8;
    done_bytes_ += input_ ? input_->size() : 0;
    input_ = nullptr;
    if (!file.untyped) return;
    if (!all_ && ++large_files_ > kFilesSampled) {
      found_.is_complete = false;
    } else if (file.spool) {
      blocks_ = file.spool->replay(/*stay_replayable=*/true);
    } else {
      input_ = file.open(encoding_, job_);
      blocks_ = blocks_of(input_, *file.untyped, /*at_start=*/true);
    }
  }

  Piece piece_of(const FileBlock& block) {
    if (all_) job_.progress("Finding the types", done_bytes_ + (input_ ? input_->position() : 0), total_bytes_);
    if (!all_ && !block.place.last) {
      blocks_ = {};
      found_.is_complete = false;
    }
    return [this, &file = files_[next_ - 1], block]() -> InOrder {
      const auto survey = std::make_shared<Survey>(found_.survey->folding());
      const int64_t lines = add_block(file, block, 0, *survey);
      return [this, survey, lines, first = block.place.first] {
        if (first) lines_before_ = 0;
        found_.survey->merge(*survey, lines_before_);
        lines_before_ += lines;
      };
    };
  }

  Piece piece_of_small_files() {
    const size_t first = next_;
    for (size_t bytes = 0;
         bytes < kPieceBytes && next_ < files_.size() && files_[next_].untyped && files_[next_].content; ++next_) {
      bytes += files_[next_].content->bytes.size();
      done_bytes_ += files_[next_].size;
    }
    return [this, files = files_.subspan(first, next_ - first)]() -> InOrder {
      const auto survey = std::make_shared<Survey>(found_.survey->folding());
      for (const InputFile& file : files) {
        const Blocks blocks = blocks_of(*file.content, *file.untyped, file.name);
        int64_t lines = 0;
        while (const auto block = blocks()) lines += add_block(file, *block, lines, *survey);
      }
      return [this, survey] { found_.survey->merge(*survey, 0); };
    };
  }

  // Returns the number of its lines.
  static int64_t add_block(const InputFile& file, const FileBlock& block, int64_t lines_before, Survey& survey) {
    survey.set_place(file.name, lines_before);
    return file.read(block, survey).lines;
  }

  std::span<const InputFile> files_;
  const std::string& encoding_;
  bool all_;
  Job& job_;
  FilesSurvey found_;

  // For the cutting.
  size_t next_ = 0;
  size_t large_files_ = 0;
  std::shared_ptr<Input> input_;
  Blocks blocks_;
  uint64_t total_bytes_ = 0;
  uint64_t done_bytes_ = 0;

  // For the steps in order.
  int64_t lines_before_ = 0;
};

}  // namespace

FilesSurvey survey_files(std::span<const InputFile> files, const std::string& encoding, bool all, Job& job) {
  // No value is a misfit to a survey, but a format may change its mind about a file, once.
  Folding folding;
  for (size_t attempt = 0;;) {
    try {
      return Surveying(files, encoding, all, folding, job).run();
    } catch (const FoldMore& more) {
      folding = more.folding;
    } catch (const Misfit&) {
      if (attempt++ == files.size()) throw;
    }
  }
}

}  // namespace footfall
