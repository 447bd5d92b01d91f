#include "base/scratch_folder.h"

#include <cstdlib>
#include <string>

#include "base/descriptor.h"

namespace footfall {

ScratchFolder::ScratchFolder() {
  std::string name = (std::filesystem::temp_directory_path() / "footfall-XXXXXX").string();
  if (::mkdtemp(name.data()) == nullptr) throw_system_error("create the folder", name);
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace footfall
