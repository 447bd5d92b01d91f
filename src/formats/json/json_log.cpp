#include <arrow/array/array_binary.h>
#include <arrow/array/array_primitive.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <algorithm>

#include "base/text.h"
#include "formats/json/json.h"
#include "formats/json/json_format.h"
#include "formats/json/log_keys.h"
#include "formats/json/scalars.h"
#include "formats/log/common_line.h"
#include "formats/log/hit_columns.h"
#include "formats/log/log_time.h"
#include "formats/typing/spellings.h"

namespace footfall {
namespace json {
namespace {

using Kind = Value::Kind;

// A field's role is one of these, or the HitField that it fills.
enum Role : uint8_t { kTime = kHitFields, kNumeric, kOther };

std::string_view padded_text(const Value& value, TextArena& arena) {
  return value.kind == Kind::kString ? arena.keep(value.text) : arena.keep(text_of(value));
}

template <typename Array, typename Convert>
void add_values(const Column& column, Convert convert, std::span<const Record> records, ColumnSink& sink) {
  const Array values(column->data());
  for (int64_t i = 0; i < values.length(); ++i) {
    if (values.IsValid(i)) sink.add(records[i], convert(values.Value(i)));
  }
}

void add_column(const Column& column, std::span<const Record> records, ColumnSink& sink) {
  const arrow::Type::type type = column->type_id();
  if (type == arrow::Type::STRING) {
    add_values<arrow::StringArray>(column, Value::string, records, sink);
  } else if (type == arrow::Type::BOOL) {
    add_values<arrow::BooleanArray>(column, Value::boolean, records, sink);
  } else if (type == arrow::Type::TIMESTAMP) {
    add_values<arrow::TimestampArray>(column, Value::time, records, sink);
  } else {
    add_values<arrow::Int64Array>(cast(column, arrow::int64()), Value::integer, records, sink);
  }
}

class JsonLog : public JsonFormat {
 public:
  JsonLog(const FileStart& file, const FormatOptions& options)
      : JsonFormat(file, options),
        keys_(log_keys(first_records(file.head, arrangement_))),
        client_(client_choice(options)) {
    if (keys_.empty())
      throw Error("Its first records have no time under a name that Footfall knows. Use --format json.");
    for (const LogKey& key : keys_) dialect_ += fmt::format("{}:{},", key.key, role_of(key.key));
  }

  Roles roles() const override { return hit_roles(); }

  BlockReport read(std::string_view block, BlockPlace /*place*/, RecordSink& records) const override {
    // nginx passes on whatever bytes a client sent.
    std::string mended;
    if (!is_utf8(block)) {
      mended = escape_invalid_utf8(block) + std::string(kBlockPadding, '\0');
      block = {mended.data(), mended.size() - kBlockPadding};
    }
    arrow::FieldVector wanted = hits_->fields();
    std::erase_if(wanted, [&](const auto& field) { return records.column(field->name()) == nullptr; });
    HitColumns hits(arrow::schema(wanted), std::ranges::count(block, '{'), client_);
    std::vector<Record> added;
    Flattener& flattener = flattener_for(records, Escapes::kNginx);

    BlockReport report = read_records(block, arrangement_, flattener, [&](int64_t line) {
      if (const Fault fault = fill(flattener.members(), hits); !fault.empty()) return fault;
      hits.add();
      store_others(flattener, added.emplace_back(records.add_record(line)), records);
      return Fault();
    });
    const Batch batch = hits.finish();
    for (int i = 0; i < batch->num_columns(); ++i)
      add_column(batch->column(i), added, *records.column(batch->column_name(i)));
    return report;
  }

 private:
  uint8_t role_of(std::string_view name) const {
    const auto key = std::ranges::find(keys_, name, &LogKey::key);
    if (key == keys_.end()) return kOther;
    if (key->slot.field) return static_cast<uint8_t>(*key->slot.field);
    if (key->slot.shape == Shape::kTime) return kTime;
    return key->slot.shape == Shape::kText ? kOther : kNumeric;
  }

  Fault fill(std::span<const Member> members, HitColumns& hits) const {
    Hit& hit = hits.blank_hit();
    std::optional<Micros> time;
    for (const Member& member : members) {
      Field& field = *member.field;
      if (!field.is_bound) field.role = role_of(field.name);
      if (field.role > kTime) continue;
      if (member.is_list) return "a field of the request is a list";
      std::string_view text = padded_text(member.value, hits.arena());
      if (field.role == kTime) {
        time = parse_log_time(text);
        continue;
      }
      const auto hit_field = static_cast<HitField>(field.role);
      if (hit_field == HitField::kQuery && text.starts_with('?')) text.remove_prefix(1);
      hit.set(hit_field, text);
    }
    if (!time) return "the time is missing or cannot be read";
    if (hit.has(HitField::kStatus) && !is_status(hit[HitField::kStatus])) return "the status is not three digits";
    if (hit.has(HitField::kBytes) && !is_size(hit[HitField::kBytes])) return "the size is not a number";
    hit.set_time(*time);
    return {};
  }

  void store_others(Flattener& flattener, Record record, RecordSink& records) const {
    for (Member& member : flattener.members()) {
      Field& field = *member.field;
      if (!std::exchange(field.is_bound, true) && field.role > kTime) {
        field.column = records.column(unused_name(field.name, hits_->fields()));
      }
      if (Value& value = member.value; !member.is_list && value.kind == Kind::kString) {
        if (value.text.empty() || value.text == "-") continue;
        if (Value number; field.role == kNumeric && read_word(value.text, number)) value = number;
      }
      store(member, flattener, record);
    }
  }

  Schema hits_ = hit_schema();
  std::vector<LogKey> keys_;
  ClientChoice client_;
};

bool recognises(const FileStart& file, const FormatOptions& options) {
  if (options.contains("log-format") || !looks_like_json(file.head)) return false;
  return is_access_log(first_records(file.head, arrangement_of(file, options)));
}

std::shared_ptr<const UntypedFormat> open(const FileStart& file, const FormatOptions& options, Job& /*job*/) {
  return std::make_shared<JsonLog>(file, options);
}

}  // namespace
}  // namespace json

const FormatKind kJsonLog{.name = "json-log", .recognises = json::recognises, .open_untyped = json::open};

}  // namespace footfall
