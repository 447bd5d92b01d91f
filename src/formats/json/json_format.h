// What the JSON formats share: plain JSON, Reddit's dumps and nginx's logs differ only in what they make of a record.
#pragma once

#include <memory>

#include "formats/json/reader.h"

namespace footfall::json {

// Follows --records, or else the content.
Arrangement arrangement_of(const FileStart& file, const FormatOptions& options);

class JsonFormat : public UntypedFormat {
 public:
  JsonFormat(const FileStart& file, const FormatOptions& options);

  size_t whole_records(std::string_view bytes) const override { return json::whole_records(bytes, arrangement_); }
  bool allows_unfinished_record() const override { return !arrangement_.enclosed; }
  BlockReport read(std::string_view block, BlockPlace place, RecordSink& records) const override;

 protected:
  // The one that the sink keeps from block to block, with its fields bound to the sink's columns.
  Flattener& flattener_for(RecordSink& records, Escapes escapes = Escapes::kJson) const;

  Arrangement arrangement_;
  bool is_blank_;
  // From --keep-json.
  Names kept_whole_;
  // Formats that differ in this bind fields differently, so they cannot share a flattener.
  std::string dialect_;
};

}  // namespace footfall::json
