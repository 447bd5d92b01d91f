#include "formats/typing/typed_column.h"

#include <arrow/array/array_nested.h>
#include <arrow/array/data.h>
#include <arrow/array/util.h>
#include <arrow/buffer.h>
#include <arrow/type.h>

#include <algorithm>

#include "base/text.h"
#include "formats/typing/conversions.h"
#include "formats/typing/slots.h"
#include "formats/typing/spellings.h"

namespace footfall {
namespace {

using Buffer = std::shared_ptr<arrow::Buffer>;

class PlannedColumn : public TypedColumn {
 public:
  explicit PlannedColumn(const ColumnPlan& plan) : plan_(plan) {}

  void add_list(Record /*record*/, std::span<const Value> /*values*/) override { refuse(Value::string("[...]")); }

 protected:
  [[noreturn]] void refuse(const Value& value) const {
    throw Misfit("The column '{}' was taken for {}, but has '{}'.", excerpt(plan_.terms.name), type_name(*plan_.type()),
                 excerpt(text_of(value)));
  }

  std::shared_ptr<arrow::ArrayData> assemble(const Type& type, size_t rows, std::vector<Buffer> buffers) {
    buffers.insert(buffers.begin(), valid_.finish(rows));
    auto data = arrow::ArrayData::Make(type, static_cast<int64_t>(rows), std::move(buffers));
    if (data->GetNullCount() == 0) data->buffers[0] = nullptr;
    return data;
  }

  const ColumnPlan& plan_;
  Bits valid_;
};

class NullColumn final : public PlannedColumn {
 public:
  using PlannedColumn::PlannedColumn;

  void add(Record /*record*/, const Value& value) override {
    if (!is_null(value) && !(plan_.terms.stored && is_null_word(trimmed(value)))) refuse(value);
  }
  Column finish(size_t rows) override { return null_column(arrow::null(), static_cast<int64_t>(rows)); }
};

template <typename T, std::optional<T> (*convert)(const Value&, const ColumnPlan&)>
class FixedColumn : public PlannedColumn {
 public:
  using PlannedColumn::PlannedColumn;

  void add(Record record, const Value& value) override {
    const Value bare = trimmed(value);
    const std::optional<T> converted = is_null(bare) ? std::nullopt : convert(bare, plan_);
    if (!converted && !is_null(bare) && !is_null_word(bare)) refuse(value);
    valid_.set(record.row, converted.has_value());
    if constexpr (std::is_same_v<T, bool>) {
      values_.set(record.row, converted.value_or(false));
    } else {
      values_[record.row] = converted.value_or(T{});
    }
  }
  Column finish(size_t rows) final {
    return arrow::MakeArray(assemble(plan_.value_type, rows, {values_.finish(rows)}));
  }

 protected:
  // `read_plain(cell, out)` takes the commonest spelling quickly, and returns false for any other. It gets copies,
  // which stay in registers.
  template <typename Reader>
  void add_plain_cells(Cells cells, Reader read_plain) {
    valid_.set_all(cells.first_row, cells.size());
    T* out = values_.up_to(cells.first_row + cells.size()) + cells.first_row;
    for (size_t i = 0; i < cells.size(); ++i) {
      if (!read_plain(cells[i], out[i])) [[unlikely]]
        add({.row = cells.first_row + i}, Value::cell(cells[i]));
    }
  }

  std::conditional_t<std::is_same_v<T, bool>, Bits, Slots<T>> values_;
};

class IntegerColumn final : public FixedColumn<int64_t, as_integer> {
 public:
  using FixedColumn::FixedColumn;

  void add(Record record, const Value& value) override {
    if (value.kind != Value::Kind::kInteger) {
      FixedColumn::add(record, value);
      return;
    }
    valid_.set(record.row, true);
    values_[record.row] = value.number;
  }

  void add_cells(const Cells& cells) override {
    add_plain_cells(cells, [](std::string_view cell, int64_t& number) {
      if (!is_plain_integer(cell)) return false;
      number = static_cast<int64_t>(value_of_digits(cell));
      return true;
    });
  }
};

class DecimalColumn final : public FixedColumn<__int128_t, as_decimal> {
 public:
  using FixedColumn::FixedColumn;

  // The plain ones have all the column's decimals, as money does.
  void add_cells(const Cells& cells) override {
    const auto& type = dynamic_cast<const arrow::DecimalType&>(*plan_.value_type);
    const size_t scale = type.scale();
    const size_t longest = plan_.mark && scale > 0 && scale <= sizeof(Word) ? type.precision() + 1 : 0;
    const char mark = plan_.mark == DecimalMark::kComma ? ',' : '.';
    add_plain_cells(cells, [=, unit = power_of_ten(type.scale())](std::string_view cell, __int128_t& number) {
      if (cell.size() <= scale || cell.size() > longest || cell[cell.size() - scale - 1] != mark) return false;
      const std::string_view whole = cell.substr(0, cell.size() - scale - 1);
      const std::string_view fraction = cell.substr(whole.size() + 1);
      if (!is_plain_integer(whole) || !std::ranges::all_of(fraction, is_digit)) return false;
      number = (value_of_digits(whole) * unit) + value_of_digits(fraction);
      return true;
    });
  }
};

class TextColumn final : public PlannedColumn {
 public:
  explicit TextColumn(const ColumnPlan& plan) : PlannedColumn(plan), open_case_(plan.open_case) {}

