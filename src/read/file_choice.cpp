#include "read/file_choice.h"

#include <arrow/type.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <set>

#include "base/text.h"
#include "formats/csv/csv.h"
#include "formats/formats.h"
#include "formats/json/json.h"
#include "read/reject_log.h"
#include "read/repeats.h"
#include "read/survey_files.h"

namespace footfall {
namespace {

// What the start of a file showed.
struct Sighting {
  InputFile file;
  bool found = false;
  // Null if no format knows it.
  const FormatKind* kind = nullptr;
};

using Sightings = std::vector<Sighting>;

// `room` is how many more bytes of small files may be kept, which saves opening them again.
Sighting look_at(const InputPath& path, const std::shared_ptr<Input>& input, const ReadOptions& options,
                 std::atomic<int64_t>& room) {
  const std::string_view head = input->peek();
  Sighting sighting{.file = {.path = path.path,
                             .member = path.member,
                             .name = input->name(),
                             .size = input->size(),
                             .start = std::string(head.substr(0, kComparedStart))},
                    .found = path.found};
  if (!input->is_file()) {
    sighting.file.pipe = input;
  } else if (head.size() < kHeadBytes && room.fetch_sub(std::ssize(head)) > 0) {
    const auto copy = std::make_shared<std::string>(head.size() + kBlockPadding, '\0');
    sighting.file.content = {.memory = copy, .bytes = {copy->data(), head.copy(copy->data(), head.size())}};
  }
  if (!head.empty())
    sighting.kind = recognise_format({.path = input->is_file() ? path.path : "", .head = head}, options.format_options);
  return sighting;
}

// Stops at a file that the default format can't read either.
void check_readable(const InputFile& file, std::string_view head) {
  const size_t whole = file.typed->whole_records(head);
  RejectLog rejects(false);
  rejects.add(file.name, 0,
              file.typed->parse(whole > 0 ? head.substr(0, whole) : head, arrow::schema(arrow::FieldVector{})).rejects);
  if (rejects.count() == 0) return;
  throw Error(
      "The first lines are in no format that Footfall knows. If this is a log with a layout of its own, give that with "
      "--log-format; '--format log' reads on past them. For a table, give --format csv.{}",
      rejects.first_reasons());
}

void open_as(const FormatKind& kind, bool is_last_resort, InputFile& file, const ReadOptions& options, Job& job) {
  auto input = file.pipe;
  if (!input && !file.content) input = file.open(options.encoding, job);
  const FileStart start{.path = file.pipe ? "" : file.path, .head = input ? input->peek() : file.content->bytes};
  if (kind.open != nullptr) {
    file.typed = kind.open(start, options.format_options, job);
    // A log that was just rotated may have no more than the start of a line.
    const bool may_be_cut = options.stored && !start.head.contains('\n') && start.head.size() < kHeadBytes;
    if (is_last_resort && !start.head.empty() && !may_be_cut) check_readable(file, start.head);
  } else if (kind.open_whole != nullptr) {
    if (input) file.content = whole_content(*input, file.path);
    file.whole = kind.open_whole(file.content->bytes, file.name, job);
  } else {
    try {
      file.untyped = kind.open_untyped(start, options.format_options, job);
    } catch (const Error&) {
      rethrow_for(file.name);
    }
    if (file.pipe) file.spool = std::make_shared<Spool>(blocks_of(file.pipe, *file.untyped, true), job.memory() / 16);
  }
}

bool is_log(const FormatKind* kind) { return kind != nullptr && (kind->open != nullptr || kind == &kJsonLog); }

// Logs of any layout go together.
bool go_together(const FormatKind* a, const FormatKind* b) { return a == b || (is_log(a) && is_log(b)); }

[[noreturn]] void throw_different(const InputFile& a, std::string_view a_is, const InputFile& b,
                                  std::string_view b_is) {
  throw Error("These files are not one table. Name those that you want, such as just '{0}'.\n  {0}: {1}\n  {2}: {3}",
              excerpt(a.path, 1000), a_is, excerpt(b.path, 1000), b_is);
}

// A quoted request with a number after it.
bool has_request(std::string_view start) {
  constexpr std::string_view kEnd = " HTTP/1.1\" ";
  const std::string_view rest = start.substr(std::min(start.find(" HTTP/"), start.size()));
  return rest.size() > kEnd.size() && rest.substr(kEnd.size() - 2).starts_with("\" ") && is_digit(rest[kEnd.size()]);
}

// Beside access logs, an error log is no table for having commas, and an access log of an unknown layout is still one,
// so that its lines are rejected rather than passed over. No other kind of file that the user names fits in.
void sort_out_logs(Sightings& sightings) {
  const auto log = std::ranges::find_if(sightings, is_log, &Sighting::kind);
  if (log == sightings.end()) return;
  for (Sighting& sighting : sightings) {
    if (is_log(sighting.kind)) continue;
    const std::string name = lower_case(std::filesystem::path(sighting.file.path).filename().native());
    const bool is_named_log = (name.contains(".log") || name.contains("_log")) && !name.contains(".csv");
    if (sighting.kind == &kCsv && is_named_log) sighting.kind = nullptr;
    if (sighting.kind == nullptr && has_request(sighting.file.start)) {
      sighting.kind = &default_format();
    } else if (sighting.kind != nullptr && !sighting.found && !log->found) {
      throw_different(log->file, log->kind->name, sighting.file, sighting.kind->name);
    }
  }
}

// The format of most files. Null if none is known.
const FormatKind* usual_kind(const Sightings& sightings) {
  std::vector<std::pair<const Sighting*, size_t>> counts;
  for (const Sighting& sighting : sightings) {
    if (sighting.kind == nullptr) continue;
    const auto known =
        std::ranges::find_if(counts, [&](const auto& count) { return go_together(count.first->kind, sighting.kind); });
    ++(known != counts.end() ? *known : counts.emplace_back(&sighting, 0)).second;
  }
  std::ranges::stable_sort(counts, std::greater(), [](const auto& count) { return count.second; });
  if (counts.size() > 1 && counts[0].second == counts[1].second) {
    const Sighting& a = *counts[0].first;
    const Sighting& b = *counts[1].first;
    if (a.found || b.found) throw_different(a.file, a.kind->name, b.file, b.kind->name);
  }
  return counts.empty() ? nullptr : counts[0].first->kind;
}

std::string listed(const Names& names) { return excerpt(fmt::to_string(fmt::join(names, ", "))); }

// A table may gain columns from file to file, but then the widest has them all.
void check_one_table(const Sightings& sightings) {
  std::vector<std::pair<const InputFile*, Names>> headers;
  for (const auto& [file, found, kind] : sightings) {
    if (!found || file.typed) continue;
    Names names = file.whole ? file.whole->schema()->field_names() : file.untyped->header();
    if (!names.empty() && (headers.empty() || headers.back().second != names))
      headers.emplace_back(&file, std::move(names));
  }
  if (headers.empty()) return;
  const auto& [widest, all] =
      *std::ranges::max_element(headers, {}, [](const auto& header) { return header.second.size(); });
  std::set<std::string> known;
  for (const std::string& name : all) known.insert(lower_case(name));
  for (const auto& [file, names] : headers) {
    if (std::ranges::all_of(names, [&](const std::string& name) { return known.contains(lower_case(name)); })) continue;
    throw_different(*widest, listed(all), *file, listed(names));
  }
}

// Records have no header, and may each lack some fields. But files of many that share few of them are not one table.
void check_alike_records(const Sightings& sightings, const std::string& encoding, Job& job) {
  constexpr size_t kMostCompared = 32;
  const InputFile* first = nullptr;
  Names first_names;
  for (const auto& [file, found, kind] : std::span(sightings).first(std::min(sightings.size(), kMostCompared))) {
    if (!found || kind != &kJson || !file.untyped || file.pipe) continue;
    const auto survey = survey_files({&file, 1}, encoding, /*all=*/false, job).survey;
    if (survey->rows() < 2) continue;
    Names names;
    for (size_t column = 0; column < survey->columns(); ++column) names.emplace_back(survey->name(column));
    if (first == nullptr) {
      first = &file;
      first_names = names;
    }
    const size_t shared =
        std::ranges::count_if(names, [&](const auto& name) { return std::ranges::contains(first_names, name); });
    if (2 * shared < std::min(names.size(), first_names.size()))
      throw_different(*first, listed(first_names), file, listed(names));
  }
}

void drop_copies(Sightings& sightings, const std::string& encoding, Job& job) {
  std::vector<FileToCompare> files;
  std::vector<Sighting*> owners;
  for (Sighting& sighting : sightings) {
    if (sighting.file.is_piped()) continue;
    files.push_back({.path = sighting.file.path, .member = sighting.file.member, .start = sighting.file.start});
    owners.push_back(&sighting);
  }
  const auto originals = find_copies(files, encoding, job);
  for (size_t i = 0; i < files.size(); ++i) {
    if (const auto original = originals[i]) {
      job.say(fmt::format("Skipped {}: all of it is in {}. --force reads both.", excerpt(files[i].path, 1000),
                          excerpt(files[*original].path, 1000)));
      owners[i]->file.start.clear();
    }
  }
  std::erase_if(sightings, [](const Sighting& sighting) { return sighting.file.start.empty(); });
}

}  // namespace

FileChoice choose_files(const Names& arguments, const ReadOptions& options, Job& job) {
  const FormatKind* told = options.format.empty() ? nullptr : &format_named(options.format);
  Sightings sightings;
  std::atomic<int64_t> room = static_cast<int64_t>(job.memory() / 8);
  walk_files(
      arguments, options.encoding, job, [&](const InputPath& path, const std::shared_ptr<Input>& input) -> InOrder {
        return
            [&sightings, seen = look_at(path, input, options, room)] mutable { sightings.push_back(std::move(seen)); };
      });

  if (told == nullptr) sort_out_logs(sightings);
  const FormatKind* usual = told != nullptr ? told : usual_kind(sightings);
  const bool any_usual = usual != nullptr && std::ranges::any_of(sightings, [&](const Sighting& sighting) {
                           return sighting.kind != nullptr && go_together(sighting.kind, usual);
                         });
  FileChoice choice;
  const Sighting first = sightings.front();
  Names unknown;
  Names others;
  std::erase_if(sightings, [&](const Sighting& sighting) {
    Names* skipped = nullptr;
    if (sighting.file.start.empty()) {
      skipped = &choice.empty;
    } else if (sighting.found && any_usual && sighting.kind == nullptr) {
      // With --format, a log whose first lines are broken is still wanted.
      if (told == nullptr || told->open == nullptr) skipped = &unknown;
    } else if (sighting.found && any_usual && !go_together(sighting.kind, usual)) {
      skipped = &others;
    }
    if (skipped != nullptr) skipped->push_back(sighting.file.path);
    return skipped != nullptr;
  });
  say_skipped(unknown, "in no format that Footfall knows", job);
  if (!others.empty())
    say_skipped(others, fmt::format("in another format than {}, which --format would pick", usual->name), job);
  if (options.skip_repeats) drop_copies(sightings, options.encoding, job);
  if (sightings.empty()) sightings.push_back(first);

  parallel_for(sightings.size(), [&](size_t i) {
    const FormatKind* kind = told != nullptr ? told : sightings[i].kind;
    if (kind == nullptr) kind = usual != nullptr && usual->open == nullptr ? usual : &default_format();
    open_as(*kind, usual == nullptr, sightings[i].file, options, job);
  });
  check_one_table(sightings);
  if (sightings.size() > 1) check_alike_records(sightings, options.encoding, job);
  for (Sighting& sighting : sightings) choice.files.push_back(std::move(sighting.file));
  return choice;
}

}  // namespace footfall
