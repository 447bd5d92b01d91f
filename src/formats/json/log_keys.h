// What the keys of a JSON access log mean. They are nginx's variables, or the names that people usually give those.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/json/arrangement.h"
#include "formats/log/layout.h"

namespace footfall::json {

struct LogKey {
  std::string key;
  // Its name is nginx's.
  Slot slot;
};

// For each key of the records. Empty if none of them is a time.
std::vector<LogKey> log_keys(const std::vector<Glimpse>& records);
// Whether a record has a client, a request, a time and a status.
bool is_access_log(const std::vector<Glimpse>& records);

}  // namespace footfall::json
