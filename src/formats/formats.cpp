#include "formats/formats.h"

#include <array>

#include "base/text.h"
#include "formats/csv/csv.h"
#include "formats/json/json.h"
#include "formats/log/access_log.h"
#include "formats/log/world_cup.h"
#include "formats/parquet_input.h"

namespace footfall {
namespace {

// The more particular come first.
constexpr std::array kFormats{&kParquet, &kWorldCup, &kReddit, &kJsonLog, &kJson, &kAccessLog, &kCsv};

}  // namespace

const FormatKind& format_named(std::string_view name) {
  if (same_name(name, "tsv")) return kCsv;
  if (same_name(name, "jsonl") || same_name(name, "ndjson")) return kJson;
  Names names;
  for (const FormatKind* kind : kFormats) {
    if (same_name(kind->name, name)) return *kind;
    names.emplace_back(kind->name);
  }
  throw UsageError("There is no format '{}'. {}", excerpt(name), suggest(name, names));
}

const FormatKind* recognise_format(const FileStart& file, const FormatOptions& options) {
  for (const FormatKind* kind : kFormats) {
    if (kind->recognises(file, options)) return kind;
  }
  return nullptr;
}

const FormatKind& default_format() { return kAccessLog; }

}  // namespace footfall
