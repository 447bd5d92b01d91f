// Files as a source, or as what a load stores.
#pragma once

#include <memory>
#include <vector>

#include "recipe/cleaner.h"
#include "source/source.h"
#include "sql/row_filter.h"

namespace footfall {

class FileSource : public Source {
 public:
  // The cleaner, which may be null, comes before the conditions. Their subqueries see the snapshot.
  FileSource(FileSet files, std::unique_ptr<Cleaner> cleaner, const View& view,
             const std::shared_ptr<const Snapshot>& snapshot, Database& database, Job& job);

  // Says how many lines were rejected, since nothing keeps them.
  Rows rows(const Names& columns) override;
  // Empty if there is none.
  const std::string& key() const { return key_; }
  // Gives every row that has a key, and leaves it to the caller to keep the last of each.
  ReadCounts read(const Names& columns, const Sink& sink, Ledger* ledger);

 private:
  // They were made for the types of `parsed`.
  void check_conditions_hold(const arrow::Schema& grown, const arrow::Schema& parsed) const;

  FileSet files_;
  std::string key_;
  std::unique_ptr<Cleaner> cleaner_;
  std::vector<std::unique_ptr<RowFilter>> filters_;
};

}  // namespace footfall
