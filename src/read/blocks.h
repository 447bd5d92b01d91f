// Cuts an input into blocks of whole records. For one thread at a time; the blocks may go to any.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/format.h"
#include "read/input.h"
#include "rows/builders.h"

namespace footfall {

constexpr size_t kLongestRecord = size_t{64} << 20;

struct Block {
  // Holds `bytes`, and kBlockPadding more.
  Bytes memory;
  std::string_view bytes;
  // The input's last line, which has no newline.
  bool unfinished = false;
  // At most an unfinished line follows.
  bool last = false;
};

// For an input that ends inside a record. Throws unless the format allows it.
void check_may_be_unfinished(const Framing& format, const std::string& name);

class BlockReader {
 public:
  BlockReader(Input& input, const Framing& format) : input_(input), format_(format) {}

  // Nothing at the end of the input.
  std::optional<Block> next();

 private:
  Input& input_;
  const Framing& format_;
  // What followed the last whole record of the block before.
  std::string carried_;
};

}  // namespace footfall
