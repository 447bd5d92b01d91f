// One file of a load or SOURCE, with its reader.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "formats/typing/records.h"
#include "formats/whole_file.h"
#include "read/blocks.h"
#include "rows/spill.h"

namespace footfall {

struct FileBlock {
  // Holds `bytes`, and kBlockPadding more.
  std::shared_ptr<const void> memory;
  std::string_view bytes;
  // The file's last line, which has no newline.
  bool unfinished = false;
  BlockPlace place;
};

// Gives a file's blocks in order, and then nothing. For one thread at a time.
using Blocks = std::function<std::optional<FileBlock>()>;

// From where the input stands, which is its start or not.
Blocks blocks_of(std::shared_ptr<Input> input, const Framing& framing, bool at_start);
// Of a file that is all in memory.
Blocks blocks_of(const FileBlock& content, const Framing& framing, const std::string& name);

// Keeps the blocks of a pipe, in memory and then in a nameless scratch file, so that it can be read again.
class Spool {
 public:
  static constexpr uint64_t kMostBytes = uint64_t{1} << 30;

  Spool(Blocks pipe, uint64_t memory) : pipe_(std::move(pipe)), spill_(memory) {}

  // Reading has not gone past kMostBytes.
  bool can_replay() const { return !dropped_; }
  // From the start. With `stay_replayable` they end near kMostBytes.
  Blocks replay(bool stay_replayable);

 private:
  Blocks pipe_;
  Spill spill_;
  std::vector<FileBlock> kept_;
  uint64_t bytes_ = 0;
  bool dropped_ = false;
};

struct InputFile {
  // Anew, at its start. Not for a pipe.
  std::shared_ptr<Input> open(const std::string& encoding, Job& job) const {
    return std::make_shared<Input>(path, encoding, job, member);
  }
  // Nothing that comes through a pipe is skipped as a repeat.
  bool is_piped() const { return pipe || (member && member->piped); }
  const Framing& framing() const;
  // With its untyped reader. An Error names the file.
  BlockReport read(const FileBlock& block, RecordSink& records) const;

  std::string path;
  // Set if it lies in an archive.
  std::shared_ptr<const Member> member;
  // For messages.
  std::string name;
  // On disk. 0 for a pipe.
  uint64_t size = 0;
  // Its first kComparedStart bytes, decoded.
  std::string start;

  // It has one of these three.
  std::shared_ptr<const Format> typed;
  std::shared_ptr<const UntypedFormat> untyped;
  std::shared_ptr<const WholeFileFormat> whole;

  // Set if the file can be opened only once, and then `spool` is too if it is untyped.
  std::shared_ptr<Input> pipe;
  std::shared_ptr<Spool> spool;
  // All its decoded bytes, if it is small or is read as a whole.
  std::optional<FileBlock> content;
};

// Throws the Error that is being handled again, as one of this file.
[[noreturn]] void rethrow_for(const std::string& name);

// All the bytes of an input that stands at its start: mapped if they lie on disk as they are, else a scratch copy.
FileBlock whole_content(Input& input, const std::string& path);

}  // namespace footfall
