#include "base/checksum.h"

#include "base/hash.h"

namespace footfall {

#ifdef __x86_64__
// In checksum_avx2.cpp. `state` is an XXH3_state_t.
void add_to_checksum_with_avx2(void* state, const char* bytes, size_t size);
#endif

struct Checksum::State {
  XXH3_state_t xxh3;
};

Checksum::Checksum() : state_(std::make_unique<State>()) { XXH3_64bits_reset(&state_->xxh3); }
Checksum::Checksum(const Checksum& other) : state_(std::make_unique<State>(*other.state_)) {}
Checksum::~Checksum() = default;

Checksum& Checksum::operator=(const Checksum& other) {
  if (this != &other) *state_ = *other.state_;
  return *this;
}

void Checksum::add(std::string_view bytes) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) {
    add_to_checksum_with_avx2(&state_->xxh3, bytes.data(), bytes.size());
    return;
  }
#endif
  XXH3_64bits_update(&state_->xxh3, bytes.data(), bytes.size());
}

uint64_t Checksum::value() const { return XXH3_64bits_digest(&state_->xxh3); }

uint64_t Checksum::of(std::string_view bytes) {
  constexpr size_t kWorthWideVectors = 4096;
  if (bytes.size() < kWorthWideVectors) return hash_text(bytes);
  Checksum checksum;
  checksum.add(bytes);
  return checksum.value();
}

}  // namespace footfall
