// An open file of the operating system. Failures are Errors that name it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace footfall {

// Throws errno as "Cannot ACTION PATH: why".
[[noreturn]] void throw_system_error(std::string_view action, std::string_view path);

class Descriptor {
 public:
  // Takes over `number`, as open() or dup() returned it: a negative one throws.
  Descriptor(int number, std::string name);
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  int number() const { return number_; }
  const std::string& name() const { return name_; }

  void write(std::string_view bytes) const;

 private:
  int number_;
  std::string name_;
};

}  // namespace footfall
