// What an analysis reads: a table or some files, narrowed by conditions. An analysis can't tell which it has.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "base/job.h"
#include "index/trails.h"
#include "rows/kept_rows.h"

namespace footfall {

// How the rows are to be seen, wherever they come from.
struct View {
  // Empty for the source's own.
  Roles roles;
  // The id of a source that has none, if it has a column of this name.
  std::string likely_id;
  // Of rows that share a value of this column, only the last counts. Only for files.
  std::string key;
  // SQL. A row counts if it meets them all.
  Names conditions;
};

// A source's rows as each id's events.
struct Events {
  std::shared_ptr<const Trails> trails;
  Selection selection;
  // What the trails' bytes lie in.
  std::vector<std::shared_ptr<const void>> owners;
  // The columns that were asked for, numbered as Trail::rows is.
  KeptRows columns;
  // Those with a null id or time too, which are in no trail.
  uint64_t rows = 0;
};

// Read it once, by either method. It must outlive what rows() returns.
class Source : public Interface {
 public:
  // For messages.
  const std::string& name() const { return name_; }
  const Schema& schema() const { return schema_; }
  const Roles& roles() const { return roles_; }

  // In load order.
  virtual Rows rows(const Names& columns) = 0;
  // Needs an id and a time.
  virtual Events events(const Names& columns);

  // These throw a UsageError that says how to name the column.
  void require_id() const;
  void require_time() const;

 protected:
  Source(std::string name, const arrow::Schema& schema, const Roles& own_roles, const View& view, Job& job);

  // The share of the job's memory for each of the trails and the columns of Events.
  uint64_t memory_share() const { return job_.memory() / 4; }

  std::string name_;
  Roles roles_;
  Schema schema_;
  Job& job_;
};

// `names` with those of `more` that it lacks.
Names with_names(Names names, const Names& more);

}  // namespace footfall
