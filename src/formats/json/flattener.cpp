#include "formats/json/flattener.h"

#include <algorithm>

#include "formats/json/scalars.h"
#include "formats/log/escapes.h"

namespace footfall::json {
namespace {

constexpr Fault kTooDeep = "the record is nested more than 100 levels deep, which is the limit";
static_assert(kDeepest == 100);
constexpr Fault kNoCommaInObject = "a comma or closing brace is missing";
constexpr Fault kNoCommaInArray = "a comma or closing bracket is missing";

// Numbers are of one kind, however they are written.
Value::Kind family_of(const Value& value) {
  return value.kind == Value::Kind::kInteger ? Value::Kind::kNumber : value.kind;
}

}  // namespace

Fault Flattener::prepare(std::string_view text) {
  if (const Fault fault = tokens_.find(text); !fault.empty()) return fault;
  text_ = text;
  token_ = tokens_.starts().data();
  last_token_ = &tokens_.starts().back();
  backslash_ = text.data();
  // A string may be decoded, and then copied again as part of some JSON text.
  if (const size_t room = (2 * text.size()) + kBlockPadding; room > scratch_.size()) scratch_ = Bytes(room);
  return {};
}

const char* Flattener::read(const char* start) {
  const auto offset = static_cast<uint32_t>(start - text_.data());
  while (*token_ < offset) ++token_;
  ++record_;
  member_count_ = 0;
  elements_.clear();
  other_keys_.clear();
  free_ = scratch_.data();
  if (*token_ != offset || peek() != '{') {
    fault_ = "it is not a JSON object";
    return nullptr;
  }
  if (!read_object(fields_.root(), 1)) return nullptr;
  if (!other_keys_.empty()) add_member(fields_.named(kOtherKeys)).value = Value::string(other_keys_ += '}');
  return &text_[token_[-1]] + 1;
}

inline bool Flattener::take(char punctuation) {
  if (peek() != punctuation) return false;
  ++token_;
  return true;
}

inline std::string_view Flattener::take_scalar() { return text_since(token_++); }

inline std::string_view Flattener::text_since(const uint32_t* first) const {
  const char* end = text_.data() + *token_;
  while (is_space(end[-1])) --end;
  return {text_.data() + *first, end};
}

bool Flattener::fail(Fault fault) {
  fault_ = token_ == last_token_ && fault != kTooDeep ? "the record ends early" : fault;
  return false;
}

[[gnu::always_inline]] inline bool Flattener::read_key(std::string_view& spelling) {
  if (peek() != '"') return fail(peek() == '}' ? "a comma has no key after it" : "a key in double quotes is missing");
  spelling = take_scalar();
  return take(':') || fail("a colon is missing after a key");
}

[[gnu::always_inline]] inline Member& Flattener::add_member(Field& field) {
  Field& unused = field.record == record_ ? fields_.repeat_of(field) : field;
  unused.record = record_;
  if (member_count_ == members_.size()) members_.emplace_back();
  Member& member = members_[member_count_++];
  member.field = &unused;
  member.is_list = false;
  return member;
}

[[gnu::always_inline]] inline bool Flattener::read_string(std::string_view& text) {
  const std::string_view spelling = take_scalar();
  if (backslash_ < spelling.data()) {
    const size_t found = text_.find('\\', spelling.data() - text_.data());
    backslash_ = text_.data() + std::min(found, text_.size());
  }
  if (backslash_ < spelling.end()) return decode(spelling, text);
  text = {spelling.data() + 1, spelling.size() - 2};
  return true;
}

[[gnu::always_inline]] inline bool Flattener::read_scalar(Value& value) {
  if (peek() == '"') {
    value.kind = Value::Kind::kString;
    return read_string(value.text);
  }
  if (token_ == last_token_) return fail({});
  if (read_word(take_scalar(), value)) return true;
  --token_;
  return fail("a value is missing, or is not a JSON string, number, true, false or null");
}

bool Flattener::read_nested(Field& field, int depth) {
  if (field.is_folded) return read_as_json(add_member(field).value, depth);
  if (peek() == '[') return read_list(add_member(field), depth + 1);
  // An empty object has no value, but its key is kept.
  const bool is_empty = token_ + 1 < last_token_ && text_[token_[1]] == '}';
  token_ += is_empty ? 2 : 0;
  Value value;
  if (!is_empty && !take_wrapped(value)) return read_object(field, depth + 1);
  add_member(field).value = value;
  return true;
}

bool Flattener::read_object(Field& object, int depth) {
  if (depth > kDeepest) return fail(kTooDeep);
  ++token_;
  if (take('}')) return true;
  ++object.objects;
  Key* key = &object.start;
  do {
    std::string_view spelling;
    if (!read_key(spelling)) return false;
    if (key->next == nullptr || !key->next->is_spelt(spelling)) key->next = find_key(object, spelling);
    key = key->next;
    if (key == nullptr) return false;
    ++key->uses;
    ++object.members;
    if (key->field == nullptr) {
      if (!read_other_key(spelling, depth)) return false;
    } else if (!(at_bracket() ? read_nested(*key->field, depth) : read_scalar(add_member(*key->field).value))) {
      return false;
    }
  } while (take(','));
  return take('}') || fail(kNoCommaInObject);
}

Key* Flattener::find_key(Field& object, std::string_view spelling) {
  if (const auto known = object.keys.find(spelling); known != object.keys.end()) return known->second;
  std::string_view text;
  return decode(spelling, text) ? &fields_.add_key(object, spelling, text) : nullptr;
}

bool Flattener::read_other_key(std::string_view spelling, int depth) {
  const uint32_t* first = token_;
  if (!skip_value(depth)) return false;
  other_keys_ += other_keys_.empty() ? '{' : ',';
  other_keys_.append(spelling).append(":").append(json_text(text_since(first)).text);
  return true;
}

bool Flattener::read_list(Member& member, int depth) {
  if (depth > kDeepest) return fail(kTooDeep);
  ++token_;
  member.is_list = true;
  member.first = elements_.size();
  member.count = 0;
  if (take(']')) return true;

  spellings_.clear();
  auto family = Value::Kind::kNull;
  bool is_plain = true;
  do {
    const uint32_t* first = token_;
    Value& element = elements_.emplace_back();
    if (!at_bracket()) {
      if (!read_scalar(element)) return false;
    } else if (!take_wrapped(element)) {
      if (!skip_value(depth)) return false;
      element.kind = Value::Kind::kString;
      is_plain = false;
    }
    spellings_.push_back(text_since(first));
    if (element.kind == Value::Kind::kNull) continue;
    is_plain &= family == Value::Kind::kNull || family == family_of(element);
    family = family_of(element);
  } while (take(','));

  member.count = spellings_.size();
  for (size_t i = 0; !is_plain && i < member.count; ++i) {
    Value& element = elements_[member.first + i];
    if (element.kind != Value::Kind::kNull) element = json_text(spellings_[i]);
  }
  return take(']') || fail(kNoCommaInArray);
}

bool Flattener::read_as_json(Value& value, int depth) {
  const uint32_t* first = token_;
  if (!skip_value(depth)) return false;
  value = json_text(text_since(first));
  return true;
}

bool Flattener::skip_value(int depth) {
  const bool is_object = peek() == '{';
  if (Value ignored; !at_bracket()) return read_scalar(ignored);
  if (depth >= kDeepest) return fail(kTooDeep);
  const char closer = is_object ? '}' : ']';
  ++token_;
  if (take(closer)) return true;
  do {
    std::string_view key;
    if (is_object && (!read_key(key) || (key.contains('\\') && !decode(key, key)))) return false;
    if (!skip_value(depth + 1)) return false;
  } while (take(','));
  return take(closer) || fail(is_object ? kNoCommaInObject : kNoCommaInArray);
}

bool Flattener::decode(std::string_view spelling, std::string_view& text) {
  if (const auto unescaped = tokens_.unescape(spelling.begin(), free_)) {
    text = *unescaped;
  } else if (escapes_ == Escapes::kNginx) {
    TextArena arena;
    const std::string_view plain = decoded(spelling.substr(1, spelling.size() - 2), arena);
    text = {free_, plain.copy(free_, plain.size())};
  } else {
    fault_ = "a string holds a backslash that begins none of JSON's escapes";
    return false;
  }
  free_ += text.size();
  return true;
}

bool Flattener::take_wrapped(Value& value) {
  const uint32_t* const first = token_;
  char* const free = free_;
  const char* const backslash = backslash_;
  if (take_wrapper(value, /*may_nest=*/true)) return true;
  token_ = first;
  free_ = free;
  backslash_ = backslash;
  return false;
}

bool Flattener::take_wrapper(Value& value, bool may_nest) {
  std::string_view key;
  if (!take('{') || !read_key(key) || key[1] != '$') return false;
  Value wrapped;
  if (!(peek() == '{' ? may_nest && take_wrapper(wrapped, false) : read_scalar(wrapped)) || !take('}')) return false;
  const std::optional<Value> unwrapped = unwrap(key, wrapped);
  value = unwrapped.value_or(Value());
  return unwrapped.has_value();
}

Value Flattener::json_text(std::string_view json) {
  const std::string_view text = compact(json, free_);
  free_ += text.size();
  return Value::string(text);
}

}  // namespace footfall::json
