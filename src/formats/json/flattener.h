// Checks one record and lists its values, each with the field that it belongs to. For one thread.
//
// An object gives a field for each of its keys. An array is a list: of its scalars if they are of one kind, and
// otherwise of each element's JSON text. MongoDB's wrappers, such as {"$oid": ...}, are the scalars that they wrap.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/json/fields.h"
#include "formats/json/tokens.h"
#include "rows/builders.h"

namespace footfall::json {

constexpr int kDeepest = 100;

struct Member {
  Field* field = nullptr;
  // For a list, where its elements lie in Flattener::elements().
  bool is_list = false;
  uint32_t first = 0;
  uint32_t count = 0;
  Value value;
};

// nginx writes \xNN in strings, which JSON does not allow.
enum class Escapes : uint8_t { kJson, kNginx };

class Flattener {
 public:
  Flattener(const RecordSink& records, Names kept_whole, Escapes escapes)
      : fields_(records, std::move(kept_whole)), escapes_(escapes) {}

  // Makes ready to read records of this padded text, from left to right.
  Fault prepare(std::string_view text);
  // Reads the record at `start`, which lies in the prepared text, and gives its end. If it gives null, fault() says
  // why.
  const char* read(const char* start);
  Fault fault() const { return fault_; }

  // These last until the next record is read.
  std::span<Member> members() { return {members_.data(), member_count_}; }
  std::span<const Value> elements(const Member& list) const {
    return std::span(elements_).subspan(list.first, list.count);
  }

 private:
  char peek() const { return token_ < last_token_ ? text_[*token_] : '\0'; }
  bool at_bracket() const { return peek() == '{' || peek() == '['; }
  bool take(char punctuation);
  std::string_view take_scalar();
  std::string_view text_since(const uint32_t* first) const;
  bool fail(Fault fault);

  // Each reads what stands at the token, and returns false after a fault.
  bool read_object(Field& object, int depth);
  bool read_nested(Field& field, int depth);
  bool read_other_key(std::string_view spelling, int depth);
  bool read_list(Member& member, int depth);
  bool read_as_json(Value& value, int depth);
  bool read_scalar(Value& value);
  bool read_string(std::string_view& text);
  bool read_key(std::string_view& spelling);
  bool skip_value(int depth);
  bool decode(std::string_view spelling, std::string_view& text);

  // Takes nothing unless one of MongoDB's wrappers stands at the token.
  bool take_wrapped(Value& value);
  bool take_wrapper(Value& value, bool may_nest);

  Key* find_key(Field& object, std::string_view spelling);
  Member& add_member(Field& field);
  Value json_text(std::string_view json);

  Fields fields_;
  Escapes escapes_;
  Tokens tokens_;
  std::string_view text_;
  const uint32_t* token_ = nullptr;
  const uint32_t* last_token_ = nullptr;
  // No backslash lies between the last string that was read and this place.
  const char* backslash_ = nullptr;

  uint64_t record_ = 0;
  Fault fault_;
  std::vector<Member> members_;
  size_t member_count_ = 0;
  std::vector<Value> elements_;
  std::vector<std::string_view> spellings_;
  std::string other_keys_;
  // Holds the record's text that is not in the block as it stands.
  Bytes scratch_;
  char* free_ = nullptr;
};

}  // namespace footfall::json
