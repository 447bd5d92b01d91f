#include "formats/log/access_log.h"

#include "formats/log/common_line.h"
#include "formats/log/custom_log.h"
#include "formats/log/hit_columns.h"
#include "formats/log/lines.h"
#include "formats/log/marks.h"
#include "formats/log/plain_lines.h"

namespace footfall {
namespace {

class AccessLog : public Format {
 public:
  explicit AccessLog(ClientChoice client) : client_(client) {}

  Schema schema() const override { return hit_schema(); }
  Roles roles() const override { return hit_roles(); }

  ParsedBlock parse(std::string_view block, const Schema& wanted) const override {
    const Marks marks = find_marks(block);
    HitColumns columns(wanted, marks.newlines + 1, client_);
    PlainLines plain_lines(block.substr(0, whole_records(block)));
    ParsedBlock parsed;
    LinePlace place{.text = block.begin(), .mark = marks.positions.data<uint32_t>()};
    while (true) {
      parsed.lines += plain_lines.read(place, columns);
      std::string_view rest(place.text, block.end());
      if (rest.empty()) break;
      add_line(take_line(rest), columns, parsed, read_common_line);
      if (rest.empty()) break;
      while (block[*place.mark++] != '\n') continue;
      place.text = rest.begin();
    }
    parsed.rows = columns.finish();
    return parsed;
  }

 private:
  ClientChoice client_;
};

bool recognises(const FileStart& file, const FormatOptions& options) {
  if (options.contains("log-format")) return true;
  // Rotation by copying and truncating leaves a hole as long as the old log.
  if (!file.head.empty() && file.head.find_first_not_of('\0') == std::string_view::npos) return true;
  TextArena arena;
  for (std::string_view rest = file.head; !rest.empty();) {
    if (Hit hit; read_common_line(bare_line(take_line(rest)), hit, arena).empty()) return true;
  }
  return false;
}

std::shared_ptr<const Format> open(const FileStart& /*file*/, const FormatOptions& options, Job& /*job*/) {
  const auto format = options.find("log-format");
  const bool is_usual = format == options.end() || format->second == "common" || format->second == "combined";
  if (is_usual) return std::make_shared<AccessLog>(client_choice(options));
  return open_custom_log(format->second, client_choice(options));
}

}  // namespace

const FormatKind kAccessLog{.name = "log", .recognises = recognises, .open = open};

}  // namespace footfall
