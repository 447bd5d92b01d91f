#include "formats/log/world_cup.h"

#include <arrow/type.h>

#include <array>
#include <bit>
#include <charconv>
#include <cstring>
#include <unordered_map>

#include "base/file_system.h"
#include "base/text.h"
#include "formats/log/hit_columns.h"
#include "formats/log/lines.h"

namespace footfall {
namespace {

using enum HitField;

struct Record {
  uint32_t time;
  uint32_t client;
  uint32_t object;
  uint32_t size;
  uint8_t method;
  // The protocol in the top two bits.
  uint8_t status;
  uint8_t type;
  uint8_t server;
};
static_assert(sizeof(Record) == 20);

constexpr uint32_t kNoSize = ~uint32_t{0};
constexpr unsigned kStatusCodes = 64;

// What the codes stand for. The last of each list is "some other".
using Padded = std::array<char, TextBuilder::kPadding>;
constexpr auto kMethods =
    std::to_array<Padded>({{"GET"}, {"HEAD"}, {"POST"}, {"PUT"}, {"DELETE"}, {"TRACE"}, {"OPTIONS"}, {"CONNECT"}, {}});
constexpr auto kProtocols = std::to_array<Padded>({{"HTTP/0.9"}, {"HTTP/1.0"}, {"HTTP/1.1"}, {}});
constexpr auto kStatuses =
    std::to_array<Padded>({{"100"}, {"101"}, {"200"}, {"201"}, {"202"}, {"203"}, {"204"}, {"205"}, {"206"}, {"300"},
                           {"301"}, {"302"}, {"303"}, {"304"}, {"305"}, {"400"}, {"401"}, {"402"}, {"403"}, {"404"},
                           {"405"}, {"406"}, {"407"}, {"408"}, {"409"}, {"410"}, {"411"}, {"412"}, {"413"}, {"414"},
                           {"415"}, {"500"}, {"501"}, {"502"}, {"503"}, {"504"}, {"505"}, {}});

Record record_at(std::string_view bytes, size_t number) {
  Record record{};
  std::memcpy(&record, bytes.data() + (number * sizeof record), sizeof record);
  for (uint32_t* big_endian : {&record.time, &record.client, &record.object, &record.size}) {
    *big_endian = std::byteswap(*big_endian);
  }
  return record;
}

bool has_known_codes(const Record& record) {
  return record.method < kMethods.size() && record.status % kStatusCodes < kStatuses.size();
}

std::string_view digits_of(uint32_t number, TextArena& arena) {
  const fmt::format_int digits(number);
  return arena.keep({digits.data(), digits.size()});
}

class WorldCup : public Format {
 public:
  // Each line is an object's number, a space and its target.
  void read_objects(const std::filesystem::path& path) {
    const auto file = local_file_system().map(path);
    size_t line_number = 0;
    for (std::string_view rest = file->bytes(); !rest.empty();) {
      const std::string_view line = trim(take_line(rest));
      ++line_number;
      if (line.empty()) continue;
      uint32_t object = 0;
      const auto [stop, error] = std::from_chars(line.begin(), line.end(), object);
      if (error != std::errc()) {
        throw Error("Line {} of {} is not an object's number and path. Give --objects the object_mappings file.",
                    line_number, path.string());
      }
      targets_[object] = arena_.keep(escape_invalid_utf8(trim({stop, line.end()})));
    }
  }

  Schema schema() const override {
    return hit_schema({arrow::field("object", arrow::int64()), arrow::field("server", arrow::int32())});
  }
  Roles roles() const override { return hit_roles(); }

  size_t whole_records(std::string_view bytes) const override { return bytes.size() - (bytes.size() % sizeof(Record)); }
  bool allows_unfinished_record() const override { return false; }

  ParsedBlock parse(std::string_view block, const Schema& wanted) const override {
    const size_t count = block.size() / sizeof(Record);
    HitColumns columns(wanted, count, ClientChoice::kPeer);
    NumberBuilder<int64_t> objects(arrow::int64(), count);
    NumberBuilder<int32_t> servers(arrow::int32(), count);
    ParsedBlock parsed;
    for (size_t i = 0; i < count; ++i, ++parsed.lines) {
      const Record record = record_at(block, i);
      if (!has_known_codes(record)) {
        parsed.rejects.push_back({.line = parsed.lines,
                                  .reason = "the method or status code is not in the format",
                                  .text = excerpt(block.substr(i * sizeof record, sizeof record))});
        continue;
      }
      fill(record, columns.blank_hit(), columns.arena());
      columns.add();
      objects.add(record.object);
      servers.add(record.server);
    }
    parsed.rows =
        columns.finish([&](const std::string& name) { return name == "object" ? objects.finish() : servers.finish(); });
    return parsed;
  }

 private:
  void fill(const Record& record, Hit& hit, TextArena& arena) const {
    hit.set_time(record.time * kSecond);
    hit.set(kClient, digits_of(record.client, arena));
    hit.set(kMethod, kMethods[record.method].data());
    hit.set(kProtocol, kProtocols[record.status / kStatusCodes].data());
    hit.set(kStatus, kStatuses[record.status % kStatusCodes].data());
    if (record.size != kNoSize) hit.set(kBytes, digits_of(record.size, arena));
    if (const auto target = targets_.find(record.object); target != targets_.end()) hit.set(kTarget, target->second);
  }

  TextArena arena_;
  std::unordered_map<uint32_t, std::string_view> targets_;
};

// The format has no signature, but its times are all in 1998 and its codes are too small to be text.
bool recognises(const FileStart& file, const FormatOptions& /*options*/) {
  constexpr uint32_t kStartOf1998 = 883'612'800;
  constexpr uint32_t kStartOf1999 = 915'148'800;
  const size_t sampled = std::min<size_t>(file.head.size() / sizeof(Record), 16);
  for (size_t i = 0; i < sampled; ++i) {
    const Record record = record_at(file.head, i);
    if (record.time < kStartOf1998 || record.time >= kStartOf1999 || !has_known_codes(record)) return false;
  }
  return sampled > 0;
}

std::shared_ptr<const Format> open(const FileStart& file, const FormatOptions& options, Job& job) {
  auto format = std::make_shared<WorldCup>();
  const std::filesystem::path beside = file.path.parent_path() / "object_mappings.sort";
  if (const auto objects = options.find("objects"); objects != options.end()) {
    format->read_objects(objects->second);
  } else if (!file.path.empty() && local_file_system().exists(beside)) {
    format->read_objects(beside);
  } else {
    job.say("Paths are unknown, since no object_mappings.sort lies beside this World Cup log. Name it with --objects.");
  }
  return format;
}

}  // namespace

const FormatKind kWorldCup{.name = "worldcup", .recognises = recognises, .open = open};

}  // namespace footfall
