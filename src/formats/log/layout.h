// The layout of a log's lines as --log-format gives it: what each variable means, and where it lies in a line.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/log/format_string.h"
#include "formats/log/hit.h"

namespace footfall {

// What a variable's value may look like. Any but a time may be "-".
enum class Shape : uint8_t { kText, kWord, kIdentity, kUser, kTime, kStatus, kInteger, kDecimal };

struct Slot {
  std::string name;
  std::string after;
  Shape shape = Shape::kText;
  // With neither a field nor the shape of a time, it is a column of its own.
  std::optional<HitField> field;
};

class Layout {
 public:
  // Throws a UsageError if the format has no time, or has variables that cannot be told apart.
  explicit Layout(const FormatString& format);

  std::span<const Slot> slots() const { return slots_; }
  bool has(HitField field) const;

  // Gives `values` the text of each slot, and then what follows the last. Returns why it cannot, or else nothing.
  std::string split(std::string_view line, std::span<std::string_view> values, Micros& time) const;

 private:
  bool ends_in_another(std::string_view line, std::string_view time) const;

  std::string start_;
  std::vector<Slot> slots_;
  size_t time_slot_ = 0;
};

}  // namespace footfall
