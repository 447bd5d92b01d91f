#include "analysis/session_id.h"

#include <bit>
#include <cstring>

#include "base/text.h"

namespace footfall {
namespace {

void write_big_endian(uint64_t number, unsigned char* out) {
  number = std::byteswap(number);
  std::memcpy(out, &number, sizeof number);
}

}  // namespace

void SessionIds::add(std::string_view id, std::span<const Micros> starts) {
  const auto integer = canonical_integer(id);
  const size_t start_at = integer ? 8 : id.size();
  const size_t length = start_at + 8;
  message_.assign(((length + 8) / sizeof(Sha256Block)) + 1, {});
  auto* bytes = reinterpret_cast<unsigned char*>(message_.data());
  if (integer) {
    write_big_endian(*integer, bytes);
  } else {
    std::memcpy(bytes, id.data(), id.size());
  }
  bytes[length] = 0x80;
  write_big_endian(length * 8, &message_.back()[sizeof(Sha256Block) - 8]);

  if (message_.size() > 1) {
    hash_waiting();
    for (const Micros start : starts) {
      write_big_endian(whole_units(start, kMillisecond), bytes + start_at);
      hash_message(message_, column_.add_many(1, kDigestDigits));
    }
    return;
  }
  const Sha256Block padded = message_[0];
  size_t count = waiting_count_;
  for (const Micros start : starts) {
    waiting_[count] = padded;
    write_big_endian(whole_units(start, kMillisecond), &waiting_[count][start_at]);
    if (++count < waiting_.size()) continue;
    waiting_count_ = std::exchange(count, 0);
    hash_waiting();
  }
  waiting_count_ = count;
}

void SessionIds::hash_waiting() {
  const size_t count = std::exchange(waiting_count_, 0);
  hash_blocks(std::span(waiting_).first(count), column_.add_many(count, kDigestDigits));
}

Column SessionIds::finish() {
  hash_waiting();
  return column_.finish();
}

}  // namespace footfall
