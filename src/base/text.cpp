#include "base/text.h"

#include <fmt/ranges.h>
#include <simdutf.h>

#include <algorithm>
#include <charconv>
#include <numeric>
#include <vector>

namespace footfall {
namespace {

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

std::string hex_escape(char byte) { return fmt::format("\\x{:02X}", static_cast<unsigned char>(byte)); }

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::ranges::iota(row, size_t{0});
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replaced = diagonal + (lower(letter) == lower(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  std::ranges::transform(lowered, lowered.begin(), lower);
  return lowered;
}

bool same_name(std::string_view a, std::string_view b) { return std::ranges::equal(a, b, {}, lower, lower); }

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    pieces.push_back(text.substr(0, end));
  }
  return pieces;
}

std::optional<int64_t> canonical_integer(std::string_view text) {
  if (text.starts_with("-0") || (text.size() > 1 && text[0] == '0')) return std::nullopt;
  int64_t value = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || stop != text.end()) return std::nullopt;
  return value;
}

bool is_utf8(std::string_view bytes) { return simdutf::validate_utf8(bytes.data(), bytes.size()); }

std::string escape_invalid_utf8(std::string_view bytes) {
  std::string escaped;
  while (true) {
    const simdutf::result valid = simdutf::validate_utf8_with_errors(bytes.data(), bytes.size());
    if (valid.error == simdutf::SUCCESS) return escaped.append(bytes);
    escaped.append(bytes.substr(0, valid.count)).append(hex_escape(bytes[valid.count]));
    bytes.remove_prefix(valid.count + 1);
  }
}

std::string excerpt(std::string_view bytes, size_t longest) {
  const bool cut = bytes.size() > longest;
  if (cut) bytes = bytes.substr(0, simdutf::trim_partial_utf8(bytes.substr(0, longest)));
  const std::string text = escape_invalid_utf8(bytes);
  std::string shown;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    if (byte == 0xc2 && static_cast<unsigned char>(text[i + 1]) < 0xa0) {
      shown += hex_escape(text[i]) + hex_escape(text[i + 1]);
      ++i;
    } else {
      shown += byte < ' ' || byte == 0x7f ? hex_escape(text[i]) : std::string(1, text[i]);
    }
  }
  return cut ? shown + "..." : shown;
}

std::string with_commas(uint64_t number) { return fmt::format("{}", fmt::group_digits(number)); }

std::string count_of(uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(number), noun, number == 1 ? "" : "s");
}

std::optional<std::string> nearest_name(std::string_view wanted, std::span<const std::string> known) {
  const auto distance = [&](const std::string& name) { return edit_distance(wanted, name); };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  if (nearest == known.end() || distance(*nearest) > std::max<size_t>(2, wanted.size() / 3)) return std::nullopt;
  return *nearest;
}

std::string suggest(std::string_view wanted, std::span<const std::string> known) {
  if (known.empty()) return "There are none.";
  if (const auto nearest = nearest_name(wanted, known)) return fmt::format("Did you mean '{}'?", *nearest);
  constexpr size_t kMostListed = 30;
  return fmt::format("Choose from: {}{}", fmt::join(known.first(std::min(known.size(), kMostListed)), ", "),
                     known.size() > kMostListed ? ", ..." : ".");
}

}  // namespace footfall
