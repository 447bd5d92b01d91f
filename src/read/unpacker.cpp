#include "read/unpacker.h"

#include <arrow/buffer.h>

#include <algorithm>
#include <filesystem>

#include "base/text.h"
#include "rows/builders.h"

namespace footfall {
namespace {

constexpr size_t kMemberPieceBytes = size_t{1} << 20;
// An archive can hold itself.
constexpr int kDeepestNesting = 4;

// As a message shows it, so that what a user pastes back is found.
std::string plain_name(std::string_view stored) {
  std::string name;
  for (const std::string_view part : split(stored, '/')) {
    if (!part.empty() && part != "." && part != "..") name.append(name.empty() ? "" : "/").append(part);
  }
  return escape_invalid_utf8(name);
}

// `below` starts with a slash.
bool is_hidden(std::string_view below) { return below.contains("/.") || below.contains("/__MACOSX/"); }

// Office Open XML and OpenDocument.
bool marks_document(std::string_view name) { return name == "[Content_Types].xml" || name == "META-INF/manifest.xml"; }

// The paths in an archive that the user named. The empty one is all of it.
class Picks {
 public:
  struct Match {
    // The place of the nearest pick that wants the member.
    size_t place = 0;
    bool named = false;
    bool hidden = false;
    // The rest of those that go on into it.
    Names within;
  };

  explicit Picks(const Names& picks) {
    for (const std::string& pick : picks) picks_.try_emplace(plain_name(pick), picks_.size());
    if (picks.empty()) picks_.try_emplace("", 0);
  }

  std::optional<Match> match(const std::string& name) {
    std::optional<Match> nearest;
    // From the member itself up to the archive's top.
    const std::string rooted = "/" + name;
    for (size_t end = rooted.size();; end = rooted.rfind('/', end - 1)) {
      if (const auto pick = picks_.find(std::string_view(name).substr(0, end > 0 ? end - 1 : 0));
          pick != picks_.end()) {
        pick->second.met = true;
        const std::string_view below = std::string_view(rooted).substr(end);
        if (!nearest) nearest = {.place = pick->second.place, .named = below.empty(), .hidden = is_hidden(below)};
      }
      if (end == 0) break;
    }
    return nearest ? nearest : match_within(name + "/");
  }

  std::optional<std::string> first_unmet() const {
    for (const auto& [name, pick] : picks_) {
      if (!pick.met && !name.empty()) return name;
    }
    return std::nullopt;
  }

 private:
  struct Pick {
    size_t place = 0;
    bool met = false;
  };

  std::optional<Match> match_within(const std::string& prefix) {
    std::optional<Match> match;
    for (auto pick = picks_.lower_bound(prefix); pick != picks_.end() && pick->first.starts_with(prefix); ++pick) {
      pick->second.met = true;
      if (!match) match = {.place = pick->second.place, .named = true};
      match->within.push_back(pick->first.substr(prefix.size()));
    }
    return match;
  }

