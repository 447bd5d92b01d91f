// A recipe at work on the rows of some files.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "read/read_files.h"
#include "recipe/column_maker.h"

namespace footfall {

class Cleaner {
 public:
  // Where the recipe leaves something open, this reads the fields in question from all the files. Throws an error that
  // gives the recipe's line. The SQL's subqueries see the snapshot. The database and the job must outlive this.
  Cleaner(Recipe recipe, const FileSet& files, const std::shared_ptr<const Snapshot>& snapshot, Database& database,
          Job& job);

  // The fields that it reads, and the columns that it gives.
  const Schema& fields() const { return fields_; }
  const Schema& schema() const { return schema_; }

  // Many threads may call this at once.
  Cleaned clean(const Batch& batch);
  // What the rules have done, for the user. Empty if nothing.
  std::string report() const;

 private:
  void add_passed_fields();
  ColumnMaker maker_for(const ColumnRecipe& column, const Schema& scope);
  void survey(const std::vector<const ColumnMaker*>& makers, size_t settled, Job& job) const;
  Batch with_columns(Batch batch, std::span<ColumnTally> tallies) const;
  void drop_rows(const Batch& scope, Cleaned& cleaned, std::span<uint64_t> counts) const;
  void note_inputs(const Names& names);

  Recipe recipe_;
  FileSet files_;
  Binder bind_;
  std::vector<ColumnMaker> makers_;
  std::vector<std::unique_ptr<RowExpression>> drops_;
  // A row as JSON, for the rejects.
  std::unique_ptr<RowExpression> row_text_;
  Schema fields_;
  Schema schema_;

  std::vector<ColumnTally> tallies_;
  std::vector<uint64_t> dropped_;
};

// Reading options for the files that a recipe will clean, from those that speak of its columns.
ReadOptions options_for_fields(const Recipe& recipe, ReadOptions options);

}  // namespace footfall
