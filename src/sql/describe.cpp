#include "sql/describe.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_primitive.h>
#include <arrow/record_batch.h>

#include "base/text.h"
#include "base/time.h"
#include "rows/builders.h"
#include "sql/quote.h"

namespace footfall {
namespace {

constexpr size_t kCommonest = 3;
constexpr size_t kLongestCommonValue = 40;
constexpr size_t kMostValuesForAdvice = 1'000'000;

// One pass over a column, as pairs of a value and a count.
class Summary {
 public:
  enum Row : uint8_t { kMinAndNulls, kMaxAndDistinct, kFirstCommonest };

  static std::string query(const Table& table, const arrow::Field& field) {
    return fmt::format(R"(
        WITH "value counts" AS MATERIALIZED (SELECT {0} AS v, count(*) AS n FROM {1} GROUP BY 1)
        SELECT v{2}, n::BIGINT FROM (
          SELECT min(v) AS v, coalesce(sum(n) FILTER (v IS NULL), 0) AS n, 0 AS place FROM "value counts"
          UNION ALL SELECT max(v), count(v), 1 FROM "value counts"
          UNION ALL (SELECT v, n, 2 FROM "value counts" WHERE v IS NOT NULL ORDER BY n DESC, v LIMIT {3})) AS summary
        ORDER BY place, summary.n DESC, summary.v)",
                       quote_name(field.name()), quote_name(table.name),
                       field.type()->Equals(*time_type()) ? "" : "::VARCHAR", kCommonest);
  }

  explicit Summary(Batch pairs) : pairs_(std::move(pairs)) {}

  int64_t count(int64_t row) const { return dynamic_cast<const arrow::Int64Array&>(*pairs_->column(1)).Value(row); }

  std::optional<std::string> text(int64_t row) const {
    const Column values = pairs_->column(0);
    if (values->IsNull(row)) return std::nullopt;
    if (const auto* times = dynamic_cast<const arrow::TimestampArray*>(values.get())) {
      return format_time(times->Value(row));
    }
    return dynamic_cast<const arrow::StringArray&>(*values).GetString(row);
  }

  bool shows_any(const std::function<bool(std::string_view)>& wanted) const {
    for (int64_t row = 0; row < pairs_->num_rows(); ++row) {
      if (text(row).transform(wanted).value_or(false)) return true;
    }
    return false;
  }

  std::optional<std::string> commonest() const {
    std::optional<std::string> list;
    for (int64_t row = kFirstCommonest; row < pairs_->num_rows(); ++row) {
      list = fmt::format("{}{} ({})", list ? *list + ", " : "", excerpt(*text(row), kLongestCommonValue),
                         with_commas(count(row)));
    }
    return list;
  }

 private:
  Batch pairs_;
};

std::optional<std::string> role_of(const std::string& column, const Roles& roles) {
  if (column == roles.id) return "id";
  if (column == roles.time) return "time";
  return std::nullopt;
}

}  // namespace

Rows describe_table(Database& database, const std::shared_ptr<const Snapshot>& snapshot, const Table& table,
                    const Advice& advice, Job& job) {
  const arrow::FieldVector& fields = table.schema->fields();
  std::vector<Summary> summaries;
  for (const auto& field : fields) {
    summaries.emplace_back(collect_one(database.query(snapshot, Summary::query(table, *field), job)));
    job.progress("Describing", summaries.size(), fields.size());
  }

  const auto texts = [&](const std::function<std::optional<std::string>(size_t)>& text_of) {
    TextBuilder builder(fields.size(), 0);
    for (size_t i = 0; i < fields.size(); ++i) {
      const std::optional<std::string> text = text_of(i);
      text ? builder.add(*text) : builder.add_null();
    }
    return builder.finish();
  };
  const auto counts = [&](Summary::Row row) {
    NumberBuilder<int64_t> builder(arrow::int64(), fields.size());
    for (const Summary& summary : summaries) builder.add(summary.count(row));
    return builder.finish();
  };
  const Type& text = arrow::utf8();
  const auto recipe_line = [&](size_t i) -> std::optional<std::string> {
    const std::string& name = fields[i]->name();
    if (!fields[i]->type()->Equals(*text) || name == table.roles.id || !summaries[i].shows_any(advice.is_promising)) {
      return std::nullopt;
    }
    const std::string query =
        fmt::format("SELECT {0}, count(*) FROM {1} WHERE {0} IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT {2}",
                    quote_name(name), quote_name(table.name), kMostValuesForAdvice);
    return advice.recipe_line(name, collect_one(database.query(snapshot, query, job)));
  };
  const Schema schema = arrow::schema({{"column", text},
                                       {"type", text},
                                       {"role", text},
                                       {"nulls", arrow::int64()},
                                       {"distinct", arrow::int64()},
                                       {"min", text},
                                       {"max", text},
                                       {"commonest", text},
                                       {"recipe", text}});
  return rows_of(arrow::RecordBatch::Make(
      schema, static_cast<int64_t>(fields.size()),
      {texts([&](size_t i) { return fields[i]->name(); }),
       texts([&](size_t i) { return type_name(*fields[i]->type()); }),
       texts([&](size_t i) { return role_of(fields[i]->name(), table.roles); }), counts(Summary::kMinAndNulls),
       counts(Summary::kMaxAndDistinct), texts([&](size_t i) { return summaries[i].text(Summary::kMinAndNulls); }),
       texts([&](size_t i) { return summaries[i].text(Summary::kMaxAndDistinct); }),
       texts([&](size_t i) { return summaries[i].commonest(); }), texts(recipe_line)}));
}

}  // namespace footfall
