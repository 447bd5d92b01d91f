#include "read/file_set.h"

#include <arrow/type.h>

#include <algorithm>

#include "read/survey_files.h"
#include "rows/widen.h"

namespace footfall {

FileSet::FileSet(const Names& arguments, ReadOptions read_options, Job& job) : options(std::move(read_options)) {
  FileChoice choice = choose_files(arguments, options, job);
  files = std::move(choice.files);
  const InputFile& first = files.front();
  if (first.typed) roles = first.typed->roles();
  if (first.untyped) roles = first.untyped->roles();
  const size_t records = settle(/*from_all=*/false, job);

  if (first.untyped && first.untyped->header().empty() && records > 0 && records <= files.size()) {
    const auto is_lost = [&](const std::filesystem::path& path) {
      return path.extension() == std::filesystem::path(first.path).extension();
    };
    std::ranges::copy_if(choice.empty, std::back_inserter(lost_records), is_lost);
    std::erase_if(choice.empty, is_lost);
  }
  say_skipped(choice.empty, "with nothing in it", job);
}

bool FileSet::is_guess() const {
  const auto can_read_again = [](const InputFile& file) {
    return file.untyped ? !file.spool || file.spool->can_replay() : !file.pipe;
  };
  return !surveyed_all_ && std::ranges::all_of(files, can_read_again);
}

bool FileSet::may_lack_columns() const {
  return files.size() > 1 || (files[0].untyped && files[0].untyped->header().empty());
}

void FileSet::survey_all(Job& job) {
  if (is_guess()) settle(/*from_all=*/true, job);
}

size_t FileSet::settle(bool from_all, Job& job) {
  FilesSurvey found = survey_files(files, options.encoding, from_all, job);
  surveyed_all_ = from_all || found.is_complete;
  survey = std::move(found.survey);
  terms = {.options = options.format_options,
           .roles = {.id = options.roles.id.empty() ? roles.id : options.roles.id,
                     .time = options.roles.time.empty() ? roles.time : options.roles.time},
           .stored = options.stored,
           .text_columns = options.text_columns};
  bool any_untyped = false;
  for (const InputFile& file : files) {
    if (!file.untyped) continue;
    any_untyped = true;
    terms.implies_decimal_point &= file.untyped->implies_decimal_point();
  }
  if (any_untyped) plan = std::make_shared<Plan>(*survey, terms);

  Schema last;
  schema = nullptr;
  for (const InputFile& file : files) {
    const Schema own = file.untyped ? plan->schema() : file.typed ? file.typed->schema() : file.whole->schema();
    if (own != std::exchange(last, own)) schema = schema ? widen(*schema, *own, file.path) : own;
  }
  return survey->rows();
}

}  // namespace footfall
