#include "formats/parquet_input.h"

#include <arrow/array/array_nested.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>

#include "base/text.h"
#include "formats/typing/plan.h"
#include "formats/whole_file.h"
#include "parquet/reader.h"
#include "rows/widen.h"

namespace footfall {
namespace {

using Id = arrow::Type;

Type stored_type(const Type& type) {
  switch (type->id()) {
    case Id::UINT64:
      return decimal_type(20, 0);
    case Id::HALF_FLOAT:
      return arrow::float32();
    case Id::DECIMAL32:
    case Id::DECIMAL64:
    case Id::DECIMAL256: {
      const auto& decimal = dynamic_cast<const arrow::DecimalType&>(*type);
      return arrow::decimal128(std::min(decimal.precision(), kMostDigits), decimal.scale());
    }
    case Id::DATE64:
      return arrow::date32();
    case Id::TIMESTAMP:
      return time_type();
    case Id::TIME32:
    case Id::TIME64:
      return arrow::time64(arrow::TimeUnit::MICRO);
    case Id::FIXED_SIZE_BINARY:
      return arrow::binary();
    case Id::LIST:
    case Id::FIXED_SIZE_LIST:
      return arrow::list(stored_type(type->field(0)->type()));
    default:
      return arrow::is_integer(type->id()) || type->id() == Id::DURATION ? arrow::int64() : type;
  }
}

class Parquet : public WholeFileFormat {
 public:
  Parquet(std::string_view bytes, const std::string& name, Job& job) : reader_(bytes, name), name_(name) {
    Names keys;
    const arrow::Schema& own = *reader_.schema();
    for (int i = 0; i < own.num_fields(); ++i) {
      if (own.GetFieldIndex(own.field(i)->name()) < 0)
        throw Error("Two columns are called '{}'.", excerpt(own.field(i)->name()));
      add_leaves(escape_invalid_utf8(own.field(i)->name()), {.path = {i}, .type = own.field(i)->type()}, keys);
    }
    const Names names = column_names(keys, nullptr);
    arrow::FieldVector fields;
    for (size_t i = 0; i < names.size(); ++i) {
      fields.push_back(arrow::field(names[i], stored_type(leaves_[i].type)));
      if (names[i] != keys[i]) job.say(renaming(keys[i], names[i]));
    }
    schema_ = arrow::schema(std::move(fields));
  }

  Schema schema() const override { return schema_; }
  int groups() const override { return reader_.groups(); }

  Batch read(int group, const Schema& wanted) const override {
    arrow::FieldVector tops;
    for (const auto& field : wanted->fields()) {
      const auto& top = reader_.schema()->field(leaf_of(*field).path[0]);
      if (!std::ranges::contains(tops, top)) tops.push_back(top);
    }
    const Batch nested = reader_.read(group, arrow::schema(tops));
    std::vector<Column> columns;
    for (const auto& field : wanted->fields()) {
      const std::vector<int>& path = leaf_of(*field).path;
      Column column = nested->GetColumnByName(reader_.schema()->field(path[0])->name());
      for (const int member : std::span(path).subspan(1)) {
        column = value(dynamic_cast<const arrow::StructArray&>(*column).GetFlattenedField(member));
      }
      try {
        columns.push_back(cast(column, field->type()));
      } catch (const Error& error) {
        throw Error("The column '{}' of {} can't be stored exactly as {}: {}. Leave it out with --columns.",
                    excerpt(field->name()), name_, type_name(*field->type()), error.what());
      }
    }
    return arrow::RecordBatch::Make(wanted, nested->num_rows(), std::move(columns));
  }

 private:
  struct Leaf {
    // The file's column, then the members of structs.
    std::vector<int> path;
    Type type;
  };

  void add_leaves(const std::string& key, const Leaf& leaf, Names& keys) {
    if (leaf.type->id() != Id::STRUCT) {
      keys.push_back(key);
      leaves_.push_back(leaf);
      return;
    }
    for (int i = 0; i < leaf.type->num_fields(); ++i) {
      Leaf member{.path = leaf.path, .type = leaf.type->field(i)->type()};
      member.path.push_back(i);
      add_leaves(key + "." + escape_invalid_utf8(leaf.type->field(i)->name()), member, keys);
    }
  }

  const Leaf& leaf_of(const arrow::Field& field) const { return leaves_[column_index(*schema_, field.name())]; }

  ParquetReader reader_;
  std::string name_;
  // In the order of the schema.
  std::vector<Leaf> leaves_;
  Schema schema_;
};

bool recognises(const FileStart& file, const FormatOptions& /*options*/) {
  // The first page or the footer follows, which is never text.
  return file.head.starts_with("PAR1") &&
         file.head.substr(0, 64).find_first_of(std::string_view("\x15\0", 2)) != std::string_view::npos;
}

std::shared_ptr<const WholeFileFormat> open(std::string_view bytes, const std::string& name, Job& job) {
  return std::make_shared<Parquet>(bytes, name, job);
}

}  // namespace

const FormatKind kParquet{.name = "parquet", .recognises = recognises, .open_whole = open};

}  // namespace footfall
