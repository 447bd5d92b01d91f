#include "recipe/cleaner.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_primitive.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.h"
#include "rows/builders.h"
#include "sql/quote.h"

namespace footfall {
namespace {

// Puts the recipe's line before any error.
auto at(const std::string& place, const auto& work) {
  try {
    return work();
  } catch (const Interrupted&) {
    throw;
  } catch (const UsageError& error) {
    throw UsageError("{}: {}", place, error.what());
  } catch (const Error& error) {
    throw Error("{}: {}", place, error.what());
  }
}

// A column hides the field of its name from the SQL that follows it.
Batch with_column(const Batch& batch, const std::string& name, const Column& column) {
  const auto field = arrow::field(name, column->type());
  const auto hidden = find_column(*batch->schema(), name);
  return value(hidden ? batch->SetColumn(*hidden, field, column)
                      : batch->AddColumn(batch->num_columns(), field, column));
}

// For a pass over the files whose messages the real one will give.
class QuietJob : public Job {
 public:
  explicit QuietJob(Job& job) : job_(job) { set_memory(job.memory()); }

  void progress(std::string_view /*task*/, uint64_t done, uint64_t total) override {
    job_.stop_if_cancelled();
    job_.progress("Surveying for the recipe", done, total);
  }

 private:
  Job& job_;
};

// --decimal-mark and --date-order settle what a column leaves open.
void apply_options(const FormatOptions& options, ColumnRecipe& column) {
  if (const auto mark = options.find("decimal-mark"); mark != options.end() && !column.thousands) {
    column.thousands = mark->second == "comma" || mark->second == "," ? '.' : ',';
  }
  if (const auto order = options.find("date-order"); order != options.end() && !column.order) {
    column.order = date_order_named(order->second);
  }
}

}  // namespace

Cleaner::Cleaner(Recipe recipe, const FileSet& files, const std::shared_ptr<const Snapshot>& snapshot,
                 Database& database, Job& job)
    : recipe_(std::move(recipe)),
      files_(files),
      bind_([&, snapshot](const Schema& schema, const std::string& sql) {
        return std::make_unique<RowExpression>(database, snapshot, schema, sql, job);
      }),
      fields_(arrow::schema(arrow::FieldVector())) {
  add_passed_fields();
  const std::vector<ColumnRecipe>& columns = recipe_.columns;

  // One pass surveys all the columns that come straight from a field. Any other needs those before it settled.
  std::vector<std::optional<ColumnMaker>> direct(columns.size());
  std::vector<const ColumnMaker*> open;
  for (size_t i = 0; i < columns.size(); ++i) {
    if (!find_column(*files.schema, columns[i].from)) continue;
    if (direct[i].emplace(maker_for(columns[i], files.schema)).needs_survey()) open.push_back(&*direct[i]);
  }
  survey(open, 0, job);

  Batch scope = value(arrow::RecordBatch::MakeEmpty(files.schema));
  for (size_t i = 0; i < columns.size(); ++i) {
    ColumnMaker& maker =
        makers_.emplace_back(direct[i] ? std::move(*direct[i]) : maker_for(columns[i], scope->schema()));
    if (!direct[i] && maker.needs_survey()) survey({&maker}, i, job);
    const Type type = at(columns[i].place, [&] { return maker.settle(bind_); });
    scope = with_column(scope, columns[i].name, null_column(type, 0));
  }
  Names names;
  Names members;
  for (const ColumnRecipe& column : columns) {
    members.push_back(fmt::format("{0} := {0}", quote_name(names.emplace_back(column.name))));
  }
  schema_ = select_fields(*scope->schema(), names);

  for (const DropRule& rule : recipe_.drops) {
    const auto& condition = drops_.emplace_back(at(rule.place, [&] { return bind_(scope->schema(), rule.condition); }));
    if (condition->type()->id() != arrow::Type::BOOL) {
      throw UsageError("{}: 'where' takes a condition, such as price < 100, and this is {}.", rule.place,
                       type_name(*condition->type()));
    }
    note_inputs(condition->columns());
  }
  if (!drops_.empty())
    row_text_ = bind_(schema_, fmt::format("to_json(struct_pack({}))::VARCHAR", fmt::join(members, ", ")));
  tallies_.resize(makers_.size());
  dropped_.resize(drops_.size());
}

// The id, the time and the key go first, if the recipe makes no columns of them. The rest go last.
void Cleaner::add_passed_fields() {
  std::vector<ColumnRecipe>& columns = recipe_.columns;
  const auto has = [&](const std::string& name, const std::string ColumnRecipe::* member) {
    return std::ranges::any_of(columns, [&](const auto& column) { return same_name(column.*member, name); });
  };
  std::ptrdiff_t added = 0;
  for (const Recipe::Role& role : recipe_.roles) {
    if (has(role.column, &ColumnRecipe::name)) continue;
    columns.insert(columns.begin() + added++, {.name = role.column, .place = role.place, .from = role.column});
  }
  for (const std::string& name : recipe_.keep_rest ? files_.schema->field_names() : Names()) {
    if (!has(name, &ColumnRecipe::name) && !has(name, &ColumnRecipe::from))
      columns.push_back({.name = name, .from = name});
  }
  for (ColumnRecipe& column : columns) apply_options(files_.options.format_options, column);
}

ColumnMaker Cleaner::maker_for(const ColumnRecipe& column, const Schema& scope) {
  ColumnMaker maker = at(column.place, [&]() -> ColumnMaker {
    if (!column.sql.empty()) {
      auto expression = bind_(scope, column.sql);
      const Type type = expression->type();
      return {column, std::move(expression), "", type};
    }
    if (const auto index = find_column(*scope, column.from)) {
      return {column, nullptr, scope->field(*index)->name(), scope->field(*index)->type()};
    }
    // These files lack a field that those of an earlier load had.
    if (recipe_.has_worked && !files_.is_guess()) return {column, nullptr, "", arrow::null()};
    Names known = scope->field_names();
    for (const ColumnRecipe& other : recipe_.columns) {
      if (&other != &column && !find_column(*scope, other.name)) known.push_back(other.name);
    }
    throw UsageError("There is no field '{}'. {}", excerpt(column.from), suggest(column.from, known));
  });
  note_inputs(maker.inputs());
  return maker;
}

void Cleaner::note_inputs(const Names& names) {
  for (const std::string& name : names) {
    const auto index = find_column(*files_.schema, name);
    if (index && !find_column(*fields_, name)) {
      fields_ = value(fields_->AddField(fields_->num_fields(), files_.schema->field(*index)));
    }
  }
}

void Cleaner::survey(const std::vector<const ColumnMaker*>& makers, size_t settled, Job& job) const {
  if (makers.empty()) return;
  const auto check_pipes = [&] {
    for (const InputFile& file : files_.files) {
      if (!file.pipe || file.content || (file.spool && file.spool->can_replay())) continue;
      throw Error(
          "{}: This column needs a look at all its values first, and {} can't be read twice. Save it to a file, "
          "or state 'thousands', 'decimals' and the unit or currency, or a date's 'order'.",
          makers[0]->recipe().place, file.name);
    }
  };
  Names needed;
  for (const ColumnMaker* maker : makers) needed.append_range(maker->inputs());
  std::ranges::sort(needed);
  needed.erase(std::ranges::unique(needed).begin(), needed.end());

  const Sink sink = [&](const Batch& batch) -> InOrder {
    std::vector<ColumnTally> unused(settled);
    const Batch scope = with_columns(batch, unused);
    std::vector<InOrder> steps;
    steps.reserve(makers.size());
    for (const ColumnMaker* maker : makers)
      steps.push_back(at(maker->recipe().place, [&] { return maker->survey(scope); }));
    return [steps] { std::ranges::for_each(steps, &InOrder::operator()); };
  };
  const bool only_fields = settled == 0 && !std::ranges::contains(needed, "");
  check_pipes();
  QuietJob quiet(job);
  read_files(files_, only_fields ? select_fields(*fields_, needed) : fields_, sink, nullptr, quiet);
  check_pipes();
}

// Adds as many of the recipe's columns as there are tallies.
Batch Cleaner::with_columns(Batch batch, std::span<ColumnTally> tallies) const {
  const Batch fields = batch;
  for (size_t i = 0; i < tallies.size(); ++i) {
    const ColumnRecipe& column = makers_[i].recipe();
    const Batch& input = find_column(*fields->schema(), column.from) ? fields : batch;
    batch = with_column(batch, column.name, at(column.place, [&] { return makers_[i].make(input, tallies[i]); }));
  }
  return batch;
}

Cleaned Cleaner::clean(const Batch& batch) {
  std::vector<ColumnTally> tallies(makers_.size());
  std::vector<uint64_t> dropped(drops_.size());
  const Batch scope = with_columns(batch, tallies);
  Cleaned cleaned{.rows = conform(scope, schema_)};
  if (!drops_.empty()) drop_rows(scope, cleaned, dropped);
  cleaned.count = [this, more = std::move(tallies), dropped] {
    std::ranges::transform(dropped_, dropped, dropped_.begin(), std::plus());
    for (size_t i = 0; i < more.size(); ++i) {
      tallies_[i].add(more[i]);
      if (!files_.options.strict || more[i].counts[ColumnTally::kUnreadable] == 0) continue;
      throw Error("{}: {} can't be read, and --strict allows no such value. Add it to 'null' if it means nothing.",
                  makers_[i].recipe().place, more[i].examples[ColumnTally::kUnreadable]);
    }
  };
  return cleaned;
}

// A row goes by the first rule that it meets.
void Cleaner::drop_rows(const Batch& scope, Cleaned& cleaned, std::span<uint64_t> counts) const {
  std::vector<std::shared_ptr<arrow::BooleanArray>> meets;
  for (size_t rule = 0; rule < drops_.size(); ++rule) {
    const Column truths = at(recipe_.drops[rule].place, [&] { return drops_[rule]->values(scope); });
    meets.push_back(std::static_pointer_cast<arrow::BooleanArray>(truths));
  }
  BoolBuilder kept(scope->num_rows());
  BoolBuilder gone(scope->num_rows());
  for (int64_t row = 0; row < scope->num_rows(); ++row) {
    const size_t rule =
        std::ranges::find_if(meets, [&](const auto& met) { return (*met)[row].value_or(false); }) - meets.begin();
    kept.add(rule == meets.size());
    gone.add(rule < meets.size());
    if (rule == meets.size()) continue;
    ++counts[rule];
    cleaned.dropped.push_back({.row = row, .reason = recipe_.drops[rule].reason});
  }
  if (cleaned.dropped.empty()) return;
  const arrow::StringArray texts(row_text_->values(filter(cleaned.rows, gone.finish()))->data());
  for (int64_t i = 0; i < texts.length(); ++i) cleaned.dropped[i].text = texts.GetView(i);
  cleaned.rows = filter(cleaned.rows, kept.finish());
}

std::string Cleaner::report() const {
  std::string lines;
  for (size_t i = 0; i < makers_.size(); ++i) {
    for (const std::string& line : makers_[i].report(tallies_[i])) {
      lines += fmt::format("\n  {}: {}", excerpt(makers_[i].recipe().name), line);
    }
  }
  for (size_t rule = 0; rule < drops_.size(); ++rule) {
    lines +=
        fmt::format("\n  dropped {}: {}", count_of(dropped_[rule], "row"), excerpt(recipe_.drops[rule].reason, 1000));
  }
  return lines.empty() ? "" : "By the recipe:" + lines;
}

ReadOptions options_for_fields(const Recipe& recipe, ReadOptions options) {
  options.roles = {.id = recipe.field_behind(options.roles.id), .time = recipe.field_behind(options.roles.time)};
  options.text_columns = recipe.spelled_fields();
  if (options.stored) {
    arrow::FieldVector fields;
    for (const auto& column : options.stored->fields()) {
      const std::string field = recipe.field_behind(column->name());
      if (!field.empty()) fields.push_back(column->WithName(field));
    }
    options.stored = arrow::schema(std::move(fields));
  }
  return options;
}

}  // namespace footfall
