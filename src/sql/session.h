// A borrowed connection that shows one snapshot, and the place where users' SQL becomes prepared statements. For one
// thread at a time.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "sql/engine.h"
#include "sql/id_rule.h"

namespace footfall::sql {

struct Statement : Rewritten {
  // Not an aggregate: GCC 15 destroys the members of an inner {...} twice if a later initialiser throws.
  Statement(Rewritten rewritten, Prepared statement)
      : Rewritten(std::move(rewritten)), prepared(std::move(statement)) {}

  Prepared prepared;
};

class Session {
 public:
  Session(Engine& engine, std::shared_ptr<const Snapshot> snapshot, Job& job);

  const Connection& connection() const { return seat_->connection; }

  // Takes one statement.
  Statement prepare(const std::string& sql);

  // Binds `query WHERE condition`, where `query` ends with a source that has the subject's columns. The statement's
  // `sql` is just the condition. Throws a UsageError unless that is exactly one expression.
  Statement prepare_filter(const std::string& query, const Table& subject, const std::string& condition);
  // Likewise for any statement around an expression, which it is given in parentheses.
  using Around = std::function<std::string(const std::string&)>;
  Statement prepare_expression(const Around& statement, const Table& subject, const std::string& expression);

 private:
  // Says whether the text names a table that has roles or nested fields.
  bool make_views_for(const std::string& sql);
  bool make_all_views();
  void beware_of_users_files(const std::string& sql);
  void use_optimizer(bool wanted);
  Statement explaining_missing_tables(const std::function<Statement()>& attempt);
  Prepared prepare_rewritten(const std::string& rewritten, const std::string& original) const;

  Engine* engine_;
  std::shared_ptr<const Snapshot> snapshot_;
  std::shared_ptr<Engine::Seat> seat_;
};

}  // namespace footfall::sql
