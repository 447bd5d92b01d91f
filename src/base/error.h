// The one error style: an exception whose text says where the trouble is and what to do about it.
#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace footfall {

// The work could not be done. Exit status 1.
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::vformat(format.str, fmt::make_format_args(args...))) {}
};

// The call itself is wrong. Exit status 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

// The user asked to stop.
class Interrupted : public Error {
 public:
  Interrupted() : Error("interrupted") {}
};

}  // namespace footfall
