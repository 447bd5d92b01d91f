#include "base/checksum.h"

#include "base/hash.h"

namespace footfall {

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

void Checksum::add(std::string_view bytes) { XXH3_64bits_update(&state_->xxh3, bytes.data(), bytes.size()); }
uint64_t Checksum::value() const { return XXH3_64bits_digest(&state_->xxh3); }
uint64_t Checksum::of(std::string_view bytes) { return hash_text(bytes); }

}  // namespace footfall
