#include "formats/log/custom_log.h"

#include <arrow/type.h>

#include <algorithm>
#include <charconv>

#include "base/text.h"
#include "formats/log/common_line.h"
#include "formats/log/escapes.h"
#include "formats/log/layout.h"
#include "formats/log/lines.h"

namespace footfall {
namespace {

const Type& type_of(Shape shape) {
  if (shape == Shape::kInteger) return arrow::int64();
  return shape == Shape::kDecimal ? arrow::float64() : arrow::utf8();
}

template <typename Number>
Column number_column(std::span<const std::string_view> values, const Type& type) {
  NumberBuilder<Number> column(type, values.size());
  for (const std::string_view value : values) {
    Number number{};
    std::from_chars(value.begin(), value.end(), number);
    is_absent(value) ? column.add_null() : column.add(number);
  }
  return column.finish();
}

Column column_of(std::span<const std::string_view> values, Shape shape) {
  if (shape == Shape::kInteger) return number_column<int64_t>(values, type_of(shape));
  if (shape == Shape::kDecimal) return number_column<double>(values, type_of(shape));
  TextBuilder column(values.size(), values.size() * 16);
  for (const std::string_view value : values) is_absent(value) ? column.add_null() : column.add(value);
  return column.finish();
}

class CustomLog : public Format {
 public:
  CustomLog(const FormatString& format, ClientChoice client)
      : layout_(format),
        has_escapes_(format.has_escapes),
        client_(layout_.has(HitField::kClient) ? client : ClientChoice::kForwarded) {
    arrow::FieldVector others;
    for (const Slot& slot : layout_.slots()) {
      std::string& name = column_names_.emplace_back();
      if (slot.field || slot.shape == Shape::kTime) continue;
      name = slot.name;
      for (int n = 2; find_column(*hit_schema(others), name); ++n) name = fmt::format("{}_{}", slot.name, n);
      others.push_back(arrow::field(name, type_of(slot.shape)));
    }
    schema_ = hit_schema(others);
  }

  Schema schema() const override { return schema_; }
  Roles roles() const override {
    const bool has_client = layout_.has(HitField::kClient) || layout_.has(HitField::kForwardedFor);
    return has_client ? hit_roles() : Roles{.time = hit_roles().time};
  }

  ParsedBlock parse(std::string_view block, const Schema& wanted) const override {
    const std::span<const Slot> slots = layout_.slots();
    std::vector<size_t> wanted_slots;
    for (size_t i = 0; i < slots.size(); ++i) {
      if (find_column(*wanted, column_names_[i])) wanted_slots.push_back(i);
    }
    std::vector<std::string_view> values(slots.size() + 1);
    std::vector<std::vector<std::string_view>> values_by_slot(slots.size());
    const auto read = [&](std::string_view line, Hit& hit, TextArena& arena) {
      Micros time = 0;
      std::string fault = runs_into_another(line) ? std::string(kRunTogether) : layout_.split(line, values, time);
      if (!fault.empty()) return fault;
      if (line.contains('\\') || !is_utf8(line)) decode(values, arena);
      hit.set_time(time);
      fill(values, hit);
      for (const size_t i : wanted_slots) values_by_slot[i].push_back(values[i]);
      return fault;
    };

    HitColumns columns(wanted, std::ranges::count(block, '\n') + 1, client_);
    ParsedBlock parsed;
    while (!block.empty()) add_line(take_line(block), columns, parsed, read);
    parsed.rows = columns.finish([&](const std::string& name) {
      const size_t i = std::ranges::find(column_names_, name) - column_names_.begin();
      return column_of(values_by_slot[i], slots[i].shape);
    });
    return parsed;
  }

 private:
  void decode(std::span<std::string_view> values, TextArena& arena) const {
    for (std::string_view& value : values) {
      value = has_escapes_ && &value != &values.back() ? decoded(value, arena) : verbatim(value, arena);
    }
  }

  void fill(std::span<const std::string_view> values, Hit& hit) const {
    for (size_t i = 0; const Slot& slot : layout_.slots()) {
      std::string_view value = values[i++];
      if (slot.field == HitField::kQuery && value.starts_with('?')) value.remove_prefix(1);
      if (slot.field) hit.set(*slot.field, value);
    }
    hit.set(HitField::kExtra, values.back());
  }

  Layout layout_;
  bool has_escapes_;
  ClientChoice client_;
  // For each slot. Empty if it has no column of its own.
  Names column_names_;
  Schema schema_;
};

}  // namespace

std::shared_ptr<const Format> open_custom_log(std::string_view format_string, ClientChoice client) {
  return std::make_shared<CustomLog>(parse_format_string(format_string), client);
}

}  // namespace footfall
