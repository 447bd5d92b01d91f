// IP addresses and host names as they stand in logs.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace footfall {

class Address {
 public:
  // Takes IPv4 or IPv6, with or without brackets and a port.
  static std::optional<Address> parse(std::string_view text);

  // Writes the one spelling and returns the end: dotted decimal for IPv4, even if mapped into IPv6; else RFC 5952's.
  static constexpr size_t kLongest = 39;
  char* write(char* out) const;

 private:
  std::array<uint8_t, 16> bytes_{};
};

inline bool is_address(std::string_view text) { return Address::parse(text).has_value(); }

// A quick test that is true of every address that is not in its one spelling. Reads 18 bytes, whatever the length.
inline bool may_need_respelling(const char* text) {
  // No early exit, so that this becomes a few vector instructions.
  uint8_t found = 0;
  for (int i = 0; i < 16; ++i) {
    const auto is = [&](int ahead, char c) { return static_cast<uint8_t>(text[i + ahead] == c); };
    found |= is(0, ':') | (is(0, '.') & is(1, '0') & static_cast<uint8_t>(text[i + 2] >= '0'));
  }
  return found != 0 || text[0] == '0';
}

// The first valid address of a forwarded-for list, as it is written there. Empty if there is none.
std::string_view first_address(std::string_view list);

// "example.com:443" and "[2001:db8::1]:443" without the port and brackets.
std::string_view without_port(std::string_view host);

// "example.com:8080" of "https://user@example.com:8080/a". Empty if the text, which is padded, is no such URL.
std::string_view authority_of(std::string_view url);

}  // namespace footfall
