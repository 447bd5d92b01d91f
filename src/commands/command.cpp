#include "commands/command.h"

#include <charconv>

#include "base/text.h"

namespace footfall {

Names Call::texts(std::string_view name) const {
  const auto found = arguments.find(name);
  return found == arguments.end() ? Names() : found->second;
}

std::string Call::text(std::string_view name) const {
  const Names values = texts(name);
  return values.empty() ? std::string() : values.back();
}

int64_t Call::integer(std::string_view name) const {
  const std::string given = text(name);
  std::string digits = given;
  std::erase(digits, '_');
  int64_t number = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, number);
  const std::string_view suffix(stop, end);
  const int64_t scale = same_name(suffix, "k")   ? 1'000
                        : same_name(suffix, "m") ? 1'000'000
                        : same_name(suffix, "b") ? 1'000'000'000
                                                 : 1;
  if (error != std::errc() || number < 0 || (scale == 1 && !suffix.empty()) ||
      __builtin_mul_overflow(number, scale, &number)) {
    throw UsageError("--{} takes a whole number, such as 250, 40k or 14M, not '{}'.", name, excerpt(given));
  }
  return number;
}

Micros Call::duration(std::string_view name) const {
  try {
    return parse_duration(text(name));
  } catch (const UsageError& error) {
    throw UsageError("--{}: {}", name, error.what());
  }
}

size_t Call::choice(std::string_view name, const Names& choices) const {
  const std::string given = text(name);
  for (size_t i = 0; i < choices.size(); ++i) {
    if (same_name(choices[i], given)) return i;
  }
  throw UsageError("--{} can't be '{}'. {}", name, excerpt(given), suggest(given, choices));
}

void say_if_no_store(const Call& call) {
  const auto snapshot = call.store.snapshot();
  if (snapshot->manifest().version == 0)
    call.job.say(fmt::format("There is no store at {} yet.", snapshot->folder().string()));
}

Parameters operator+(Parameters first, const Parameters& second) {
  first.append_range(second);
  return first;
}

}  // namespace footfall
