// What a hit asked for.
#pragma once

#include <string_view>

#include "formats/log/hit.h"

namespace footfall {

// Sets the method, protocol, path and query from the request or target, whichever the hit has. A request that is not
// HTTP sets none. A target that is a whole URL also gives the vhost, if the hit has none.
void split_request(Hit& hit);

// Whether a padded path is other than an image, script, style sheet, font or piece of media.
bool is_page(std::string_view path);

}  // namespace footfall
