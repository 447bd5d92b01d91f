#include "formats/typing/records.h"

#include "base/text.h"

namespace footfall {

Folding Folding::with_object(const std::string& name) const {
  Folding more = *this;
  more.objects.push_back(name);
  more.remarks.push_back(
      fmt::format("'{}' has too many keys for each to be a column, so it is kept as JSON text.", excerpt(name)));
  return more;
}

}  // namespace footfall
