#include "read/blocks.h"

#include <cstring>

namespace footfall {
namespace {

constexpr size_t kBlockBytes = size_t{512} << 10;

}  // namespace

void check_may_be_unfinished(const Framing& format, const std::string& name) {
  if (!format.allows_unfinished_record())
    throw Error("{} ends early, in the middle of a record. Get the whole file.", name);
}

std::optional<Block> BlockReader::next() {
  Block block{.memory = Bytes(carried_.size() + kBlockBytes + kBlockPadding)};
  size_t size = carried_.copy(block.memory.data(), carried_.size());
  while (true) {
    const size_t room = block.memory.size() - kBlockPadding - size;
    const size_t added = input_.read({block.memory.data() + size, room});
    size += added;
    if (size == 0) return std::nullopt;
    const std::string_view bytes(block.memory.data(), size);
    std::memset(block.memory.data() + size, 0, kBlockPadding);

    const size_t whole = format_.whole_records(bytes);
    if (whole > 0 || added < room) {
      block.unfinished = whole == 0;
      block.last = added < room;
      if (block.unfinished) check_may_be_unfinished(format_, input_.name());
      block.bytes = block.unfinished ? bytes : bytes.substr(0, whole);
      carried_ = bytes.substr(block.bytes.size());
      return block;
    }
    if (size > kLongestRecord) {
      throw Error("{} has a line or record of more than {} MB, which is the limit. Is it the right file?",
                  input_.name(), kLongestRecord >> 20);
    }
    block.memory.resize(std::min(2 * size, kLongestRecord + 1) + kBlockPadding);
  }
}

}  // namespace footfall
