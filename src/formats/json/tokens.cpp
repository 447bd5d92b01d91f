#include "formats/json/tokens.h"

#include <simdjson.h>

#include <bit>
#include <new>

#include "formats/format.h"

namespace footfall::json {
namespace {

static_assert(kBlockPadding >= simdjson::SIMDJSON_PADDING);

const uint8_t* as_bytes(const char* text) { return reinterpret_cast<const uint8_t*>(text); }

void check_memory(simdjson::error_code error) {
  if (error != simdjson::SUCCESS) throw std::bad_alloc();
}

}  // namespace

struct Tokens::Parser {
  std::unique_ptr<simdjson::internal::dom_parser_implementation> simd;
};

thread_local std::unique_ptr<Tokens::Parser> Tokens::spare_;

Tokens::Tokens() : parser_(std::move(spare_)) {
  if (parser_) return;
  parser_ = std::make_unique<Parser>();
  check_memory(simdjson::get_active_implementation()->create_dom_parser_implementation(0, 1, parser_->simd));
}

Tokens::~Tokens() { spare_ = std::move(parser_); }

Fault Tokens::find(std::string_view text) {
  auto& simd = *parser_->simd;
  if (text.size() >= simd.capacity()) check_memory(simd.set_capacity(std::bit_ceil(text.size() + 1)));
  switch (simd.stage1(as_bytes(text.begin()), text.size(), simdjson::stage1_mode::regular)) {
    case simdjson::SUCCESS:
      starts_ = {simd.structural_indexes.get(), simd.n_structural_indexes + 1};
      return {};
    case simdjson::UTF8_ERROR:
      return kNotUtf8;
    case simdjson::UNCLOSED_STRING:
      return "a string has no closing quote";
    case simdjson::UNESCAPED_CHARS:
      return "a string holds a raw line break, tab or other control character";
    default:
      return "there is no JSON";
  }
}

std::optional<std::string_view> Tokens::unescape(const char* quote, char* out) const {
  auto* start = reinterpret_cast<uint8_t*>(out);
  const uint8_t* end = parser_->simd->parse_string(as_bytes(quote + 1), start, /*allow_replacement=*/true);
  if (end == nullptr) return std::nullopt;
  return std::string_view(out, end - start);
}

std::string_view compact(std::string_view json, char* out) {
  size_t size = 0;
  return simdjson::minify(json.data(), json.size(), out, size) == simdjson::SUCCESS ? std::string_view(out, size)
                                                                                    : json;
}

}  // namespace footfall::json
