// Decodes bzip2 on all threads. Nothing says where a file's blocks are, so every place that looks like the start of
// one is decoded ahead, as a guess. A guess is used only if the block before it turns out to end just there.
#pragma once

#include <memory>

#include "read/decoders.h"

namespace footfall {

std::unique_ptr<Decoder> bzip2_decoder();

}  // namespace footfall
