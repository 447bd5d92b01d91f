#include "rows/spill.h"

#include <arrow/array/data.h>
#include <arrow/buffer.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "base/descriptor.h"

namespace footfall {
namespace {

Descriptor nameless_file() {
  const auto folder = std::filesystem::temp_directory_path();
  std::string name = (folder / "footfall-XXXXXX").string();
  const int number = ::mkstemp(name.data());
  if (number >= 0) ::unlink(name.c_str());
  return {number, fmt::format("a scratch file in {} (TMPDIR names the folder)", folder.string())};
}

}  // namespace

// Mapped whole at the start, and filled by write(), which reports a full disk where a mapped store would crash.
class Spill::File : public arrow::Buffer {
 public:
  explicit File(int64_t size) : Buffer(nullptr, size), file_(nameless_file()) {
    start_ = ::mmap(nullptr, size, PROT_READ, MAP_SHARED, file_.number(), 0);
    if (start_ == MAP_FAILED) throw_system_error("map", file_.name());
    data_ = static_cast<const uint8_t*>(start_);
  }
  ~File() override { ::munmap(start_, size_); }

  int64_t room() const { return size_ - used_; }

  // Returns where the bytes went.
  int64_t append(std::string_view bytes) {
    constexpr size_t kAlignment = 64;
    const std::string padding(kAlignment - (bytes.size() % kAlignment), '\0');
    file_.write(bytes);
    file_.write(padding);
    return std::exchange(used_, used_ + static_cast<int64_t>(bytes.size() + padding.size()));
  }

 private:
  Descriptor file_;
  void* start_;
  int64_t used_ = 0;
};

std::shared_ptr<arrow::Buffer> Spill::keep(const std::shared_ptr<arrow::Buffer>& buffer) {
  if (!buffer) return nullptr;
  if (std::cmp_less_equal(buffer->capacity(), budget_)) {
    budget_ -= buffer->capacity();
    return buffer;
  }
  constexpr int64_t kFileBytes = int64_t{4} << 30;
  if (!file_ || file_->room() <= buffer->size()) file_ = std::make_shared<File>(std::max(kFileBytes, buffer->size()));
  return arrow::SliceBuffer(file_, file_->append(std::string_view(*buffer)), buffer->size());
}

void Spill::rest(const arrow::Buffer& kept) {
  if (dynamic_cast<const File*>(kept.parent().get()) == nullptr) return;
  const size_t into_page = kept.address() % ::getpagesize();
  ::madvise(const_cast<uint8_t*>(kept.data()) - into_page, into_page + kept.size(), MADV_DONTNEED);
}

std::shared_ptr<arrow::ArrayData> Spill::keep(const arrow::ArrayData& column) {
  auto kept = column.Copy();
  for (auto& buffer : kept->buffers) buffer = keep(buffer);
  for (auto& child : kept->child_data) child = keep(*child);
  return kept;
}

}  // namespace footfall
