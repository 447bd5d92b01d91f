// The general reader of a common or combined log line. It defines what such a line means:
//
//   origin [time] [vhost] "request" status bytes ["referrer" ["agent" ["forwarded-for"]]] [extra]
#pragma once

#include <string_view>

#include "formats/log/hit.h"

namespace footfall {

// Why a line is not a hit. Empty if it is one.
using Fault = std::string_view;

// Whether a write was cut short after its time, and the next line followed it.
bool runs_into_another(std::string_view line);
constexpr Fault kRunTogether = "two lines run together";

Fault read_common_line(std::string_view line, Hit& hit, TextArena& arena);

// Sets the fields that follow the size, undecoded. False if another line begins among them.
bool read_tail(std::string_view text, Hit& hit);

// Whether the text may be a hit's status or size. "-" may.
bool is_status(std::string_view text);
bool is_size(std::string_view text);

}  // namespace footfall