  std::map<std::string, Pick, std::less<>> picks_;
};

[[noreturn]] void throw_no_member(const std::string& root, const std::string& pick, const Names& names) {
  const auto file_name = [](const std::string& name) { return std::filesystem::path(name).filename(); };
  const auto namesake = std::ranges::find(names, file_name(pick), file_name);
  const auto near = namesake != names.end() ? *namesake : nearest_name(pick, names);
  std::string hint;
  if (near) {
    hint = fmt::format(" Did you mean {}?", excerpt(root + *near, 1000));
  } else if (!names.empty()) {
    hint = fmt::format(" It has {}, such as {}.", count_of(names.size(), "file"), excerpt(root + names[0], 1000));
  }
  throw Error("The archive has no file or folder {}.{}", excerpt(root + pick, 1000), hint);
}

// Before the disk is filled in vain.
void check_scratch_room(uint64_t bytes, const Input& input) {
  std::error_code unknown;
  const auto folder = std::filesystem::temp_directory_path(unknown);
  const uint64_t room = std::filesystem::space(folder, unknown).available;
  if (bytes <= room) return;
  throw Error("{} holds a file of {} MB, and {} has room for {} MB. Set TMPDIR to a folder with more.",
              excerpt(input.name(), 1000), with_commas(bytes >> 20), folder.string(), with_commas(room >> 20));
}

}  // namespace

std::shared_ptr<const Member> Unpacker::hold(ArchiveReader& reader, uint64_t stated_size, const Input& input,
                                             Member member) {
  if (stated_size > job_.memory() / 8) check_scratch_room(stated_size, input);
  for (bool ended = false; !ended;) {
    job_.stop_if_cancelled();
    // One byte more than is stated, to meet the end and its checksum.
    Bytes piece(std::min(stated_size - member.size, kMemberPieceBytes - 1) + 1);
    const size_t size = reader.read({piece.data(), piece.size()});
    ended = size < piece.size();
    member.size += size;
    job_.progress("Unpacking", input.packing() == Packing::kTar ? input.position() : member.size,
                  input.packing() == Packing::kTar ? input.size() : stated_size);
    try {
      const std::scoped_lock lock(spill_mutex_);
      if (size > 0) member.pieces.push_back(spill_.keep(piece.finish(size)));
    } catch (const Error& error) {
      throw Error("{} is too large to unpack here. {}", excerpt(input.name(), 1000), error.what());
    }
  }
  return std::make_shared<Member>(std::move(member));
}

Unpacked Unpacker::unpack(Input& input, const InputPath& archive) {
  const Member blank{.depth = archive.member ? archive.member->depth + 1 : 1,
                     .piped = archive.member ? archive.member->piped : !input.is_file()};
  if (blank.depth > kDeepestNesting) {
    throw Error("{} lies in {} other archives, which is too many. Unpack it first.", excerpt(input.name(), 1000),
                kDeepestNesting);
  }
  // A path that starts with a dash would be taken for an option.
  const std::string root = (archive.path == kStandardInput ? "/dev/stdin" : archive.path) + "/";
  Picks picks(archive.picks);
  Unpacked unpacked;
  Names unpicked;
  // By name, with the place of its pick.
  std::map<std::string, std::pair<size_t, InputPath>> held;

  ArchiveReader reader(input, archive.path);
  while (const auto entry = reader.next()) {
    job_.stop_if_cancelled();
    const std::string name = plain_name(entry->name);
    if (input.packing() == Packing::kZip && marks_document(name)) return {.is_document = true};
    const auto match = picks.match(name);
    const auto linked = entry->same_as.empty() ? held.end() : held.find(plain_name(entry->same_as));
    if (!match) {
      if (!is_hidden("/" + name)) unpicked.push_back(name);
    } else if (match->hidden) {
      unpacked.hidden.push_back(root + name);
    } else if (!entry->has_bytes && linked == held.end()) {
      unpacked.special.push_back(root + name);
    } else {
      InputPath file{
          .path = root + name,
          .found = !match->named,
          .picks = match->within,
          .member = entry->has_bytes ? hold(reader, entry->size, input, blank) : linked->second.second.member};
      if (!held.insert_or_assign(name, std::pair(match->place, std::move(file))).second)
        unpacked.replaced.push_back(root + name);
    }
  }
  if (const auto pick = picks.first_unmet()) throw_no_member(root, *pick, unpicked);

  std::map<size_t, std::vector<InputPath>> by_pick;
  for (auto& [name, file] : held) by_pick[file.first].push_back(std::move(file.second));
  for (auto& [place, files] : by_pick) std::ranges::move(files, std::back_inserter(unpacked.files));
  return unpacked;
}

std::optional<InputPath> Unpacker::find(const std::string& path) {
  if (std::filesystem::is_regular_file(path)) return InputPath{.path = path};
  const auto archive = path_into_file(path);
  if (!archive || !std::filesystem::is_regular_file(archive->path)) return std::nullopt;
  return find_in({.path = archive->path}, path);
}

std::optional<InputPath> Unpacker::find_in(const InputPath& archive, const std::string& path) {
  const auto [known, is_new] = unpacked_.try_emplace(archive.path);
  std::vector<InputPath>& files = known->second;
  if (is_new) {
    Input input(archive.path, "", job_, archive.member);
    if (input.packing() != Packing::kNone) files = unpack(input, archive).files;
  }
  for (size_t end = archive.path.size(); end != std::string::npos;) {
    end = path.find('/', end + 1);
    const std::string start = path.substr(0, end);
    const auto file = std::ranges::lower_bound(files, start, {}, &InputPath::path);
    if (file != files.end() && file->path == start) return start == path ? *file : find_in(*file, path);
  }
  return std::nullopt;
}

}  // namespace footfall
