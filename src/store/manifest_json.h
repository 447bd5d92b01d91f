// The text of a store's two kinds of metadata file. Reading throws an Error on anything malformed.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "store/manifest.h"

namespace footfall {

std::string write_manifest(const Manifest& manifest);
Manifest read_manifest(std::string_view text);

// The file CURRENT.
struct Current {
  int format = kStoreFormat;
  // Absent until the first commit.
  std::optional<StoredFile> manifest;
};

std::string write_current(const Current& current);
// Of a newer format, reads only the number.
Current read_current(std::string_view text);

}  // namespace footfall
