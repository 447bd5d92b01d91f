#include "analysis/join.h"

#include <arrow/array/array_binary.h>
#include <arrow/record_batch.h>

#include "base/text.h"
#include "rows/interner.h"

namespace footfall {
namespace {

const arrow::StringArray& text_column(const arrow::RecordBatch& batch, const std::string& name) {
  return dynamic_cast<const arrow::StringArray&>(*batch.GetColumnByName(name));
}

// The right side's rows, by id.
class Lookup {
 public:
  Lookup(Source& source, const Names& columns, const Job& job)
      : kept_(select_fields(*source.schema(), columns), job.memory() / 4) {
    source.rows(with_names({source.roles().id}, columns)).stream([&](const Batch& batch) {
      return [&, batch] { add(*batch, source); };
    });
  }

  std::vector<Column> columns_for(const arrow::StringArray& ids) const {
    const InternedTexts known = ids_.texts();
    std::vector<uint64_t> rows(ids.length(), KeptRows::kNoRow);
    for (int64_t i = 0; i < ids.length(); ++i) {
      const uint32_t number = known.find(ids.GetView(i), hash_text(ids.GetView(i)));
      if (number != InternedTexts::kAbsent && ids.IsValid(i)) rows[i] = row_of_id_[number];
    }
    std::vector<Column> columns(kept_.schema()->num_fields());
    for (int i = 0; i < std::ssize(columns); ++i) columns[i] = kept_.pick(i, rows);
    return columns;
  }

 private:
  void add(const arrow::RecordBatch& batch, const Source& source) {
    const arrow::StringArray& ids = text_column(batch, source.roles().id);
    for (int64_t i = 0; i < ids.length(); ++i) {
      if (ids.IsNull(i)) continue;
      if (ids_.intern(ids.GetView(i)) < row_of_id_.size()) {
        throw Error(
            "{} has several rows for the id '{}', and --join needs at most one. Make a table with one row an "
            "id: footfall sql \"select ... group by {}\" --into NAME",
            source.name(), excerpt(ids.GetView(i)), source.roles().id);
      }
      row_of_id_.push_back(kept_.rows() + i);
    }
    kept_.add(batch);
  }

  KeptRows kept_;
  Interner ids_;
  std::vector<uint64_t> row_of_id_;
};

}  // namespace

Rows join_on_id(Rows rows, const std::shared_ptr<Source>& right, Job& job) {
  right->require_id();
  Names joined;
  arrow::FieldVector fields = rows.schema->fields();
  for (const auto& field : right->schema()->fields()) {
    if (field->name() == right->roles().id) continue;
    joined.push_back(field->name());
    const std::string name = unused_name(field->name(), fields);
    if (name != field->name()) job.say(fmt::format("The joined column '{}' is named '{}' here.", field->name(), name));
    fields.push_back(field->WithName(name));
  }
  rows.schema = arrow::schema(std::move(fields));
  rows.stream = [left = rows.stream, schema = rows.schema, id = rows.roles.id, right, joined, &job](const Sink& sink) {
    const Lookup lookup(*right, joined, job);
    left([&](const Batch& batch) {
      std::vector<Column> columns = batch->columns();
      columns.append_range(lookup.columns_for(text_column(*batch, id)));
      return sink(arrow::RecordBatch::Make(schema, batch->num_rows(), std::move(columns)));
    });
  };
  return rows;
}

}  // namespace footfall
