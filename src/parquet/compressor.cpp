#include "parquet/compressor.h"

#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h>

#include <memory>
#include <new>
#include <string>

#include "base/error.h"

namespace footfall {
namespace {

constexpr size_t kSampleBytes = 2048;
// As compact as level 1 on comments, since literals are still Huffman-coded, and quicker.
constexpr int kSearchLevel = -1;
// At this level zstd steps over nearly all of the input, which leaves only its Huffman coding.
constexpr int kNoSearchLevel = -4096;

size_t checked(size_t result) {
  if (ZSTD_isError(result) != 0) throw Error("Cannot compress a Parquet page: {}.", ZSTD_getErrorName(result));
  return result;
}

std::string zstd(std::string_view bytes, int level) {
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  checked(ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, level));
  checked(ZSTD_CCtx_setParameter(context.get(), ZSTD_c_literalCompressionMode, ZSTD_ps_enable));
  std::string compressed;
  size_t size = 0;
  compressed.resize_and_overwrite(ZSTD_compressBound(bytes.size()), [&](char* out, size_t room) {
    size = ZSTD_compress2(context.get(), out, room, bytes.data(), bytes.size());
    return room;
  });
  compressed.resize(checked(size));
  return compressed;
}

bool search_pays(std::string_view sample) {
  return zstd(sample, kSearchLevel).size() * 100 < zstd(sample, kNoSearchLevel).size() * 90;
}

}  // namespace

PageBody PageCompressor::compress(std::string_view page) {
  // A page ends with its values; levels and lengths come first.
  if (!has_repeats_ && page.size() > kSampleBytes) has_repeats_ = search_pays(page.substr(page.size() - kSampleBytes));
  return {.compressed = zstd(page, has_repeats_.value_or(true) ? kSearchLevel : kNoSearchLevel),
          .plain_size = page.size()};
}

}  // namespace footfall
