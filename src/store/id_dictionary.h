// Gives each id a 32-bit code that never changes. An integer below 2^31 is its own code, so it costs no look-up and
// no space; every other id gets the next code from 2^31 up.
#pragma once

#include <cstdint>
#include <memory>
#include <shared_mutex>
#include <span>
#include <string>
#include <vector>

#include "rows/batch.h"
#include "rows/interner.h"
#include "store/transaction.h"

namespace footfall {

using IdCode = uint32_t;
constexpr IdCode kFirstTextCode = IdCode{1} << 31;
// The code of a null id.
constexpr IdCode kNobody = ~IdCode{0};

class IdDictionary {
 public:
  // Empty, and only in memory.
  IdDictionary() = default;
  // A store's, to read.
  explicit IdDictionary(std::shared_ptr<const Snapshot> snapshot);
  // A store's, to add to. Call save() before the commit.
  explicit IdDictionary(Transaction& transaction);

  // The code of each id of a text column, adding those that are new. Many threads may encode at once.
  void encode(const arrow::StringArray& ids, std::span<IdCode> codes);
  // Not while another thread encodes.
  void append_text(IdCode code, std::string& out) const;

  // Writes the new ids to the store and names their file in the manifest.
  void save();

 private:
  struct Range {
    IdCode first = 0;
    InternedTexts texts;
  };
  struct Unknown {
    uint64_t hash = 0;
    uint32_t row = 0;
  };

  void open(const IdFile& file);
  IdCode first_unsaved() const;
  static void look_up(const Range& range, const arrow::StringArray& ids, std::vector<Unknown>& unknown,
                      std::span<IdCode> codes);

  std::shared_ptr<const Snapshot> snapshot_;
  Transaction* transaction_ = nullptr;
  std::shared_mutex mutex_;
  std::vector<Range> saved_;
  Interner unsaved_;
  uint64_t saves_ = 0;
};

}  // namespace footfall
