#include "formats/log/layout.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"
#include "formats/log/address.h"
#include "formats/log/common_line.h"
#include "formats/log/escapes.h"
#include "formats/log/log_time.h"

namespace footfall {
namespace {

using enum HitField;
using Shape::kDecimal, Shape::kInteger, Shape::kText, Shape::kTime, Shape::kWord;

constexpr size_t kNowhere = std::string_view::npos;

struct Meaning {
  std::string_view name;
  HitField field;
  Shape shape = kText;
};

// Of several variables for one field, the first here gets it.
constexpr auto kMeanings = std::to_array<Meaning>({
    {"remote_addr", kClient, kWord},
    {"remote_host", kClient, kWord},
    {"peer_addr", kClient, kWord},
    {"realip_remote_addr", kClient, kWord},
    {"remote_user", kUser, Shape::kUser},
    {"request", kRequest},
    {"request_method", kMethod, kWord},
    {"request_uri", kTarget},
    {"uri", kPath},
    {"document_uri", kPath},
    {"args", kQuery},
    {"query_string", kQuery},
    {"server_protocol", kProtocol, kWord},
    {"status", kStatus, Shape::kStatus},
    {"body_bytes_sent", kBytes, kInteger},
    {"bytes_sent", kBytes, kInteger},
    {"http_referer", kReferrer},
    {"http_referrer", kReferrer},
    {"http_user_agent", kAgent},
    {"host", kVhost, kWord},
    {"http_host", kVhost, kWord},
    {"server_name", kVhost, kWord},
    {"http_x_forwarded_for", kForwardedFor},
    {"proxy_add_x_forwarded_for", kForwardedFor},
    {"http_cf_connecting_ip", kForwardedFor},
    {"http_x_real_ip", kForwardedFor},
});

constexpr auto kTimes = std::to_array<std::string_view>({"time_iso8601", "time_local", "msec"});

// Not the upstream ones, which become lists when a request is retried.
constexpr auto kIntegers = std::to_array<std::string_view>(
    {"body_bytes_sent", "bytes_sent", "bytes_transferred", "connection", "connection_requests", "pid", "remote_port",
     "request_length", "request_microseconds", "request_milliseconds", "server_port"});
constexpr auto kDecimals = std::to_array<std::string_view>({"connection_time", "gzip_ratio", "msec", "request_time"});

// The fields that a field stands for, itself among them.
uint32_t covered_by(HitField field) {
  const uint32_t target = bit_of(kTarget) | bit_of(kPath) | bit_of(kQuery);
  if (field == kRequest) return bit_of(kRequest) | bit_of(kMethod) | target | bit_of(kProtocol);
  return field == kTarget ? target : bit_of(field);
}

bool starts_with_slash(const Slot& slot) { return slot.name == "uri" || slot.name == "request_uri"; }

// A name may have spaces, but then must not have swallowed other fields: a "-" at either end or after a host, or a
// time.
bool is_user(std::string_view text) {
  if (!text.contains(' ')) return true;
  if (text.starts_with("- ") || text.ends_with(" -")) return false;
  const size_t dash = text.rfind(" - ");
  if (dash != kNowhere && text.find_first_of(".:[0123456789") < dash) return false;
  const size_t bracket = text.find(" [");
  return bracket == kNowhere || text.find_first_of("/:", bracket) == kNowhere;
}

bool may_have_spaces(Shape shape) { return shape == kText || shape == Shape::kUser; }

bool fits(Shape shape, std::string_view value) {
  switch (shape) {
    case kWord:
      return !value.contains(' ');
    case Shape::kIdentity:
      return fits(kWord, value) && (is_absent(value) || !is_address(value));
    case Shape::kUser:
      return is_user(value);
    case Shape::kStatus:
      return is_status(value);
    case kInteger:
      return value.empty() || is_size(value);
    case kDecimal: {
      const size_t point = value.find('.');
      return fits(kInteger, value.substr(0, point)) &&
             (point == kNowhere ||
              (point > 0 && is_digit(value[0]) && is_digit(value.back()) && is_size(value.substr(point + 1))));
    }
    default:
      return true;
  }
}

// Whether a word runs over the text that should end it. Hosts have punctuation of their own, as in "2001:db8::1:80".
bool overruns(const Slot& slot, std::string_view value) {
  return slot.shape == kWord && slot.after.find_first_not_of(".:-_/]") != kNowhere && value.contains(slot.after);
}

// Whether the space at `at` is inside "a, b : c", as nginx writes lists.
bool is_inside_list(std::string_view text, size_t at) {
  const std::string_view before = text.substr(0, at);
  return text[at] == ' ' && (before.ends_with(',') || before.ends_with(" :") || text.substr(at).starts_with(" : "));
}

// Gives each slot the shortest value with which the rest of the line fits, since a value may hold the text after it.
class Splitter {
 public:
  Splitter(std::span<const Slot> slots, std::span<std::string_view> values) : slots_(slots), values_(values) {}

  // The last slot that was reached.
  const Slot& furthest() const { return slots_[furthest_]; }
  Micros time() const { return *time_; }
  bool has_tries() const { return tries_left_ > 0; }

