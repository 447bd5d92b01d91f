#include "read/file_set.h"

#include <arrow/type.h>

#include <algorithm>

#include "base/text.h"
#include "formats/formats.h"
#include "read/paths.h"
#include "read/reject_log.h"
#include "read/repeats.h"
#include "rows/widen.h"

namespace footfall {
namespace {

// What the start of a file showed.
struct Sighting {
  FileSet::File file;
  std::string start;
  bool recognised = false;
  // Why the default format can't read it, if no format knows it.
  std::string reasons;
};

Sighting look_at(const std::string& path, const ReadOptions& options, Job& job) {
  const auto input = std::make_shared<Input>(path, options.encoding, job);
  const FileStart start{.path = input->is_file() ? path : "", .head = input->peek()};
  const FormatKind* kind = recognise_format(start, options.format_options);
  const bool recognised = kind != nullptr;
  if (!options.format.empty()) kind = &format_named(options.format);
  const auto format = (kind != nullptr ? *kind : default_format()).open(start, options.format_options, job);

  RejectLog rejects(false);
  if (kind == nullptr && !start.head.empty()) {
    const size_t whole = format->whole_records(start.head);
    const std::string_view lines = whole > 0 ? start.head.substr(0, whole) : start.head;
    rejects.add(input->name(), 0, format->parse(lines, arrow::schema(arrow::FieldVector{})).rejects);
  }
  return {.file = {.path = path, .format = format, .size = input->size(), .pipe = input->is_file() ? nullptr : input},
          .start = std::string(start.head.substr(0, kComparedStart)),
          .recognised = recognised,
          .reasons = rejects.first_reasons()};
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

void drop_copies(std::vector<Sighting>& sightings, const std::string& encoding, Job& job) {
  std::vector<FileToCompare> files;
  std::vector<Sighting*> owners;
  for (Sighting& sighting : sightings) {
    if (sighting.file.pipe) continue;
    files.push_back({.path = sighting.file.path, .start = sighting.start});
    owners.push_back(&sighting);
  }
  const auto originals = find_copies(files, encoding, job);
  for (size_t i = 0; i < files.size(); ++i) {
    if (const auto original = originals[i]) {
      job.say(fmt::format("Skipped {}: all of it is in {}. --force reads both.", excerpt(files[i].path, 1000),
                          excerpt(files[*original].path, 1000)));
      owners[i]->file.format = nullptr;
    }
  }
  std::erase_if(sightings, [](const Sighting& sighting) { return !sighting.file.format; });
}

}  // namespace

FileSet::FileSet(const Names& arguments, ReadOptions read_options, Job& job) : options(std::move(read_options)) {
  const std::vector<InputPath> paths = list_inputs(arguments);
  std::vector<Sighting> sightings(paths.size());
  parallel_for(paths.size(), [&](size_t i) { sightings[i] = look_at(paths[i].path, options, job); });

  const bool any_recognised = std::ranges::any_of(sightings, &Sighting::recognised);
  std::vector<Sighting> kept;
  Names empty;
  Names unknown;
  for (size_t i = 0; i < paths.size(); ++i) {
    if (sightings[i].start.empty()) {
      empty.push_back(paths[i].path);
    } else if (!any_recognised && !sightings[i].reasons.empty()) {
      throw Error(
          "The first lines are in no format that Footfall knows. If this is a log with a layout of its own, "
          "give that with --log-format; '--format log' reads on past them.{}",
          sightings[i].reasons);
    } else if (any_recognised && paths[i].found && !sightings[i].recognised && options.format.empty()) {
      unknown.push_back(paths[i].path);
    } else {
      kept.push_back(sightings[i]);
    }
  }
  say_skipped(empty, "with nothing in it", job);
  say_skipped(unknown, "in no format that Footfall knows", job);
  if (options.skip_repeats) drop_copies(kept, options.encoding, job);

  const Format& first = *(kept.empty() ? sightings : kept).front().file.format;
  schema = first.schema();
  roles = first.roles();
  for (Sighting& sighting : kept) {
    const Schema own = sighting.file.format->schema();
    if (own != schema) schema = widen(*schema, *own, sighting.file.path);
    files.push_back(std::move(sighting.file));
  }
}

}  // namespace footfall
