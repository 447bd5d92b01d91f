#include "rows/widen.h"

#include <arrow/type.h>
#include <arrow/type_traits.h>

namespace footfall {

Type common_type(const Type& a, const Type& b) {
  if (a->Equals(*b) || b->id() == arrow::Type::NA) return a;
  if (a->id() == arrow::Type::NA) return b;
  using Family = bool (*)(arrow::Type::type);
  for (const Family is_family :
       std::initializer_list<Family>{arrow::is_signed_integer, arrow::is_unsigned_integer, arrow::is_floating}) {
    if (is_family(a->id()) && is_family(b->id())) return a->bit_width() > b->bit_width() ? a : b;
  }
  return nullptr;
}

Schema widen(const arrow::Schema& first, const arrow::Schema& later, std::string_view what) {
  arrow::FieldVector fields = first.fields();
  for (const auto& field : later.fields()) {
    const auto index = find_column(first, field->name());
    if (!index) {
      fields.push_back(field);
      continue;
    }
    const Type type = common_type(fields[*index]->type(), field->type());
    if (!type) {
      throw Error("The column '{}' is {} in {} but {} in the rows before it. Load it into a table of its own.",
                  field->name(), type_name(*field->type()), what, type_name(*fields[*index]->type()));
    }
    fields[*index] = fields[*index]->WithType(type);
  }
  return arrow::schema(std::move(fields));
}

}  // namespace footfall
