// The part of a log line before its time, which says who asked: "[vhost] client identity user".
#pragma once

#include <string_view>

#include "formats/log/hit.h"

namespace footfall {

// Sets the client, user, vhost and forwarded-for list, undecoded. False if the text has no known layout.
bool read_origin(std::string_view text, Hit& hit);

}  // namespace footfall
