#include "base/descriptor.h"

#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "base/error.h"

namespace footfall {

void throw_system_error(std::string_view action, std::string_view path) {
  throw Error("Cannot {} {}: {}.", action, path, std::generic_category().message(errno));
}

Descriptor::Descriptor(int number, std::string name) : number_(number), name_(std::move(name)) {
  if (number_ < 0) throw_system_error("open", name_);
}

Descriptor::~Descriptor() { ::close(number_); }

void Descriptor::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = ::write(number_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) throw_system_error("write", name_);
    if (written > 0) bytes.remove_prefix(written);
  }
}

}  // namespace footfall
