#include "table/keys.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/util.h>
#include <arrow/record_batch.h>

#include "rows/interner.h"
#include "rows/spill.h"
#include "table/edit.h"
#include "table/scan.h"

namespace footfall {
namespace {

// Calls `visit` in order with each key whose hash falls to this pass, the hash and the key's row.
template <typename Visit>
void for_each_key(const KeyColumn& column, uint64_t first_row, uint64_t pass, uint64_t passes, const Visit& visit) {
  column().stream([&](const Batch& batch) {
    const auto keys = std::static_pointer_cast<arrow::StringArray>(cast(batch->column(0), arrow::utf8()));
    std::vector<uint64_t> hashes(keys->length());
    for (int64_t i = 0; i < keys->length(); ++i) hashes[i] = hash_text(keys->GetView(i));
    return [&, keys, own = std::move(hashes)] {
      for (int64_t i = 0; i < keys->length(); ++i, ++first_row) {
        if (static_cast<uint32_t>(own[i]) % passes == pass) visit(keys->GetView(i), own[i], first_row);
      }
    };
  });
}

}  // namespace

RowSet replaced_rows(const KeyColumn& earlier, uint64_t earlier_rows, const KeyColumn& later, uint64_t later_rows,
                     const Job& job) {
  constexpr uint64_t kBytesAKey = 160;
  const uint64_t passes = 1 + (later_rows * kBytesAKey / (job.memory() / 2));
  RowSet replaced(earlier_rows + later_rows);
  for (uint64_t pass = 0; pass < passes && later_rows > 0; ++pass) {
    Interner keys;
    std::vector<uint64_t> latest_row;
    for_each_key(later, earlier_rows, pass, passes, [&](std::string_view key, uint64_t hash, uint64_t row) {
      const uint32_t number = keys.intern(key, hash);
      number < latest_row.size() ? replaced.add(std::exchange(latest_row[number], row)) : latest_row.push_back(row);
    });
    if (earlier_rows == 0) continue;
    for_each_key(earlier, 0, pass, passes, [&](std::string_view key, uint64_t hash, uint64_t row) {
      if (keys.texts().find(key, hash) != InternedTexts::kAbsent) replaced.add(row);
    });
  }
  return replaced;
}

uint64_t replace_by_key(Transaction& transaction, Table& table, size_t first_new, const std::string& key) {
  const auto column_of = [&](std::span<const Part> parts) -> KeyColumn {
    return [&, parts] {
      return scan_parts(transaction.base(), {parts.begin(), parts.end()}, Selection(parts.size()),
                        select_fields(*table.schema, {key}), transaction.job());
    };
  };
  const auto earlier = std::span(table.parts).first(first_new);
  const auto later = std::span(table.parts).subspan(first_new);
  const RowSet replaced =
      replaced_rows(column_of(earlier), stored_rows(earlier), column_of(later), stored_rows(later), transaction.job());
  const uint64_t live = live_rows(table.parts);
  mask_rows(transaction, table.parts, replaced);
  return live - live_rows(table.parts);
}

Rows latest_by_key(Rows rows, const std::string& key, Job& job) {
  rows.stream = [stream = rows.stream, column = column_index(*rows.schema, key), &job](const Sink& sink) {
    Spill spill(job.memory() / 4);
    std::vector<Batch> batches;
    std::vector<int64_t> starts{0};
    stream([&](const Batch& batch) {
      return [&, batch] {
        arrow::ArrayDataVector columns;
        for (const auto& data : batch->column_data()) columns.push_back(spill.keep(*data));
        batches.push_back(arrow::RecordBatch::Make(batch->schema(), batch->num_rows(), std::move(columns)));
        starts.push_back(starts.back() + batch->num_rows());
      };
    });
    const auto stream_keys = [&](const Sink& keys) {
      run_in_order(batches.size(), [&](size_t i) { return keys(value(batches[i]->SelectColumns({column}))); });
    };
    const RowSet kept = ~replaced_rows({}, 0, [&] { return Rows{.stream = stream_keys}; }, starts.back(), job);
    run_in_order(batches.size(), [&](size_t i) {
      return sink(filter(batches[i], as_column(kept, starts[i], batches[i]->num_rows())));
    });
  };
  return rows;
}

}  // namespace footfall
