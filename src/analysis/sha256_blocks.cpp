#include "analysis/sha256_blocks.h"

// The EVP interface allocates for each digest, which would cost more than the digest.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <algorithm>
#include <cstdint>

namespace footfall {
namespace {

constexpr std::array<char, 16> kHex{'0', '1', '2', '3', '4', '5', '6', '7', '8', '9', 'a', 'b', 'c', 'd', 'e', 'f'};

#ifdef __x86_64__
// The standard's constants: the first 32 bits of the fractions of the first primes' square or cube roots.
template <size_t kCount>
consteval std::array<uint32_t, kCount> root_fractions(int degree) {
  std::array<uint32_t, kCount> fractions{};
  size_t found = 0;
  for (uint32_t number = 2; found < kCount; ++number) {
    uint32_t divisor = 2;
    while (number % divisor != 0) ++divisor;
    if (divisor < number) continue;
    __uint128_t root = 0;
    for (int bit = 35; bit >= 0; --bit) {
      const __uint128_t larger = root | (__uint128_t{1} << bit);
      if (larger * larger * (degree == 3 ? larger : 1) <= __uint128_t{number} << (32 * degree)) root = larger;
    }
    fractions[found++] = static_cast<uint32_t>(root);
  }
  return fractions;
}

constexpr auto kInitial = root_fractions<8>(2);
constexpr auto kRound = root_fractions<64>(3);

#define FOOTFALL_SHA_INLINE [[gnu::target("sha,ssse3"), gnu::always_inline]] inline

FOOTFALL_SHA_INLINE __m128i load(const void* bytes) { return _mm_loadu_si128(static_cast<const __m128i*>(bytes)); }

// One message's state. The instructions want the variables a, b, e, f in one vector and c, d, g, h in another.
class Hashing {
 public:
  FOOTFALL_SHA_INLINE explicit Hashing(const Sha256Block& block) : abef_(initial(0)), cdgh_(initial(2)) {
    const __m128i big_endian = _mm_set_epi64x(0x0c0d0e0f08090a0b, 0x0405060700010203);
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; ++i) words_[i] = _mm_shuffle_epi8(load(&block[16 * i]), big_endian);
  }

  FOOTFALL_SHA_INLINE void four_rounds(size_t step) {
    __m128i& words = words_[step % 4];
    if (step >= 4) {
      const __m128i newest = words_[(step + 3) % 4];
      const __m128i seven_back = _mm_alignr_epi8(newest, words_[(step + 2) % 4], 4);
      words =
          _mm_sha256msg2_epu32(_mm_add_epi32(_mm_sha256msg1_epu32(words, words_[(step + 1) % 4]), seven_back), newest);
    }
    const __m128i summed = _mm_add_epi32(words, load(&kRound[4 * step]));
    cdgh_ = _mm_sha256rnds2_epu32(cdgh_, abef_, summed);
    abef_ = _mm_sha256rnds2_epu32(abef_, cdgh_, _mm_unpackhi_epi64(summed, summed));
  }

  FOOTFALL_SHA_INLINE void write(char* digits) const {
    const __m128i a_then_b = _mm_set_epi64x(0, 0x08090a0b0c0d0e0f);
    const __m128i bytes = _mm_shuffle_epi8(_mm_add_epi32(abef_, initial(0)), a_then_b);
    const __m128i nibbles = _mm_and_si128(_mm_unpacklo_epi8(_mm_srli_epi16(bytes, 4), bytes), _mm_set1_epi8(0xf));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(digits), _mm_shuffle_epi8(load(kHex.data()), nibbles));
  }

 private:
  FOOTFALL_SHA_INLINE static __m128i initial(size_t first) {
    return _mm_set_epi32(kInitial[first], kInitial[first + 1], kInitial[first + 4], kInitial[first + 5]);
  }

  __m128i abef_;
  __m128i cdgh_;
  __m128i words_[4];
};

// Each round waits for the one before it, so another message's rounds fill the gaps.
[[gnu::target("sha,ssse3")]] void hash_in_pairs(std::span<const Sha256Block> blocks, char* digits) {
  for (size_t i = 0; i < blocks.size(); i += 2) {
    const size_t other = std::min(i + 1, blocks.size() - 1);
    Hashing first(blocks[i]);
    Hashing second(blocks[other]);
#pragma GCC unroll 16
    for (size_t step = 0; step < 16; ++step) {
      first.four_rounds(step);
      second.four_rounds(step);
    }
    first.write(digits + (i * kDigestDigits));
    second.write(digits + (other * kDigestDigits));
  }
}
#endif

}  // namespace

void hash_message(std::span<const Sha256Block> blocks, char* digits) {
  SHA256_CTX context;
  SHA256_Init(&context);
  for (const Sha256Block& block : blocks) SHA256_Transform(&context, block.data());
  for (size_t i = 0; i < kDigestDigits; ++i) digits[i] = kHex[(context.h[i / 8] >> (28 - (4 * (i % 8)))) & 0xf];
}

void hash_blocks(std::span<const Sha256Block> blocks, char* digits) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("sha")) {
    hash_in_pairs(blocks, digits);
    return;
  }
#endif
  for (size_t i = 0; i < blocks.size(); ++i) hash_message(blocks.subspan(i, 1), digits + (i * kDigestDigits));
}

}  // namespace footfall