  bool split_from(size_t index, std::string_view text) {
    if (index == slots_.size()) {
      values_[index] = trim(text);
      return text.empty() || ((text[0] == ' ' || text[0] == '\t') && std::ranges::count(text, '"') % 2 == 0);
    }
    furthest_ = std::max(furthest_, index);
    const Slot& slot = slots_[index];
    if (slot.shape == kTime) {
      std::string_view rest = text;
      time_ = take_log_time(rest);
      return time_ && try_end(index, text, text.size() - rest.size());
    }
    for (size_t end = find_end(index, text, 0); end != kNowhere && has_tries(); end = find_end(index, text, end + 1)) {
      if (try_end(index, text, end)) return true;
    }
    return try_end(index, text, text.size());
  }

 private:
  size_t find_end(size_t index, std::string_view text, size_t from) const {
    const Slot& slot = slots_[index];
    if (slot.after.empty() && index + 1 < slots_.size()) return text.find('/', from);
    if (slot.after.empty()) return may_have_spaces(slot.shape) ? kNowhere : text.find_first_of(" \t", from);
    if (slot.after.starts_with('"')) return find_unescaped(text, slot.after, from);
    size_t end = text.find(slot.after, from);
    while (end != kNowhere && may_have_spaces(slot.shape) && is_inside_list(text, end))
      end = text.find(slot.after, end + 1);
    return end;
  }

  bool try_end(size_t index, std::string_view text, size_t end) {
    --tries_left_;
    const Slot& slot = slots_[index];
    values_[index] = text.substr(0, end);
    text.remove_prefix(end);
    // A line may lack its last quote, or the space before a last value that is empty.
    const bool may_be_missing =
        index + 1 == slots_.size() ? slot.after == "\"" : index + 2 == slots_.size() && slot.after == " ";
    if (!text.starts_with(slot.after) && !(text.empty() && may_be_missing)) return false;
    return fits(slot.shape, values_[index]) && !overruns(slot, values_[index]) &&
           split_from(index + 1, text.substr(std::min(text.size(), slot.after.size())));
  }

  std::span<const Slot> slots_;
  std::span<std::string_view> values_;
  size_t furthest_ = 0;
  std::optional<Micros> time_;
  // Keeps a line that cannot fit from taking exponential time.
  int64_t tries_left_ = 1000 + std::ssize(slots_);
};

}  // namespace

Layout::Layout(const FormatString& format) : start_(format.start) {
  for (const auto& [name, after] : format.variables) {
    Slot slot{.name = name, .after = after};
    if (name == "ident") slot.shape = Shape::kIdentity;
    if (std::ranges::contains(kIntegers, name)) slot.shape = kInteger;
    if (std::ranges::contains(kDecimals, name)) slot.shape = kDecimal;
    if (!slots_.empty() && slots_.back().after.empty() && !starts_with_slash(slot)) {
      throw UsageError(
          "Nothing parts {} from {} in --log-format, so they cannot be told apart. Write one variable "
          "for both.",
          slots_.back().name, name);
    }
    slots_.push_back(std::move(slot));
  }

  uint32_t taken = 0;
  for (const Meaning& meaning : kMeanings) {
    const auto slot = std::ranges::find(slots_, meaning.name, &Slot::name);
    if (slot == slots_.end() || (taken & bit_of(meaning.field)) != 0) continue;
    taken |= covered_by(meaning.field);
    slot->field = meaning.field;
    slot->shape = meaning.shape;
  }

  const auto time = std::ranges::find_first_of(slots_, kTimes, {}, &Slot::name);
  if (time == slots_.end()) {
    throw UsageError("--log-format has no time. It needs $time_local, $time_iso8601, $msec or %t.");
  }
  time->shape = kTime;
  time_slot_ = time - slots_.begin();
}

bool Layout::has(HitField field) const { return std::ranges::contains(slots_, field, &Slot::field); }

std::string Layout::split(std::string_view line, std::span<std::string_view> values, Micros& time) const {
  if (!line.starts_with(start_)) return "the line does not begin as --log-format does";
  Splitter splitter(slots_, values);
  if (!splitter.split_from(0, line.substr(start_.size()))) {
    return fmt::format("the line departs from --log-format at {}", splitter.furthest().name);
  }
  if (ends_in_another(line, values[time_slot_])) return std::string(kRunTogether);
  time = splitter.time();
  return {};
}

// Whether the layout also fits from a later time on, as it does when a write was cut short and the next line followed.
bool Layout::ends_in_another(std::string_view line, std::string_view time) const {
  // Amid nothing but spaces, or at the end, a time in a URL could pass for a line's.
  const std::string_view before = time_slot_ == 0 ? start_ : slots_[time_slot_ - 1].after;
  const bool is_marked =
      before.find_first_not_of(' ') != kNowhere || slots_[time_slot_].after.find_first_not_of(' ') != kNowhere;
  if (!is_marked || time_slot_ + 1 == slots_.size()) return false;

  // The times of neighbouring lines begin alike.
  const std::string_view beginning = time.substr(0, 4);
  size_t at = line.find(beginning, time.end() - line.begin());
  if (at == kNowhere) return false;
  std::vector<std::string_view> values(slots_.size() + 1);
  Splitter splitter(slots_, values);
  for (; at != kNowhere && splitter.has_tries(); at = line.find(beginning, at + 1)) {
    if (line.substr(0, at).ends_with(before) && splitter.split_from(time_slot_, line.substr(at))) return true;
  }
  return false;
}

}  // namespace footfall
