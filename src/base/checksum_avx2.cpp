// xxHash picks its vectors when it is compiled, so this file is compiled for AVX2. It must include nothing else: the
// linker could give the whole program an inline function from here.
#ifdef __x86_64__
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace footfall {

// NOLINTNEXTLINE(misc-use-internal-linkage): checksum.cpp declares it.
void add_to_checksum_with_avx2(void* state, const char* bytes, size_t size) {
  XXH3_64bits_update(static_cast<XXH3_state_t*>(state), bytes, size);
}

}  // namespace footfall
#endif
