// What the names in a query stand for, as far as ids and times go.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sql/syntax.h"
#include "store/manifest.h"

namespace footfall::sql {

enum class Meaning : uint8_t {
  kOther,
  kText,
  // A table's own id or time column, passed through.
  kIdColumn,
  kTimeColumn,
  // Ids that were worked out, as by min() or coalesce().
  kIds,
};

inline bool is_id(Meaning meaning) { return meaning == Meaning::kIdColumn || meaning == Meaning::kIds; }
inline bool is_text(Meaning meaning) { return meaning == Meaning::kText || is_id(meaning); }
// Of a value that may come from either side, as in a union.
Meaning either(Meaning left, Meaning right);

struct Field {
  std::string name;
  Meaning meaning = Meaning::kOther;
  // Stands for columns whose number and names are not known.
  bool is_wildcard = false;

  // The rest is for the fields of a FROM clause: the alias, and the part of the tree that they come from.
  std::string relation;
  Json* source = nullptr;
  // Merged with another by USING, so only its full name finds it.
  bool is_merged = false;
  // Set if USING turned it into text: a query whose column has the type that it had.
  std::string type_witness;
};
using Fields = std::vector<Field>;

Fields fields_of(const Table& table);
// The first that has the name and is not merged, or null.
Field* find_field(std::span<Field> fields, std::string_view name);
// Gives the first fields new names, as `AS t(a, b)` does.
void rename_fields(Fields& fields, const Json& names);

struct Scope {
  const Scope* outer = nullptr;
  // In the order in which they are searched.
  Fields fields;
  // What WITH has defined, by name.
  std::vector<std::pair<std::string, Fields>> queries;

  // These look in the outer scopes too, and give null for what they do not know.
  const Field* resolve(const Json& column_reference) const;
  const Fields* find_query(std::string_view name) const;

  // What a `*` with its EXCLUDE and RENAME stands for.
  Fields expand(const Json& star) const;
};

}  // namespace footfall::sql
