#include "read/walk.h"

#include <algorithm>
#include <atomic>

#include "base/text.h"
#include "read/unpacker.h"

namespace footfall {
namespace {

[[noreturn]] void throw_document(const std::string& name) {
  throw Error(
      "{} is a workbook or another office document, which Footfall does not read. Save each sheet as CSV, and load "
      "that.",
      excerpt(name, 1000));
}

class Walk {
 public:
  Walk(const std::string& encoding, Job& job, const FileVisit& visit)
      : encoding_(encoding), job_(job), visit_(visit), unpacker_(job) {}

  void run(const std::vector<InputPath>& paths) {
    visit_all(paths)();
    if (!any_file_ && !documents_.empty()) throw_document(documents_[0]);
    say_skipped(left_out_.hidden, "of the hidden or system kind", job_);
    say_skipped(left_out_.special, "with no bytes of its own, such as a link", job_);
    say_skipped(left_out_.replaced, "that the archive has again, in a later version", job_);
    say_skipped(documents_, "in an office format (a workbook loads once it is saved as CSV)", job_);
    if (!any_file_) throw Error("The archive {} has no files to read.", excerpt(empty_archives_[0], 1000));
    say_skipped(empty_archives_, "with no files to read in it", job_);
  }

 private:
  InOrder visit_all(const std::vector<InputPath>& paths) {
    std::vector<InOrder> steps(paths.size());
    parallel_for(paths.size(), [&](size_t i) { steps[i] = visit_one(paths[i]); });
    return [all = std::move(steps)] {
      for (const InOrder& step : all) step();
    };
  }

  InOrder visit_one(const InputPath& path) {
    auto input = std::make_shared<Input>(path.path, encoding_, job_, path.member);
    const std::string name = input->name();
    if (input->packing() == Packing::kNone) {
      if (!path.picks.empty()) {
        throw Error("There is no {0}/{1}, since {0} is neither a folder nor an archive.", excerpt(name, 1000),
                    excerpt(path.picks[0], 1000));
      }
      any_file_ = true;
      return visit_(path, input);
    }
    Unpacked unpacked = unpacker_.unpack(*input, path);
    input = nullptr;
    if (unpacked.is_document && !path.found) throw_document(name);
    InOrder members = visit_all(unpacked.files);
    return [this, name, archive = std::move(unpacked), visit_members = std::move(members)] {
      left_out_.hidden.append_range(archive.hidden);
      left_out_.special.append_range(archive.special);
      left_out_.replaced.append_range(archive.replaced);
      if (archive.files.empty()) (archive.is_document ? documents_ : empty_archives_).push_back(name);
      visit_members();
    };
  }

  const std::string& encoding_;
  Job& job_;
  const FileVisit& visit_;
  Unpacker unpacker_;
  std::atomic<bool> any_file_ = false;

  // For the steps in order.
  Unpacked left_out_;
  Names documents_;
  Names empty_archives_;
};

}  // namespace

void walk_files(const Names& arguments, const std::string& encoding, Job& job, const FileVisit& visit) {
  Walk(encoding, job, visit).run(list_inputs(arguments));
}

void say_skipped(const Names& paths, std::string_view why, Job& job) {
  if (paths.empty()) return;
  constexpr size_t kMostNamed = 5;
  std::string names;
  for (size_t i = 0; i < std::min(paths.size(), kMostNamed); ++i)
    names += (i > 0 ? ", " : "") + excerpt(paths[i], 1000);
  job.say(fmt::format("Skipped {} {}: {}{}", count_of(paths.size(), "file"), why, names,
                      paths.size() > kMostNamed ? ", ..." : "."));
}

}  // namespace footfall
