#include "read/input_file.h"

#include <arrow/buffer.h>

#include "base/file_system.h"
#include "base/scratch_folder.h"
#include "base/text.h"

namespace footfall {

Blocks blocks_of(std::shared_ptr<Input> input, const Framing& framing, bool at_start) {
  const auto reader = std::make_shared<BlockReader>(*input, framing);
  return [open = std::move(input), reader, at_start] mutable -> std::optional<FileBlock> {
    auto block = reader->next();
    if (!block) return std::nullopt;
    return FileBlock{.memory = std::make_shared<Bytes>(std::move(block->memory)),
                     .bytes = block->bytes,
                     .unfinished = block->unfinished,
                     .place = {.first = std::exchange(at_start, false), .last = block->last}};
  };
}

Blocks blocks_of(const FileBlock& content, const Framing& framing, const std::string& name) {
  return [rest = content, &framing, &name, first = true] mutable -> std::optional<FileBlock> {
    if (rest.bytes.empty()) return std::nullopt;
    const size_t whole = framing.whole_records(rest.bytes);
    if (whole == 0) check_may_be_unfinished(framing, name);
    FileBlock block{.memory = rest.memory,
                    .bytes = whole == 0 ? rest.bytes : rest.bytes.substr(0, whole),
                    .unfinished = whole == 0,
                    .place = {.first = std::exchange(first, false), .last = true}};
    rest.bytes.remove_prefix(block.bytes.size());
    return block;
  };
}

Blocks Spool::replay(bool stay_replayable) {
  return [this, stay_replayable, next = size_t{0}] mutable -> std::optional<FileBlock> {
    if (next < kept_.size()) return kept_[next++];
    if (bytes_ >= kMostBytes) {
      if (stay_replayable) return std::nullopt;
      dropped_ = true;
      kept_.clear();
      spill_ = Spill(0);
    }
    auto block = pipe_();
    if (!block || dropped_) return block;
    bytes_ += block->bytes.size();
    const auto padded =
        std::make_shared<arrow::Buffer>(std::string_view(block->bytes.begin(), block->bytes.size() + kBlockPadding));
    FileBlock& kept = kept_.emplace_back(*block);
    if (const auto spilt = spill_.keep(padded); spilt != padded) {
      kept.memory = spilt;
      kept.bytes = std::string_view(*spilt).substr(0, block->bytes.size());
    }
    ++next;
    return block;
  };
}

const Framing& InputFile::framing() const {
  if (typed) return *typed;
  return *untyped;
}

BlockReport InputFile::read(const FileBlock& block, RecordSink& records) const {
  try {
    return untyped->read(block.bytes, block.place, records);
  } catch (const FoldMore&) {
    throw;
  } catch (const Error&) {
    rethrow_for(name);
  }
}

void rethrow_for(const std::string& name) {
  try {
    throw;
  } catch (const Interrupted&) {
    throw;
  } catch (const UsageError&) {
    throw;
  } catch (const Misfit& misfit) {
    throw Misfit("{}: {}", excerpt(name, 1000), misfit.what());
  } catch (const Error& error) {
    throw Error("{}: {}", excerpt(name, 1000), error.what());
  }
}

FileBlock whole_content(Input& input, const std::string& path) {
  FileSystem& files = local_file_system();
  std::shared_ptr<MappedFile> mapped;
  if (input.is_file() && std::filesystem::is_regular_file(path)) mapped = files.map(path);
  if (!mapped || !mapped->bytes().starts_with(input.peek())) {
    const ScratchFolder folder;
    const auto copy = files.create(folder.path() / "copy");
    const Bytes piece(size_t{1} << 20);
    while (const size_t size = input.read({piece.data(), piece.size()})) copy->append({piece.data(), size});
    mapped = files.map(folder.path() / "copy");
  }
  return {.memory = mapped, .bytes = mapped->bytes()};
}

}  // namespace footfall
