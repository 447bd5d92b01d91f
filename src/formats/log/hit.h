// One request to a web server, as the fields that its log gave. Every reader of web logs fills these in, and
// HitColumns makes the columns from them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory_resource>
#include <string_view>

#include "base/time.h"
#include "rows/builders.h"

namespace footfall {

enum class HitField : uint8_t {
  kClient,
  // Three digits.
  kStatus,
  // Up to kLongestSize digits.
  kBytes,
  // "GET /a?b HTTP/1.1", which stands for the method, target and protocol.
  kRequest,
  kMethod,
  // "/a?b", which stands for the path and query.
  kTarget,
  kPath,
  kQuery,
  kProtocol,
  kReferrer,
  kAgent,
  kUser,
  kVhost,
  kForwardedFor,
  kExtra,
};

constexpr size_t kHitFields = static_cast<size_t>(HitField::kExtra) + 1;
constexpr size_t kLongestSize = 18;

constexpr uint32_t bit_of(HitField field) { return uint32_t{1} << static_cast<unsigned>(field); }

constexpr bool is_absent(std::string_view value) { return value.size() <= 1 && (value.empty() || value[0] == '-'); }

// It owns no text. Each field is valid UTF-8 and is padded: it lies in a block or in a TextArena.
class Hit {
 public:
  Micros time() const { return time_; }
  void set_time(Micros time) { time_ = time; }

  // The bit_of() each field that it has.
  uint32_t fields() const { return fields_; }
  bool has(HitField field) const { return (fields_ & bit_of(field)) != 0; }
  // Only for a field that it has.
  std::string_view operator[](HitField field) const { return texts_[static_cast<size_t>(field)]; }

  // An absent value changes nothing.
  void set(HitField field, std::string_view text) {
    if (is_absent(text)) return;
    texts_[static_cast<size_t>(field)] = text;
    fields_ |= bit_of(field);
  }
  // Without a branch, for a field that is not yet set and comes and goes at random.
  void set_if(bool has_value, HitField field, std::string_view text) {
    texts_[static_cast<size_t>(field)] = text;
    fields_ |= static_cast<uint32_t>(has_value) * bit_of(field);
  }
  void clear() { fields_ = 0; }

 private:
  Micros time_ = 0;
  uint32_t fields_ = 0;
  std::array<std::string_view, kHitFields> texts_;
};

// Holds padded copies of text that is not in the block as it stands.
class TextArena {
 public:
  std::string_view keep(std::string_view text) {
    auto* copy = static_cast<char*>(memory_.allocate(text.size() + TextBuilder::kPadding, 1));
    std::memset(copy + text.copy(copy, text.size()), 0, TextBuilder::kPadding);
    return {copy, text.size()};
  }

 private:
  std::pmr::monotonic_buffer_resource memory_;
};

}  // namespace footfall
