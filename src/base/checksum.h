// XXH3-64 of a stream of bytes.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

namespace footfall {

class Checksum {
 public:
  Checksum();
  Checksum(const Checksum& other);
  Checksum& operator=(const Checksum& other);
  ~Checksum();

  void add(std::string_view bytes);
  uint64_t value() const;

  static uint64_t of(std::string_view bytes);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace footfall
