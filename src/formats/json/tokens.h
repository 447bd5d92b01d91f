// Finds the tokens of JSON text, with simdjson's first stage, which also checks the UTF-8 and that every string ends
// on its line. simdjson's second stage is not used: it rounds long numbers, and cannot go on after a bad record.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

namespace footfall::json {

// Why a record cannot be read. Empty if it can.
using Fault = std::string_view;

constexpr Fault kNotUtf8 = "the text is not UTF-8; name the file's encoding with --encoding, such as cp1252";

inline bool is_space(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

// For one thread.
class Tokens {
 public:
  Tokens();
  Tokens(const Tokens&) = delete;
  Tokens& operator=(const Tokens&) = delete;
  ~Tokens();

  // The text is padded like a block.
  Fault find(std::string_view text);
  // Where each bracket, colon, comma and scalar starts, and after those the size of the text.
  std::span<const uint32_t> starts() const { return starts_; }

  // Decodes the string that opens at `quote` into `out`, which has room for it and a block's padding. Half a surrogate
  // pair becomes U+FFFD. Nothing if an escape is not JSON's.
  std::optional<std::string_view> unescape(const char* quote, char* out) const;

 private:
  struct Parser;
  // Borrowed from the thread, which keeps it for its next block.
  std::unique_ptr<Parser> parser_;
  static thread_local std::unique_ptr<Parser> spare_;
  std::span<const uint32_t> starts_;
};

// Writes valid JSON without its spaces into `out`, which has room for it and a block's padding.
std::string_view compact(std::string_view json, char* out);

}  // namespace footfall::json
