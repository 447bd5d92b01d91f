// The compression libraries and iconv, behind one interface.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/interface.h"

namespace footfall {

class Decoder : public Interface {
 public:
  // Decodes what it can, moving the starts of `in` and `out` past what it took and gave. Returns whether the input
  // could rightly end here. After the end of a member, frame or stream, it goes on with the next. Throws an Error,
  // with no file name, on bad input. `in` is empty only once the input has ended.
  virtual bool step(std::string_view& in, std::span<char>& out) = 0;
};

// isa-l, bzip2 and xz share zlib's way of naming their buffers.
template <typename Stream, typename Decode>
auto with_buffers(Stream& stream, std::string_view& in, std::span<char>& out, const Decode& decode) {
  stream.next_in = reinterpret_cast<decltype(stream.next_in)>(const_cast<char*>(in.data()));
  stream.avail_in = in.size();
  stream.next_out = reinterpret_cast<decltype(stream.next_out)>(out.data());
  stream.avail_out = out.size();
  const auto status = decode(&stream);
  in.remove_prefix(in.size() - stream.avail_in);
  out = out.last(stream.avail_out);
  return status;
}

// For the compression that a file with these first bytes has. Null if it has none.
std::unique_ptr<Decoder> decompressor_for(std::string_view start);

// To UTF-8. Throws a UsageError if iconv knows no such encoding.
std::unique_ptr<Decoder> transcoder_from(const std::string& encoding);

}  // namespace footfall
