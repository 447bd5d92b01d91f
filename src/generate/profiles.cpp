#include "generate/profiles.h"

#include <arrow/array/array_binary.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include "base/hash.h"
#include "base/text.h"
#include "rows/builders.h"

namespace footfall {
namespace {

constexpr int kYoungest = 20;
constexpr int kAges = 40;

int32_t residue(std::string_view id) {
  const std::optional<int64_t> number = canonical_integer(id);
  return number ? static_cast<int32_t>(((*number % kAges) + kAges) % kAges)
                : static_cast<int32_t>(hash_text(id) % kAges);
}

}  // namespace

Batch make_profiles(const Column& ids, const std::string& id_name) {
  const arrow::StringArray texts(ids->data());
  NumberBuilder<int32_t> ages(arrow::int32(), ids->length());
  NumberBuilder<int32_t> is_male(arrow::int32(), ids->length());
  for (int64_t row = 0; row < texts.length(); ++row) {
    if (texts.IsNull(row)) {
      ages.add_null();
      is_male.add_null();
      continue;
    }
    const int32_t number = residue(texts.GetView(row));
    ages.add(kYoungest + number);
    is_male.add(number % 2);
  }
  const Schema schema = arrow::schema({arrow::field(id_name, arrow::utf8()), arrow::field("age", arrow::int32()),
                                       arrow::field("is_male", arrow::int32())});
  return arrow::RecordBatch::Make(schema, ids->length(), {ids, ages.finish(), is_male.finish()});
}

}  // namespace footfall
