#include "formats/json/log_keys.h"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "base/text.h"
#include "formats/log/common_line.h"
#include "formats/log/log_time.h"

namespace footfall::json {
namespace {

// nginx's name, and then the others. They are compared without case, underscores, hyphens and @.
constexpr auto kSpellings = std::to_array<std::string_view>({
    "time_iso8601 time timestamp ts datetime date",
    "time_local",
    "msec",
    "remote_addr remote_ip remote_address client_ip client_addr client ip src_ip remote",
    "remote_user user",
    "request request_line",
    "request_method method http_method verb",
    "request_uri request_url url",
    "uri path request_path",
    "args query query_string request_query",
    "server_protocol protocol request_protocol request_proto proto",
    "status status_code response_status response_code http_status response code",
    "body_bytes_sent bytes size body_bytes response_size",
    "bytes_sent",
    "http_referer http_referrer referer referrer",
    "http_user_agent user_agent agent ua",
    "host vhost http_host",
    "http_x_forwarded_for x_forwarded_for forwarded_for xff",
    "request_time",
});

std::string bare(std::string_view name) {
  std::string letters = lower_case(name);
  std::erase_if(letters, [](char c) { return c == '_' || c == '-' || c == '@'; });
  return letters;
}

std::string_view unquoted(std::string_view value) {
  return value.size() >= 2 && value.starts_with('"') ? value.substr(1, value.size() - 2) : value;
}

std::string variable_for(std::string_view key, std::string_view value) {
  static const auto variables = [] {
    std::unordered_map<std::string, std::string_view> by_spelling;
    for (const std::string_view line : kSpellings) {
      const std::vector<std::string_view> names = split(line, ' ');
      for (const std::string_view name : names) by_spelling[bare(name)] = names[0];
    }
    return by_spelling;
  }();
  const auto known = variables.find(bare(key));
  if (known == variables.end()) return std::string(key);
  // The value shows what a loose name stands for.
  const std::string_view name = known->second;
  const bool is_time = name.starts_with("time_") || name == "msec";
  if (value.starts_with('{') || value.starts_with('[') || (is_time && !parse_log_time(unquoted(value)))) return "";
  return std::string(name == "request" && unquoted(value).starts_with('/') ? "request_uri" : name);
}

}  // namespace

std::vector<LogKey> log_keys(const std::vector<Glimpse>& records) {
  std::vector<LogKey> keys;
  FormatString format;
  for (const Glimpse& record : records) {
    for (const auto& [key, value] : record) {
      if (std::ranges::contains(keys, key, &LogKey::key)) continue;
      keys.push_back({.key = std::string(key)});
      format.variables.push_back({.name = variable_for(key, value), .after = " "});
    }
  }
  // Without its arguments beside it, what is called the path may have them.
  const auto named = [&](std::string_view name) {
    return std::ranges::find(format.variables, name, &FormatString::Variable::name);
  };
  const auto end = format.variables.end();
  if (named("uri") != end && named("args") == end && named("request_uri") == end) named("uri")->name = "request_uri";
  if (named("time_iso8601") == end && named("time_local") == end && named("msec") == end) return {};

  const Layout layout(format);
  for (size_t i = 0; i < keys.size(); ++i) keys[i].slot = layout.slots()[i];
  return keys;
}

bool is_access_log(const std::vector<Glimpse>& records) {
  return std::ranges::any_of(records, [](const Glimpse& record) {
    const std::vector<LogKey> keys = log_keys({record});
    const auto field_of = [](const LogKey& key) { return key.slot.field; };
    const auto has = [&](HitField field) { return std::ranges::contains(keys, field, field_of); };
    using enum HitField;
    if (!has(kStatus) || !has(kClient) || !(has(kRequest) || has(kTarget) || has(kPath))) return false;
    const std::string& key = std::ranges::find(keys, kStatus, field_of)->key;
    return is_status(unquoted(std::ranges::find(record, key, &Glimpse::value_type::first)->second));
  });
}

}  // namespace footfall::json
