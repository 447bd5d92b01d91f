// Surveys the untyped files of a set, on all threads.
#pragma once

#include <memory>
#include <span>

#include "formats/typing/survey.h"
#include "read/input_file.h"

namespace footfall {

// Small files share a piece of work, up to about this many bytes.
constexpr size_t kPieceBytes = size_t{1} << 20;

struct FilesSurvey {
  std::unique_ptr<Survey> survey;
  // It has seen every record.
  bool is_complete = true;
};

// Without `all`, only what is cheap: the small files, and the starts of a few others.
FilesSurvey survey_files(std::span<const InputFile> files, const std::string& encoding, bool all, Job& job);

}  // namespace footfall
