// The part of a log line before its time, which says who asked: "[vhost] client identity user".
#pragma once

#include <string_view>

#include "formats/log/hit.h"

namespace footfall {

// Sets the client, user, vhost and forwarded-for list, undecoded. False if the text has no known layout.
bool read_origin(std::string_view text, Hit& hit);

// Whether a word that could be any field is surely a vhost: "example.com:443" or "-", but not "HIT" or "TLSv1.3".
bool is_vhost(std::string_view word);

}  // namespace footfall
