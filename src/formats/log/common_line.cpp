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
constexpr std::string_view kAfterTime = "] \"";

bool is_space(char c) { return c == ' ' || c == '\t'; }

std::string_view take_word(std::string_view& text) {
  const char* start = std::ranges::find_if_not(text, is_space);
  text = {std::find_if(start, text.end(), is_space), text.end()};
  return {start, text.begin()};
}

// Whether the text holds a line's `[time] "GET`.
bool holds_another_line(std::string_view text) {
  for (size_t close = text.find(kAfterTime); close != kNowhere; close = text.find(kAfterTime)) {
    std::string_view before = text.substr(0, close);
    before.remove_prefix(before.rfind('[') + 1);
    text.remove_prefix(close + kAfterTime.size());
    if (!text.empty() && text[0] >= 'A' && text[0] <= 'Z' && parse_log_time(before)) return true;
  }
  return false;
}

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

}  // namespace

bool is_status(std::string_view text) { return text == "-" || (text.size() == 3 && is_size(text)); }

bool is_size(std::string_view text) {
  return text == "-" || (!text.empty() && text.size() <= kLongestSize && std::ranges::all_of(text, is_digit));
}

bool runs_into_another(std::string_view line) {
  const size_t close = line.find(kAfterTime);
  return close != kNowhere && holds_another_line(line.substr(close + kAfterTime.size()));
}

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
    }
  }
  hit.set(kExtra, text);
  return true;
}

Fault read_common_line(std::string_view line, Hit& hit, TextArena& arena) {
  const size_t close = line.find(kAfterTime);
  const size_t open = line.rfind('[', close);
  if (open == kNowhere) return "no [time] in the line";
  if (close == kNowhere) return "no quoted request after a [time]";
  const std::optional<Micros> time = parse_log_time(line.substr(open + 1, close - open - 1));
  if (!time) return "the time in brackets is not a valid time";
  hit.set_time(*time);

  const std::string_view origin = line.substr(0, open);
  if (origin.contains(" - - [") || origin.contains('\0') || runs_into_another(line)) return kRunTogether;
  if (!read_origin(origin, hit)) return "the text before the time is not [vhost] client identity user";

  const std::string_view rest = line.substr(close + kAfterTime.size());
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
