#include "formats/json/json_format.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "formats/json/json.h"

namespace footfall {
namespace json {
namespace {

struct Memo : Interface {
  Memo(std::string its_dialect, const RecordSink& records, const Names& kept_whole, Escapes escapes)
      : dialect(std::move(its_dialect)), flattener(records, kept_whole, escapes) {}

  std::string dialect;
  Flattener flattener;
};

bool has_json_name(const std::filesystem::path& path) {
  constexpr auto kExtensions = std::to_array<std::string_view>({".json", ".jsonl", ".ndjson"});
  return std::ranges::contains(kExtensions, lower_case(path.extension().native()));
}

bool recognises(const FileStart& file, const FormatOptions& options) {
  return !options.contains("log-format") && (looks_like_json(file.head) || has_json_name(file.path));
}

std::shared_ptr<const UntypedFormat> open(const FileStart& file, const FormatOptions& options, Job& /*job*/) {
  return std::make_shared<JsonFormat>(file, options);
}

}  // namespace

Arrangement arrangement_of(const FileStart& file, const FormatOptions& options) {
  const auto chosen = options.find("records");
  if (chosen == options.end()) return arrangement_of(file.head);
  if (chosen->second == ".") return unwrapped_arrangement_of(file.head);
  const std::vector<std::string_view> path = split(chosen->second, '.');
  return {.enclosed = true, .path = Names(path.begin(), path.end())};
}

JsonFormat::JsonFormat(const FileStart& file, const FormatOptions& options)
    : arrangement_(arrangement_of(file, options)), is_blank_(skip_filler(file.head, 0) == file.head.size()) {
  if (const auto listed = options.find("keep-json"); listed != options.end()) {
    for (const std::string_view name : split(listed->second, ',')) kept_whole_.emplace_back(trim(name));
  }
}

Flattener& JsonFormat::flattener_for(RecordSink& records, Escapes escapes) const {
  const auto* memo = dynamic_cast<Memo*>(records.memo.get());
  if (memo == nullptr || memo->dialect != dialect_)
    records.memo = std::make_unique<Memo>(dialect_, records, kept_whole_, escapes);
  return dynamic_cast<Memo&>(*records.memo).flattener;
}

BlockReport JsonFormat::read(std::string_view block, BlockPlace place, RecordSink& records) const {
  if (is_blank_ && place.first && place.last) {
    return {.rejects = {{.reason = "the file is empty"}}, .lines = std::ranges::count(block, '\n')};
  }
  Flattener& flattener = flattener_for(records);
  return read_records(block, arrangement_, flattener, [&](int64_t line) {
    const Record record = records.add_record(line);
    for (const Member& member : flattener.members()) {
      if (!std::exchange(member.field->is_bound, true)) member.field->column = records.column(member.field->name);
      store(member, flattener, record);
    }
    return Fault();
  });
}

}  // namespace json

const FormatKind kJson{.name = "json", .recognises = json::recognises, .open_untyped = json::open};

}  // namespace footfall
