#include "formats/log/origin.h"

#include <algorithm>
#include <array>
#include <span>

#include "base/text.h"
#include "formats/log/address.h"

namespace footfall {
namespace {

using enum HitField;
using Items = std::span<const std::string_view>;

// Enough for a syslog header, three hosts, the identity and the start of the user.
constexpr size_t kMostItems = 12;

// Splits at spaces, except those after the commas of a list.
Items split_items(std::string_view text, std::span<std::string_view> items) {
  size_t count = 0;
  for (const char* at = text.begin(); at != text.end() && count < items.size();) {
    const char* start = at++;
    if (*start == ' ') continue;
    while (at != text.end() && (*at != ' ' || at[-1] == ',')) ++at;
    items[count++] = {start, at};
  }
  return items.first(count);
}

bool is_list(std::string_view item) { return item.contains(','); }

bool is_enclosed(std::string_view item, char open, char close) {
  return item.size() >= 2 && item.front() == open && item.back() == close;
}

bool is_host(std::string_view item) {
  return std::ranges::all_of(item, [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || std::string_view(".:-_*[]").contains(c);
  });
}

// Syslog's header ends in "nginx:" and Docker Compose's in "|".
Items without_header(Items items) {
  for (size_t i = 0; i + 3 < items.size() && items[i] != "-"; ++i) {
    if (items[i] == "|" || (items[i].ends_with(':') && !is_address(items[i]))) return items.subspan(i + 1);
  }
  return items;
}

// How many items come before the identity, which is nearly always "-".
size_t count_hosts(Items items) {
  if (items.size() <= 3) return 1;
  size_t hosts = std::find(items.begin() + 1, items.end() - 1, "-") - items.begin();
  if (hosts == items.size() - 1)
    return is_address(items[1]) || is_list(items[1]) || is_enclosed(items[1], '(', ')') ? 2 : 1;
  // Of three dashes in a row, the first is a host that was not known.
  while (hosts + 2 < items.size() && items[hosts + 1] == "-") ++hosts;
  return hosts;
}

std::string_view unquoted(std::string_view item) {
  return is_enclosed(item, '"', '"') ? item.substr(1, item.size() - 2) : item;
}

// A list in the client's place is all that the line knows of the client.
bool set_client(std::string_view item, Hit& hit) {
  item = unquoted(item);
  if (is_list(item)) hit.set(kForwardedFor, item);
  hit.set(kClient, is_list(item) ? first_address(item) : item);
  return !item.contains('"');
}

// A peer beside its forwarded-for list, in either order.
bool set_peer_and_list(std::string_view first, std::string_view second, Hit& hit) {
  if (!is_address(first)) std::swap(first, second);
  second = unquoted(second);
  if (!is_address(first) || !(second == "-" || second == "unknown" || is_list(second) || is_address(second)))
    return false;
  hit.set(kClient, first);
  hit.set(kForwardedFor, second);
  return true;
}

bool set_hosts(Items hosts, Hit& hit) {
  if (hosts.size() == 1) return set_client(hosts[0], hit);
  if (hosts.size() > 3) return false;
  if (const std::string_view last = hosts.back(); is_enclosed(last, '(', ')')) {
    hit.set(kForwardedFor, last.substr(1, last.size() - 2));
    return set_hosts(hosts.first(hosts.size() - 1), hit);
  }
  // Of two plain addresses the first is the vhost: that is how a server logs a request for its own address.
  const bool may_lack_vhost = hosts.size() == 2 && (!is_host(hosts[0]) || !is_address(hosts[1]));
  if (may_lack_vhost && set_peer_and_list(hosts[0], hosts[1], hit)) return true;
  if (may_lack_vhost && is_address(hosts[0])) {
    hit.set(kClient, hosts[0]);
    hit.set(kVhost, unquoted(hosts[1]));
    return is_host(unquoted(hosts[1]));
  }
  if (!is_host(hosts[0])) return false;
  hit.set(kVhost, hosts[0]);
  return hosts.size() == 2 ? set_client(hosts[1], hit) : set_peer_and_list(hosts[1], hosts[2], hit);
}

}  // namespace

bool is_vhost(std::string_view word) {
  if (!is_host(word)) return false;
  const std::string_view host = without_port(word);
  if (host == "-" || host == "_" || host == "localhost" || is_address(host)) return true;
  return host.contains('.') && !is_digit(host.back());
}

bool read_origin(std::string_view text, Hit& hit) {
  std::array<std::string_view, kMostItems> storage;
  const Items items = without_header(split_items(text, storage));
  if (items.empty()) return false;
  size_t hosts = count_hosts(items);
  const size_t user = std::min(hosts + 1, items.size() - 1);
  if (user > 0) hit.set(kUser, unquoted(trim({items[user].begin(), text.end()})));

  // With no identity, a vhost comes before the client or, in lighttpd's logs, after it.
  if (items.size() == 3 && items[1] != "-" && is_host(items[1])) {
    if (!is_address(items[0]) && is_address(items[1])) {
      hosts = 2;
    } else if (items[1].contains('.')) {
      hit.set(kVhost, items[1]);
    }
  }
  return set_hosts(items.first(hosts), hit);
}

}  // namespace footfall
