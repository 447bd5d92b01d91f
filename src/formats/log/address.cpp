#include "formats/log/address.h"

#include <arpa/inet.h>

#include <algorithm>
#include <charconv>
#include <span>

#include "base/text.h"
#include "formats/log/words.h"

namespace footfall {
namespace {

constexpr std::array<uint8_t, 12> kMappedPrefix{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};

// Unlike inet_pton(), takes parts that are padded with zeros.
bool parse_ipv4(std::string_view text, std::span<uint8_t, 4> parts) {
  const char* at = text.begin();
  for (size_t i = 0; i < parts.size(); ++i) {
    if (i > 0 && !std::string_view(at, text.end()).starts_with('.')) return false;
    if (i > 0) ++at;
    const auto [stop, error] = std::from_chars(at, text.end(), parts[i]);
    if (error != std::errc() || stop - at > 3) return false;
    at = stop;
  }
  return at == text.end();
}

bool parse_ipv6(std::string_view text, std::span<uint8_t, 16> bytes) {
  std::array<char, INET6_ADDRSTRLEN> terminated{};
  if (text.size() >= terminated.size() || text.contains('\0')) return false;
  text.copy(terminated.data(), text.size());
  return inet_pton(AF_INET6, terminated.data(), bytes.data()) == 1;
}

char* write_ipv4(std::span<const uint8_t, 4> parts, char* out) {
  for (size_t i = 0; i < parts.size(); ++i) {
    if (i > 0) *out++ = '.';
    out = std::to_chars(out, out + 3, parts[i]).ptr;
  }
  return out;
}

// inet_ntop() is several times slower, and differs between systems.
char* write_ipv6(std::span<const uint8_t, 16> bytes, char* out) {
  constexpr size_t kGroups = 8;
  const auto group = [&](size_t i) { return (bytes[2 * i] * 256) + bytes[(2 * i) + 1]; };
  size_t gap_start = kGroups;
  size_t gap_length = 1;
  for (size_t i = 0, zeros = 0; i < kGroups; ++i) {
    zeros = group(i) == 0 ? zeros + 1 : 0;
    if (zeros <= gap_length) continue;
    gap_start = i + 1 - zeros;
    gap_length = zeros;
  }
  for (size_t i = 0; i < kGroups; ++i) {
    if (i == gap_start) {
      out = std::fill_n(out, 2, ':');
      i += gap_length - 1;
      continue;
    }
    if (i > 0 && i != gap_start + gap_length) *out++ = ':';
    out = std::to_chars(out, out + 4, group(i), 16).ptr;
  }
  return out;
}

bool is_port_suffix(std::string_view text) {
  return text.starts_with(':') && std::ranges::all_of(text.substr(1), is_digit);
}

bool is_in_scheme(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '-' || c == '+'; }

}  // namespace

std::optional<Address> Address::parse(std::string_view text) {
  text = without_port(text);
  Address address;
  if (parse_ipv4(text, std::span(address.bytes_).last<4>())) {
    std::ranges::copy(kMappedPrefix, address.bytes_.begin());
    return address;
  }
  if (text.contains(':') && parse_ipv6(text, address.bytes_)) return address;
  return std::nullopt;
}

char* Address::write(char* out) const {
  const std::span bytes(bytes_);
  return std::ranges::equal(bytes.first<12>(), kMappedPrefix) ? write_ipv4(bytes.last<4>(), out)
                                                              : write_ipv6(bytes, out);
}

std::string_view first_address(std::string_view list) {
  while (!list.empty()) {
    const char* end = std::ranges::find_if(list, [](char c) { return c == ',' || c == ' '; });
    if (const std::string_view item(list.begin(), end); is_address(item)) return item;
    list = {end == list.end() ? end : end + 1, list.end()};
  }
  return {};
}

std::string_view without_port(std::string_view host) {
  if (host.starts_with('[')) {
    const size_t close = host.find(']');
    const bool is_closed =
        close != std::string_view::npos && (close + 1 == host.size() || is_port_suffix(host.substr(close + 1)));
    return is_closed ? host.substr(1, close - 1) : host;
  }
  const size_t colon = host.find(':');
  return colon != std::string_view::npos && is_port_suffix(host.substr(colon)) ? host.substr(0, colon) : host;
}

std::string_view authority_of(std::string_view url) {
  const char* scheme_end = url.starts_with("https:") ? url.begin() + 5 : std::ranges::find_if_not(url, is_in_scheme);
  if (!std::string_view(scheme_end, url.end()).starts_with("://")) return {};
  const char* start = scheme_end + 3;
  for (const char* at = start; at < url.end();) {
    const Word word = load_word(at);
    const Word stops = bytes_inside(word, '/', '/') | bytes_inside(word, '#', '#') | bytes_inside(word, '?', '@');
    at += std::countr_zero(stops) / 8;
    if (stops == 0 || at >= url.end()) continue;
    if (*at != '@') return {start, at};
    start = ++at;
  }
  return {start, url.end()};
}

}  // namespace footfall
