// The fast reader of ordinary lines: ASCII with no escapes and the usual form of time. It looks only at the marks and
// at a few words beside them. What it accepts, it reads exactly as read_common_line() does; the rest it leaves.
#pragma once

#include <cstdint>

#include "formats/log/hit_columns.h"
#include "formats/log/words.h"

namespace footfall {

// The start of a line in a block, and the first mark from there on.
struct LinePlace {
  const char* text;
  const uint32_t* mark;
};

class PlainLines {
 public:
  // `lines` is padded, and ends in a newline.
  explicit PlainLines(std::string_view lines) : lines_(lines) {}

  // Adds hits from `place` on, up to the end or the first line that is not ordinary. Returns how many.
  int64_t read(LinePlace& place, HitColumns& columns);

 private:
  bool read_one(LinePlace& place, Hit& hit);
  bool read_time(const char* stamp, Hit& hit);
  bool remember_hour(const char* stamp);

  std::string_view lines_;
  // The last time read, without its minutes and seconds.
  std::array<Word, 3> hour_text_{};
  Micros hour_ = 0;
};

}  // namespace footfall
