#include "read/archive_reader.h"

#include <archive.h>
#include <archive_entry.h>

#include <clocale>
#include <cstring>
#include <exception>

#include "base/text.h"
#include "read/input_file.h"

namespace footfall {
namespace {

// libarchive gives names in the thread's locale, and drops those that it can't express.
class Utf8Locale : public Interface {
 public:
  Utf8Locale() {
    static auto* const utf8 = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    before_ = ::uselocale(utf8);
  }
  ~Utf8Locale() override { ::uselocale(before_); }

 private:
  locale_t before_;
};

constexpr std::string_view kZipEnd = "PK\5\6";

// In a zip that is cut short, the library would settle for the index of a zip stored inside it.
bool has_own_index(std::string_view zip) {
  const auto points_at = [&](size_t field, size_t width, std::string_view mark) {
    uint64_t offset = 0;
    std::memcpy(&offset, zip.data() + field, width);
    return offset < zip.size() && zip.substr(offset).starts_with(mark);
  };
  const size_t end = zip.rfind(kZipEnd);
  if (end == std::string_view::npos || zip.size() - end < 22) return false;
  const bool is_zip64 = end >= 20 && zip.substr(end - 20).starts_with("PK\6\7");
  return is_zip64 ? points_at(end - 12, 8, "PK\6\6") : points_at(end + 16, 4, "PK\1\2");
}

std::string text_of(const char* text) { return text != nullptr ? text : ""; }

}  // namespace

struct ArchiveReader::Library {
  explicit Library(Input& from) : input(from) {}

  // No exception may pass through the library.
  static la_ssize_t pull(archive* /*handle*/, void* self, const void** bytes) {
    Library& library = *static_cast<Library*>(self);
    try {
      *bytes = library.piece.data();
      return static_cast<la_ssize_t>(library.input.read({library.piece.data(), library.piece.size()}));
    } catch (...) {
      library.failure = std::current_exception();
      return ARCHIVE_FATAL;
    }
  }

  Input& input;
  Utf8Locale locale;
  // A tar streams by. A zip is needed whole, as its index is at its end.
  Bytes piece{size_t{256} << 10};
  std::optional<FileBlock> zip;
  std::exception_ptr failure;
  std::unique_ptr<archive, decltype(&archive_read_free)> owner{archive_read_new(), archive_read_free};
  archive* handle = owner.get();
};

ArchiveReader::ArchiveReader(Input& input, const std::string& path)
    : input_(input), library_(std::make_unique<Library>(input)) {
  archive* handle = library_->handle;
  if (input.packing() == Packing::kZip) {
    const std::string_view bytes = library_->zip.emplace(whole_content(input, path)).bytes;
    // The library does not know an empty one.
    is_empty_ = bytes.starts_with(kZipEnd);
    if (is_empty_) return;
    if (!has_own_index(bytes)) throw_ends_early(input.name());
    archive_read_support_format_zip_seekable(handle);
    if (archive_read_open_memory(handle, bytes.data(), bytes.size()) != ARCHIVE_OK) fail();
  } else {
    archive_read_support_format_tar(handle);
    // Reads to the very end, so that nothing hides behind a run of zeros and the compression's checksum is seen.
    archive_read_set_options(handle, "read_concatenated_archives");
    if (archive_read_open(handle, library_.get(), nullptr, Library::pull, nullptr) != ARCHIVE_OK) fail();
  }
}

ArchiveReader::~ArchiveReader() = default;

std::optional<ArchiveEntry> ArchiveReader::next() {
  if (is_empty_) return std::nullopt;
  archive* handle = library_->handle;
  archive_entry* entry = nullptr;
  entry_name_.clear();
  is_encrypted_ = false;
  do {
    const int status = archive_read_next_header(handle, &entry);
    if (library_->failure || (status < ARCHIVE_OK && status != ARCHIVE_WARN)) fail();
    if (status == ARCHIVE_EOF) {
      // A tar that is cut between two entries lacks only its closing zeros, which the library does not miss.
      if (!library_->zip && archive_filter_bytes(handle, 0) == archive_read_header_position(handle))
        throw_ends_early(input_.name());
      return std::nullopt;
    }
  } while (archive_entry_filetype(entry) == AE_IFDIR);

  entry_name_ = text_of(archive_entry_pathname(entry));
  is_encrypted_ = archive_entry_is_encrypted(entry) != 0;
  return ArchiveEntry{
      .name = entry_name_,
      .size = static_cast<uint64_t>(archive_entry_size(entry)),
      .has_bytes = archive_entry_filetype(entry) == AE_IFREG && archive_entry_hardlink(entry) == nullptr,
      .same_as = text_of(archive_entry_hardlink(entry))};
}

size_t ArchiveReader::read(std::span<char> out) {
  if (is_encrypted_) {
    throw Error("{} is encrypted. Unpack it with its password, and load the files.", excerpt(input_.name(), 1000));
  }
  size_t size = 0;
  while (size < out.size()) {
    const la_ssize_t count = archive_read_data(library_->handle, out.data() + size, out.size() - size);
    if (count < 0) fail();
    if (count == 0) break;
    size += count;
  }
  return size;
}

void ArchiveReader::fail() const {
  if (library_->failure) std::rethrow_exception(library_->failure);
  const std::string reason = text_of(archive_error_string(library_->handle));
  if (!library_->zip && lower_case(reason).contains("truncated")) throw_ends_early(input_.name());
  throw Error(
      "Cannot unpack {}{}: {}. If the archive is damaged, get it again. If another program can unpack it, load the "
      "files that it gives.",
      excerpt(input_.name(), 1000), entry_name_.empty() ? "" : "/" + excerpt(entry_name_, 1000),
      reason.empty() ? "it is damaged" : excerpt(trim(reason), 200));
}

}  // namespace footfall
