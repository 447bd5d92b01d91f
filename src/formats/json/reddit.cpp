#include <algorithm>
#include <array>
#include <charconv>

#include "base/text.h"
#include "formats/json/json.h"
#include "formats/json/json_format.h"
#include "formats/log/log_time.h"
#include "formats/typing/spellings.h"

namespace footfall {
namespace json {
namespace {

using Kind = Value::Kind;

// What the years have written a field as.
enum Drift : uint8_t {
  kSteady,
  // Text, or a number where it looks like one.
  kText,
  // 5, 5.0 or "5".
  kCount,
  // "[deleted]" for nobody.
  kAuthor,
  // Epoch seconds, written like a count.
  kCreated,
  // False, true, or when.
  kEdited,
  // "t1_c01", that comment's id as a number, or null for the thread itself.
  kParent,
  kThread,
};

Drift drift_of(std::string_view name) {
  constexpr auto kTexts = std::to_array<std::string_view>(
      {"id", "name", "subreddit", "subreddit_id", "body", "title", "selftext", "author_flair_text", "link_flair_text"});
  constexpr auto kCounts = std::to_array<std::string_view>(
      {"score", "ups", "downs", "gilded", "controversiality", "num_comments", "num_crossposts", "subreddit_subscribers",
       "total_awards_received", "created", "retrieved_on", "retrieved_utc", "author_created_utc", "updated_on"});
  if (std::ranges::contains(kTexts, name)) return kText;
  if (std::ranges::contains(kCounts, name)) return kCount;
  if (name == "author") return kAuthor;
  if (name == "created_utc") return kCreated;
  if (name == "edited") return kEdited;
  if (name == "parent_id") return kParent;
  return name == "link_id" ? kThread : kSteady;
}

bool has_text(const Value& value) { return value.kind == Kind::kString || value.kind == Kind::kNumber; }

std::optional<int64_t> scaled_number(const Value& value, int scale) {
  const std::optional<Numeral> number = numeral_of(value, DecimalMark::kPoint);
  const auto scaled = number ? number->scaled(scale) : std::nullopt;
  return scaled && *scaled == static_cast<int64_t>(*scaled) ? std::optional<int64_t>(*scaled) : std::nullopt;
}

Value as_count(const Value& value) {
  if (value.text.empty()) return {};
  return scaled_number(value, 0).transform(Value::integer).value_or(value);
}

std::optional<Micros> as_time(const Value& value) {
  // Larger numbers are milliseconds or microseconds.
  constexpr int64_t kLatest = 100'000'000'000;
  if (value.kind == Kind::kInteger && value.number >= 0 && value.number < kLatest) return value.number * kSecond;
  if (value.kind == Kind::kTime) return value.number;
  if (const auto time = scaled_number(value, 6); time && *time >= 0 && *time < kLatest * kSecond) return time;
  return parse_log_time(text_of(value));
}

// Gives the fields of one record the same type in every year.
class Steadier {
 public:
  Steadier(Flattener& flattener, RecordSink& records) : flattener_(flattener), records_(records) {}

  Fault take(int64_t line) {
    thread_ = {};
    for (Member& member : flattener_.members()) {
      Field& field = *member.field;
      if (!field.is_bound) field.role = drift_of(field.name);
      if (member.is_list || member.value.kind == Kind::kNull) continue;
      if (field.role == kThread) thread_ = member.value;
      if (field.role != kCreated) continue;
      const std::optional<Micros> time = as_time(member.value);
      if (!time) return "created_utc is not a time";
      member.value = Value::time(*time);
    }
    const Record record = records_.add_record(line);
    for (Member& member : flattener_.members()) {
      Field& field = *member.field;
      if (!std::exchange(field.is_bound, true)) field.column = records_.column(field.name);
      if (field.role != kSteady && !member.is_list) steady(member.value, field, record);
      store(member, flattener_, record);
    }
    return {};
  }

 private:
  void steady(Value& value, const Field& field, Record record) {
    if (field.role == kEdited) split_edited(value, record);
    if (field.column == nullptr) return;
    if (field.role == kCount && has_text(value)) value = as_count(value);
    if (field.role == kAuthor && value.kind == Kind::kString && value.text == "[deleted]") value = {};
    if (field.role == kParent && value.kind == Kind::kNull) value = thread_;
    if (value.kind != Kind::kInteger) return;
    if (field.role == kText || field.role == kAuthor) value = spelled("", value.number, 10);
    if (field.role == kParent) value = spelled("t1_", value.number, 36);
    if (field.role == kThread) value = spelled("t3_", value.number, 36);
  }

  void split_edited(Value& value, Record record) {
    if (!edit_times_) edit_times_ = records_.column("edited_utc");
    if (value.kind == Kind::kBoolean || value.kind == Kind::kNull) return;
    if (const std::optional<bool> truth = truth_of(value)) {
      value = Value::boolean(*truth);
    } else if (const std::optional<Micros> time = as_time(value)) {
      // 0 and 1 are false and true, not moments of 1970.
      if (*time > kSecond && *edit_times_ != nullptr) (*edit_times_)->add(record, Value::time(*time));
      value = Value::boolean(*time > 0);
    }
  }

  Value spelled(std::string_view prefix, int64_t number, int base) {
    char* digits = std::ranges::copy(prefix, spelling_.data()).out;
    return Value::string({spelling_.data(), std::to_chars(digits, std::to_address(spelling_.end()), number, base).ptr});
  }

  Flattener& flattener_;
  RecordSink& records_;
  std::optional<ColumnSink*> edit_times_;
  Value thread_;
  std::array<char, 32> spelling_{};
};

class Reddit : public JsonFormat {
 public:
  Reddit(const FileStart& file, const FormatOptions& options) : JsonFormat(file, options) {
    dialect_ = "reddit";
    // Its keys are the ids of pictures.
    kept_whole_.emplace_back("media_metadata");
  }

  Roles roles() const override { return {.id = "author", .time = "created_utc"}; }

  BlockReport read(std::string_view block, BlockPlace /*place*/, RecordSink& records) const override {
    Flattener& flattener = flattener_for(records);
    Steadier steadier(flattener, records);
    return read_records(block, arrangement_, flattener, [&](int64_t line) { return steadier.take(line); });
  }
};

bool recognises(const FileStart& file, const FormatOptions& options) {
  if (!file.head.contains("\"created_utc\"") || !looks_like_json(file.head)) return false;
  return std::ranges::any_of(first_records(file.head, arrangement_of(file, options)), [](const Glimpse& record) {
    const auto has = [&](std::string_view key) {
      return std::ranges::contains(record, key, &Glimpse::value_type::first);
    };
    return has("author") && has("created_utc") && has("subreddit");
  });
}

std::shared_ptr<const UntypedFormat> open(const FileStart& file, const FormatOptions& options, Job& /*job*/) {
  return std::make_shared<Reddit>(file, options);
}

}  // namespace
}  // namespace json

const FormatKind kReddit{.name = "reddit", .recognises = json::recognises, .open_untyped = json::open};

}  // namespace footfall
