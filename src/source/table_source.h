// A stored table as a source. Its events come from the stored trails.
#pragma once

#include <memory>

#include "source/source.h"
#include "sql/database.h"
#include "table/scan.h"

namespace footfall {

class TableSource : public Source {
 public:
  // `table` is the snapshot's.
  TableSource(std::shared_ptr<const Snapshot> snapshot, const Table& table, const View& view, Database& database,
              Job& job);

  Rows rows(const Names& columns) override;
  Events events(const Names& columns) override;

 private:
  std::shared_ptr<const Snapshot> snapshot_;
  const Table& table_;
  Selection selection_;
};

}  // namespace footfall