  void add(Record record, const Value& value) override {
    if (open_case_) reconsider(value);
    const bool null = is_null(value);
    valid_.set(record.row, !null);
    size_t end = ends_.open(record.row);
    if (!null) end = value.text.empty() ? append(end, text_of(value)) : append(end, value.text);
    ends_.close(end);
  }

  void add_cells(const Cells& cells) override {
    if (open_case_) {
      ColumnSink::add_cells(cells);
      return;
    }
    valid_.set_all(cells.first_row, cells.size());
    size_t end = ends_.open(cells.first_row);
    for (size_t i = 0; i < cells.size(); ++i) {
      const std::string_view cell = cells[i];
      if (is_null_cell(cell)) {
        valid_.set(cells.first_row + i, false);
      } else if (cell.size() <= kShort) {
        // Cells are padded, and a copy of fixed size needs no call.
        std::memcpy(room_at(end, kShort), cell.data(), kShort);
        end += cell.size();
      } else {
        end = append(end, cell);
      }
      ends_.close(end);
    }
  }

  Column finish(size_t rows) override {
    const size_t bytes = ends_.open(rows);
    return arrow::MakeArray(assemble(arrow::utf8(), rows, {ends_.finish(), chars_.finish(bytes)}));
  }

 private:
  static constexpr size_t kShort = 32;

  char* room_at(size_t start, size_t bytes) {
    if (start + bytes > chars_.size()) [[unlikely]]
      chars_.resize(2 * (start + bytes));
    return chars_.data() + start;
  }
  size_t append(size_t start, std::string_view text) {
    return start + text.copy(room_at(start, text.size()), text.size());
  }

  void reconsider(const Value& value) {
    if (!open_case_->add(value, {}, 0)) return;
    if (open_case_->is_text()) {
      open_case_.reset();
    } else if (plan_column(*open_case_, plan_.terms).value_type->id() != arrow::Type::STRING) {
      refuse(value);
    }
  }

  std::optional<Evidence> open_case_;
  Ends ends_;
  Bytes chars_{kShort};
};

class ListColumn final : public PlannedColumn {
 public:
  ListColumn(const ColumnPlan& plan, std::unique_ptr<TypedColumn> items)
      : PlannedColumn(plan), items_(std::move(items)) {}

  void add(Record record, const Value& value) override {
    add_list(record, {&value, is_null(value) ? 0U : 1U});
    valid_.set(record.row, !is_null(value));
  }
  void add_list(Record record, std::span<const Value> values) override {
    size_t end = ends_.open(record.row);
    for (const Value& value : values) items_->add({.row = end++}, value);
    ends_.close(end);
    valid_.set(record.row, true);
  }
  Column finish(size_t rows) override {
    const Column items = items_->finish(ends_.open(rows));
    const auto data = assemble(plan_.type(), rows, {ends_.finish()});
    data->child_data = {items->data()};
    return arrow::MakeArray(data);
  }

 private:
  Ends ends_;
  std::unique_ptr<TypedColumn> items_;
};

std::unique_ptr<TypedColumn> make_column_of_values(const ColumnPlan& plan) {
  switch (plan.value_type->id()) {
    case arrow::Type::NA:
      return std::make_unique<NullColumn>(plan);
    case arrow::Type::BOOL:
      return std::make_unique<FixedColumn<bool, as_boolean>>(plan);
    case arrow::Type::INT64:
      return std::make_unique<IntegerColumn>(plan);
    case arrow::Type::DECIMAL128:
      return std::make_unique<DecimalColumn>(plan);
    case arrow::Type::DOUBLE:
      return std::make_unique<FixedColumn<double, as_double>>(plan);
    case arrow::Type::DATE32:
      return std::make_unique<FixedColumn<int32_t, as_date>>(plan);
    case arrow::Type::TIMESTAMP:
      return std::make_unique<FixedColumn<Micros, as_time>>(plan);
    default:
      return std::make_unique<TextColumn>(plan);
  }
}

}  // namespace

std::unique_ptr<TypedColumn> make_typed_column(const ColumnPlan& plan) {
  auto values = make_column_of_values(plan);
  if (!plan.is_list) return values;
  return std::make_unique<ListColumn>(plan, std::move(values));
}

}  // namespace footfall
