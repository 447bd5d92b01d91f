// The start of the SHA-256 (FIPS 180-4) of many messages of one block each. With x86's SHA instructions it hashes two
// at a time, which for messages this short is nearly three times as fast as OpenSSL; elsewhere it is OpenSSL.
#pragma once

#include <array>
#include <cstddef>
#include <span>

namespace footfall {

// A message with its padding.
using Sha256Block = std::array<unsigned char, 64>;
constexpr size_t kDigestDigits = 16;

// Writes the first kDigestDigits hex digits of each block's digest.
void hash_blocks(std::span<const Sha256Block> blocks, char* digits);
// Likewise for one message of several blocks.
void hash_message(std::span<const Sha256Block> blocks, char* digits);

}  // namespace footfall
