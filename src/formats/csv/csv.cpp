#include "formats/csv/csv.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "formats/csv/block_rows.h"

namespace footfall {
namespace {

[[noreturn]] void throw_not_utf8(std::string_view line) {
  throw Error("The text is not UTF-8: '{}'. Name its encoding with --encoding, such as cp1252 or UTF-16LE.",
              excerpt(line));
}

void check_utf8(std::string_view text) {
  if (is_utf8(text)) return;
  const auto lines = split(text, '\n');
  throw_not_utf8(*std::ranges::find_if_not(lines, is_utf8));
}

class Csv : public UntypedFormat {
 public:
  explicit Csv(Outline outline) : outline_(std::move(outline)), is_wider_(outline_.is_wider) {}

  // Where the comma parts decimals, spreadsheets part cells with something else.
  bool implies_decimal_point() const override { return outline_.dialect.separator == ','; }
  Names header() const override { return outline_.names; }

  size_t whole_records(std::string_view bytes) const override {
    if (!bytes.contains('"')) return bytes.rfind(outline_.dialect.newline) + 1;
    return Quotes(bytes, outline_.dialect).whole_records();
  }

  BlockReport read(std::string_view block, BlockPlace place, RecordSink& records) const override {
    check_utf8(block);
    BlockReport report = read_block_rows(block, place, outline_, is_wider_, records);
    if (place.first) report.remarks.insert_range(report.remarks.begin(), outline_.remarks);
    return report;
  }

 private:
  Outline outline_;
  mutable std::atomic<bool> is_wider_;
};

// Also before a compression's ending, as in events.csv.gz.
bool has_ending(const std::filesystem::path& path, std::span<const std::string_view> endings) {
  return std::ranges::contains(endings, lower_case(path.extension().native())) ||
         std::ranges::contains(endings, lower_case(path.stem().extension().native()));
}

bool recognises(const FileStart& file, const FormatOptions& options) {
  constexpr auto kOurs = std::to_array<std::string_view>({".csv", ".tsv", ".tab", ".psv"});
  constexpr auto kOthers =
      std::to_array<std::string_view>({".md", ".rst", ".html", ".xml", ".py", ".sh", ".js", ".sql"});
  if (has_ending(file.path, kOurs)) return true;
  if (has_ending(file.path, kOthers)) return false;
  return options.contains("separator") || options.contains("header") || outline_of(file.head, options).is_convincing;
}

std::shared_ptr<const UntypedFormat> open(const FileStart& file, const FormatOptions& options, Job& /*job*/) {
  if (file.head.starts_with("PK\x03\x04") || file.head.starts_with("\xd0\xcf\x11\xe0")) {
    throw Error("This is a workbook or an archive. Save the sheet as CSV.");
  }
  const std::string_view first_line = file.head.substr(0, file.head.find('\n'));
  if (first_line.contains('\0')) throw_not_utf8(first_line);
  Outline outline = outline_of(file.head, options);
  if (outline.names.size() >= kMostColumns)
    throw Error("There are {} columns or more, which is the limit.", with_commas(kMostColumns));
  if (outline.preamble_bytes >= kHeadBytes)
    throw Error("The header ends after {} KB, which is the limit.", kHeadBytes >> 10);
  check_utf8(outline.header);
  return std::make_shared<Csv>(std::move(outline));
}

}  // namespace

const FormatKind kCsv{.name = "csv", .recognises = recognises, .open_untyped = open};

}  // namespace footfall
