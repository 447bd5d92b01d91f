#include "formats/log/common_line.h"

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "formats/log/address.h"
#include "formats/log/escapes.h"
#include "formats/log/log_time.h"
#include "formats/log/origin.h"

namespace footfall {
namespace {

using enum HitField;

constexpr size_t kNowhere = std::string_view::npos;

bool is_space(char c) { return c == ' ' || c == '\t'; }

std::string_view take_word(std::string_view& text) {
  const char* start = std::ranges::find_if_not(text, is_space);
  text = {std::find_if(start, text.end(), is_space), text.end()};
  return {start, text.begin()};
}

// What stands before a request: `[time] "` or `[time] vhost "`.
struct Stamp {
  // Null if the bracket is never opened.
  const char* open = nullptr;
  std::optional<Micros> time;
  std::string_view vhost;
};

// Moves past the first stamp. Only one without a vhost may have a bad time.
std::optional<Stamp> take_stamp(std::string_view& text) {
  for (size_t close = text.find("] "); close != kNowhere; close = text.find("] ")) {
    const std::string_view before = text.substr(0, close);
    text.remove_prefix(close + 2);
    Stamp stamp;
    if (!text.starts_with('"')) {
      stamp.vhost = text.substr(0, text.find(' '));
      if (!text.substr(stamp.vhost.size()).starts_with(" \"") || !is_vhost(stamp.vhost)) continue;
    }
    const size_t open = before.rfind('[');
    if (open != kNowhere) stamp.open = &before[open];
    stamp.time = parse_log_time(before.substr(open + 1));
    if (!stamp.time && !stamp.vhost.empty()) continue;
    text.remove_prefix(text.find('"') + 1);
    return stamp;
  }
  return std::nullopt;
}

// Whether the text holds a line's `[time] "GET`.
bool holds_another_line(std::string_view text) {
  while (const std::optional<Stamp> stamp = take_stamp(text)) {
    if (stamp->time && !text.empty() && text[0] >= 'A' && text[0] <= 'Z') return true;
  }
  return false;
}

// Whether a user's name goes on into a time that was cut short, and then into the next line's origin.
bool holds_another_origin(std::string_view user) { return user.find(" - ", user.find(" [")) != kNowhere; }

// Sets the status and size if `text` begins with them, and returns what follows.
std::optional<std::string_view> read_response(std::string_view text, Hit& hit) {
  if (text.empty() || !is_space(text[0])) return std::nullopt;
  const std::string_view status = take_word(text);
  if (!is_status(status)) return std::nullopt;
  const std::string_view size = take_word(text);
  if (!is_size(size)) return std::nullopt;
  hit.set(kStatus, status);
  hit.set(kBytes, size);
  return text;
}

// A request may hold anything, so it ends where a status and size follow. Returns what follows those.
std::optional<std::string_view> read_request(std::string_view text, Hit& hit) {
  std::optional<std::string_view> tail;
  const auto ends_at = [&](size_t end, size_t response) {
    tail = read_response(text.substr(response), hit);
    if (tail) hit.set(kRequest, text.substr(0, end));
    return tail.has_value();
  };
  for (size_t at = find_unescaped(text, "\""); at != kNowhere; at = find_unescaped(text, "\"", at + 1)) {
    if (ends_at(at, at + 1)) return tail;
  }
  // A server that escapes nothing may leave a backslash before the closing quote.
  if (const size_t at = text.find("\\\" "); at != kNowhere && ends_at(at + 1, at + 2)) return tail;
  // Or that quote is missing.
  if (const size_t at = text.find(" HTTP/"); at != kNowhere) {
    if (const size_t end = text.find(' ', at + 1); end != kNowhere && text[end - 1] != '"') ends_at(end, end);
  }
  return tail;
}

Fault response_fault(std::string_view text) {
  const size_t close = find_unescaped(text, "\"");
  if (close == kNowhere) return "the line ends inside the request";
  text.remove_prefix(close + 1);
  if (!is_status(take_word(text))) return "no three-digit status after the request";
  return "no size after the status";
}

// Takes the quoted field at the start of `text`, if there is one. Since quotes inside it may be unescaped, it ends at
// a quote before a space only if the next quote opens another field. With no such quote it runs to the end.
std::optional<std::string_view> take_quoted(std::string_view& text) {
  if (!text.starts_with('"')) return std::nullopt;
  size_t close = find_unescaped(text, "\"", 1);
  while (close != kNowhere && close + 1 < text.size()) {
    const size_t next = find_unescaped(text, "\"", close + 1);
    const bool next_opens =
        next == kNowhere || (next + 1 < text.size() && std::string_view(" \t=:[(").contains(text[next - 1]));
    if (is_space(text[close + 1]) && next_opens) break;
    close = next;
  }
  const std::string_view field = text.substr(1, close - 1);
  text = close == kNowhere ? std::string_view() : trim(text.substr(close + 1));
  return field;
}

bool is_forwarded_list(std::string_view text) {
  return text.empty() || text == "-" || text == "unknown" || !first_address(text).empty();
}

// Away from its usual place, a list must be told from the upstream servers, which have ports.
bool is_list_without_ports(std::string_view text) {
  return !first_address(text).empty() && std::ranges::all_of(split(text, ','), [](std::string_view item) {
    item = trim(item);
    return item == "unknown" || (without_port(item) == item && is_address(item));
  });
}

// The first quoted field that has no name and is a list of addresses. None counts after a "-", which may be the list.
std::string_view later_forwarded_list(std::string_view extra) {
  for (size_t open = extra.find('"'); open != kNowhere; open = extra.find('"')) {
    const bool is_named = open > 0 && !is_space(extra[open - 1]);
    extra.remove_prefix(open);
    const std::string_view field = take_quoted(extra).value_or("");
    if (!is_named && (is_absent(field) || is_list_without_ports(field))) return field;
  }
  return {};
}

}  // namespace

bool is_status(std::string_view text) { return text == "-" || (text.size() == 3 && is_size(text)); }

bool is_size(std::string_view text) {
  return text == "-" || (!text.empty() && text.size() <= kLongestSize && std::ranges::all_of(text, is_digit));
}

bool runs_into_another(std::string_view line) { return take_stamp(line) && holds_another_line(line); }

bool read_tail(std::string_view text, Hit& hit) {
  if (holds_another_line(text)) return false;
  text = trim(text);
  if (std::optional<std::string_view> referrer = take_quoted(text)) {
    std::optional<std::string_view> agent = take_quoted(text);
    // A referrer that lacks its closing quote has swallowed the agent.
    if (const size_t open = agent ? kNowhere : referrer->find(" \""); open != kNowhere) {
      agent = referrer->substr(open + 2);
      referrer = referrer->substr(0, open);
    }
    hit.set(kReferrer, *referrer);
    hit.set(kAgent, agent.value_or(""));
    std::string_view rest = text;
    if (const auto list = take_quoted(rest); list && !hit.has(kForwardedFor) && is_forwarded_list(*list)) {
      hit.set(kForwardedFor, *list);
      text = rest;
    } else if (!hit.has(kForwardedFor)) {
      hit.set(kForwardedFor, later_forwarded_list(text));
    }
  }
  hit.set(kExtra, text);
  return true;
}

Fault read_common_line(std::string_view line, Hit& hit, TextArena& arena) {
  std::string_view rest = line;
  const std::optional<Stamp> stamp = take_stamp(rest);
  if (!stamp && line.contains('[')) return "no quoted request after a [time]";
  if (!stamp || stamp->open == nullptr) return "no [time] in the line";
  if (!stamp->time) return "the time in brackets is not a valid time";
  hit.set_time(*stamp->time);

  const std::string_view origin(line.begin(), stamp->open);
  if (origin.contains(" - - [") || origin.contains('\0') || holds_another_line(rest)) return kRunTogether;
  if (!read_origin(origin, hit)) return "the text before the time is not [vhost] client identity user";
  if (hit.has(kUser) && holds_another_origin(hit[kUser])) return kRunTogether;
  hit.set(kVhost, stamp->vhost);

  const std::optional<std::string_view> tail = read_request(rest, hit);
  if (!tail) return response_fault(rest);
  if (!read_tail(*tail, hit)) return kRunTogether;

  if (!line.contains('\\') && is_utf8(line)) return {};
  for (const HitField field : {kClient, kUser, kRequest, kReferrer, kAgent, kForwardedFor}) {
    if (hit.has(field)) hit.set(field, decoded(hit[field], arena));
  }
  if (hit.has(kExtra)) hit.set(kExtra, verbatim(hit[kExtra], arena));
  return {};
}

}  // namespace footfall
