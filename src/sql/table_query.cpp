#include "sql/table_query.h"

#include <arrow/type.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "sql/quote.h"

namespace footfall::sql {
namespace {

// type_name() is for people, and does not quote a struct's members.
std::string type_sql(const arrow::DataType& type) {
  Names members;
  switch (type.id()) {
    case arrow::Type::NA:
      return "VARCHAR";
    case arrow::Type::LIST:
      return type_sql(*type.field(0)->type()) + "[]";
    case arrow::Type::MAP:
      for (const auto& field : type.field(0)->type()->fields()) members.push_back(type_sql(*field->type()));
      return fmt::format("MAP({})", fmt::join(members, ", "));
    case arrow::Type::STRUCT:
      for (const auto& field : type.fields()) {
        members.push_back(quote_name(field->name()) + " " + type_sql(*field->type()));
      }
      return fmt::format("STRUCT({})", fmt::join(members, ", "));
    default:
      return type_name(type);
  }
}

std::string escape_glob(const std::string& path) {
  std::string escaped;
  for (const char c : path) escaped += c == '*' || c == '?' || c == '[' ? std::string{'[', c, ']'} : std::string{c};
  return escaped;
}

// A file's columns go by position, so that none can hide DuckDB's file_index or file_row_number.
std::string position_name(int column) { return fmt::format("c{}", column); }

std::string select_list(const arrow::Schema& wanted, const arrow::Schema& stored) {
  Names items;
  for (const auto& field : wanted.fields()) {
    const std::optional<int> column = find_column(stored, field->name());
    std::string item = column ? position_name(*column) : "NULL";
    if (!column || !stored.field(*column)->type()->Equals(*field->type())) item += "::" + type_sql(*field->type());
    items.push_back(item + " AS " + quote_name(field->name()));
  }
  return fmt::to_string(fmt::join(items, ", "));
}

std::string read_files(const Snapshot& snapshot, std::span<const Part> parts) {
  Names paths;
  for (const Part& part : parts) paths.push_back(quote_text(escape_glob(snapshot.path(part.data).string())));
  Names columns;
  for (int i = 0; i < parts[0].schema->num_fields(); ++i) columns.push_back(position_name(i));
  return fmt::format("read_parquet([{}], hive_partitioning = false) AS parts({})", fmt::join(paths, ", "),
                     fmt::join(columns, ", "));
}

// The first parts, as many as one scan can read.
std::span<const Part> first_alike(std::span<const Part> parts) {
  const auto differs = [&](const Part& part) { return !part.schema->Equals(*parts[0].schema); };
  return {parts.begin(), std::ranges::find_if(parts, differs)};
}

}  // namespace

void check_parts(const Snapshot& snapshot, const Table& table) {
  for (const Part& part : table.parts) {
    const std::filesystem::path path = snapshot.path(part.data);
    std::error_code error;
    if (std::filesystem::file_size(path, error) == part.data.bytes) continue;
    const std::string_view state = error == std::errc::no_such_file_or_directory ? "is missing"
                                   : error                                       ? "cannot be read"
                                                                                 : "is damaged";
    throw Error("{}, a part of '{}', {}. Run 'footfall check'.", path.string(), table.name, state);
  }
}

TableQuery table_query(const Snapshot& snapshot, const Table& table, Masks& masks, Numbering numbering) {
  check_parts(snapshot, table);
  TableQuery query;
  const auto select = [&](const arrow::Schema& stored, std::string_view part, std::string_view row) {
    query.sql += "SELECT " + select_list(*table.schema, stored);
    if (numbering == Numbering::kNone) return;
    query.sql += fmt::format(", ({})::BIGINT AS {}, {}::BIGINT AS {}", part, kPartNumber, row, kRowNumber);
  };
  if (table.parts.empty()) {
    select(arrow::Schema({}), "0", "0");
    query.sql += " WHERE false";
  }
  for (size_t first = 0; first < table.parts.size();) {
    const std::span<const Part> parts = first_alike(std::span(table.parts).subspan(first));
    if (first > 0) query.sql += " UNION ALL ";
    select(*parts[0].schema, fmt::format("file_index + {}", first), "file_row_number");
    query.sql += " FROM " + read_files(snapshot, parts);
    if (std::ranges::any_of(parts, [](const Part& part) { return part.mask.has_value(); })) {
      auto deleted = std::make_shared<std::vector<RowSet>>();
      for (const Part& part : parts) deleted->push_back(snapshot.deleted_rows(part));
      query.sql += " WHERE " + masks.live_condition(query.masks.emplace_back(std::move(deleted)));
    }
    first += parts.size();
  }
  return query;
}

}  // namespace footfall::sql
