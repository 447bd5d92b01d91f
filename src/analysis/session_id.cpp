#include "analysis/session_id.h"

// The EVP interface allocates for each digest, which would cost more than the digest.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

#include <bit>
#include <cstring>

#include "base/text.h"

namespace footfall {
namespace {

void write_big_endian(uint64_t number, void* out) {
  number = std::byteswap(number);
  std::memcpy(out, &number, sizeof number);
}

// Spreads the eight nibbles over eight bytes and turns them all into digits at once.
void write_hex(uint32_t word, char* out) {
  uint64_t nibbles = word;
  nibbles = (nibbles | (nibbles << 16)) & 0x0000ffff0000ffff;
  nibbles = (nibbles | (nibbles << 8)) & 0x00ff00ff00ff00ff;
  nibbles = (nibbles | (nibbles << 4)) & 0x0f0f0f0f0f0f0f0f;
  const uint64_t letters = ((nibbles + 0x0606060606060606) >> 4) & 0x0101010101010101;
  write_big_endian(nibbles + 0x3030303030303030 + (letters * ('a' - '9' - 1)), out);
}

}  // namespace

void SessionIds::set_id(std::string_view id) {
  const auto integer = canonical_integer(id);
  start_at_ = integer ? 8 : id.size();
  const size_t length = start_at_ + 8;
  message_.assign((((length + 8) / SHA256_CBLOCK) + 1) * SHA256_CBLOCK, 0);
  if (integer) {
    write_big_endian(*integer, message_.data());
  } else {
    std::memcpy(message_.data(), id.data(), id.size());
  }
  message_[length] = 0x80;
  write_big_endian(length * 8, &message_[message_.size() - 8]);
}

void SessionIds::write(Micros start, char* out) {
  static const SHA256_CTX initial = [] {
    SHA256_CTX context;
    SHA256_Init(&context);
    return context;
  }();
  write_big_endian(whole_units(start, kMillisecond), &message_[start_at_]);
  SHA256_CTX context;
  std::memcpy(context.h, initial.h, sizeof context.h);
  for (size_t at = 0; at < message_.size(); at += SHA256_CBLOCK) SHA256_Transform(&context, &message_[at]);
  write_hex(context.h[0], out);
  write_hex(context.h[1], out + 8);
}

}  // namespace footfall
