// A statement around one expression of the user's, run over batches of rows that are not stored. The expression means
// what it would mean on a table of them.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "sql/session.h"

namespace footfall::sql {

class BatchQuery : public Interface {
 public:
  // The statement reads kBatchScan AS source. A wrong expression throws here. Its subqueries see the snapshot.
  BatchQuery(Engine& engine, std::shared_ptr<const Snapshot> snapshot, const Schema& schema, const Roles& roles,
             const std::string& expression, Session::Around statement, Job& job);
  ~BatchQuery() override;

  // Those of the schema's columns that it reads, in the schema's order.
  const Names& columns() const { return columns_; }
  // The batch needs at least those columns. Many threads may call this at once.
  void run(const Batch& batch, const std::function<void(Result&)>& read);

 private:
  // What one thread needs.
  struct Lane {
    Session session;
    Prepared statement;
  };
  class StoredSubqueries;

  std::unique_ptr<Lane> take_lane();

  Engine& engine_;
  std::shared_ptr<const Snapshot> snapshot_;
  Table subject_;
  Session::Around statement_;
  Job& job_;
  Session owner_;
  std::unique_ptr<StoredSubqueries> subqueries_;
  std::string expression_;
  Names columns_;

  std::mutex mutex_;
  std::vector<std::unique_ptr<Lane>> idle_lanes_;
};

}  // namespace footfall::sql
