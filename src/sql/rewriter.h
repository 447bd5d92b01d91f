// The walk behind id_rule.h. It edits a tree in place, and gives what each part of the tree means.
#pragma once

#include <string>
#include <vector>

#include "sql/scope.h"

namespace footfall::sql {

class Rewriter {
 public:
  Rewriter(const Connection& connection, const Manifest& manifest)
      : connection_(connection), syntax_(connection), manifest_(manifest) {}

  Fields query(Json& node, const Scope& outer);
  Meaning expression(Json& node, const Scope& scope);

  bool changed() const { return edits_ > kept_doubles_; }

 private:
  // In rewriter_queries.cpp.
  Fields select(Json& node, Scope& scope);
  Fields select_item(Json& item, const Scope& scope);
  Fields set_operation(Json& node, Scope& scope);
  Fields source(Json& node, const Scope& scope);
  Fields join(Json& node, const Scope& scope);
  void merge(Field& left, Field& right);
  void join_as_text(Field& field);
  void spell_out_condition(Json& node, const Names& columns, Fields& left, Fields& right);
  Fields ask_duckdb(const Json& node) const;

  // In rewriter_expressions.cpp.
  void expressions_within(Json& tree, const Scope& scope);
  Meaning constant(Json& node);
  Meaning column(Json& node, const Scope& scope);
  Meaning function(Json& node, const Scope& scope);
  Meaning subquery(Json& node, const Scope& scope);
  // Gives the meaning of the first.
  Meaning compare(const std::vector<Json*>& operands, const Scope& scope);
  void make_text(Json& node);

  const Connection& connection_;
  Syntax syntax_;
  const Manifest& manifest_;
  size_t edits_ = 0;
  // Those edits that matter only if the tree is printed.
  size_t kept_doubles_ = 0;
};

}  // namespace footfall::sql
