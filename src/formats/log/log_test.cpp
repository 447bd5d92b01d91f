#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>
#include <arrow/type.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <set>

#include "base/file_system.h"
#include "base/random.h"
#include "base/scratch_folder.h"
#include "formats/log/access_log.h"
#include "formats/log/common_line.h"
#include "formats/log/lines.h"
#include "formats/log/world_cup.h"

namespace footfall {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Listener : Job {
  void say(std::string_view message) override { heard += message; }
  std::string heard;
};

// The padding would add lines and fields if it were taken for text.
class Block {
 public:
  explicit Block(std::string text) : size_(text.size()), bytes_(std::move(text)) {
    while (bytes_.size() < size_ + kBlockPadding) bytes_ += "7\"\n:";
  }
  std::string_view text() const { return {bytes_.data(), size_}; }

 private:
  size_t size_;
  std::string bytes_;
};

ParsedBlock parse(const std::string& text, const FormatOptions& options = {}, const FormatKind& kind = kAccessLog) {
  const Block block(text);
  Job job;
  const auto format = kind.open({.head = block.text()}, options, job);
  ParsedBlock parsed = format->parse(block.text(), format->schema());
  ok(parsed.rows->ValidateFull());
  return parsed;
}

std::string cell(const Batch& rows, const std::string& name, int64_t row) {
  const auto scalar = value(rows->GetColumnByName(name)->GetScalar(row));
  return name == "time" ? format_time(dynamic_cast<arrow::TimestampScalar&>(*scalar).value) : scalar->ToString();
}

// The named columns of the one line, parted by "|"; or why it is rejected.
std::string read(const std::string& line, const Names& names, const FormatOptions& options = {}) {
  const ParsedBlock parsed = parse(line + "\n", options);
  if (!parsed.rejects.empty()) return parsed.rejects[0].reason;
  std::string cells;
  for (const std::string& name : names) cells += "|" + cell(parsed.rows, name, 0);
  return cells.substr(1);
}

struct Parts {
  std::string origin = "192.0.2.1 - -";
  std::string time = "05/Mar/2024:10:00:01 +0000";
  std::string request = "GET / HTTP/1.1";
  std::string response = "200 5";
  std::string tail;
};

std::string line_of(const Parts& parts) {
  return fmt::format("{} [{}] \"{}\" {}{}{}", parts.origin, parts.time, parts.request, parts.response,
                     parts.tail.empty() ? "" : " ", parts.tail);
}

// Ways to write one part of a line, and the columns that each gives.
struct Examples {
  std::string Parts::* part;
  Names columns;
  std::vector<std::pair<std::string, std::string>> cases;
};

const std::vector<Examples>& examples() {
  static const std::vector<Examples> all{
      {&Parts::origin,
       {"client", "user", "vhost", "forwarded_for"},
       {{"007 - -", "007|null|null|null"},
        {"- - -", "null|null|null|null"},
        {"crawler-3.example.net - Test User Two", "crawler-3.example.net|Test User Two|null|null"},
        {R"(192.0.2.1 - "")", "192.0.2.1|null|null|null"},
        {"192.0.2.1 ident tester", "192.0.2.1|tester|null|null"},
        {"192.000.002.001 - -", "192.0.2.1|null|null|null"},
        {"198.151.100.200:8080 - -", "198.151.100.200|null|null|null"},
        {"::ffff:192.0.2.10 - -", "192.0.2.10|null|null|null"},
        {"[2001:0DB8:0:0:1:0:0:7]:443 - -", "2001:db8::1:0:0:7|null|null|null"},
        {"2001:db8:0:1:1:1:1:443 - -", "2001:db8:0:1:1:1:1:443|null|null|null"},
        {"Shop.example.com:443 2001:db8:: - -", "2001:db8::|null|shop.example.com|null"},
        {"192.0.2.80 192.0.2.1 - tester", "192.0.2.1|tester|192.0.2.80|null"},
        {"192.0.2.1 example.com -", "192.0.2.1|null|example.com|null"},
        {"example.com - - -", "null|null|example.com|null"},
        {"unknown, 203.0.113.9 - -", "203.0.113.9|null|null|unknown, 203.0.113.9"},
        {"example.com 203.0.113.5,192.0.2.1 - -", "203.0.113.5|null|example.com|203.0.113.5,192.0.2.1"},
        {"192.0.2.1 203.0.113.5, 192.0.2.2 - -", "192.0.2.1|null|null|203.0.113.5, 192.0.2.2"},
        {"Mar  5 10:00:01 web1 nginx[7]: 192.0.2.1 - -", "192.0.2.1|null|null|null"},
        {"one two three 192.0.2.1 - -", "the text before the time is not [vhost] client identity user"},
        {"192.0.2.9 - - [05/Mar/20192.0.2.1 - -", "two lines run together"}}},
      {&Parts::time,
       {"time"},
       {{"05/Mar/2024:10:59:59 +0530", "2024-03-05T05:29:59Z"},
        {"05/MAR/2024:23:00:00 -0800", "2024-03-06T07:00:00Z"},
        {"5/mar/2024:10:00:01.25 +01:00", "2024-03-05T09:00:01.250Z"},
        {"31/Dec/2016:23:59:60 +0000", "2017-01-01T00:00:00Z"},
        {"2024-03-05T12:00:01+02:00", "2024-03-05T10:00:01Z"},
        {"2024-03-05 10:00:01", "2024-03-05T10:00:01Z"},
        {"1709632801.123", "2024-03-05T10:00:01.123Z"},
        {"30/Feb/2024:10:00:01 +0000", "the time in brackets is not a valid time"},
        {"05/Mar/2024:10:60:01 +0000", "the time in brackets is not a valid time"},
        {"05/Mar/2024:10:00:01 +9900", "the time in brackets is not a valid time"}}},
      {&Parts::request,
       {"method", "path", "query", "protocol", "is_page", "vhost"},
       {{"POST /a.css/b?c=d.png? HTTP/2", "POST|/a.css/b|c=d.png?|HTTP/2|true|null"},
        {"GET /img/Logo.PNG?v=1 HTTP/1.0", "GET|/img/Logo.PNG|v=1|HTTP/1.0|false|null"},
        {"GET /a.js", "GET|/a.js|null|null|false|null"},
        {"GET /my file.pdf HTTP/1.1", "GET|/my file.pdf|null|HTTP/1.1|true|null"},
        {R"(GET /?q=\" 404 1 "x" HTTP/1.1)", R"(GET|/|q=" 404 1 "x"|HTTP/1.1|true|null)"},
        {"GET http://example.com:80?a HTTP/1.1", "GET|/|a|HTTP/1.1|true|example.com"},
        {"GET /caf\\xC3\\xA9\\xE9\\x0A\xFF HTTP/1.1", R"(GET|/café\xE9\x0A\xFF|null|HTTP/1.1|true|null)"},
        {R"(\x16\x03\x01 \xFC)", "null|null|null|null|false|null"},
        {"-", "null|null|null|null|false|null"},
        {"", "null|null|null|null|false|null"},
        {"GET /a192.0.2.2 - - [05/Mar/2024:10:00:02 +0000] \"GET / HTTP/1.1", "two lines run together"}}},
      {&Parts::response,
       {"status", "bytes"},
       {{"304 -", "304|null"},
        {"- 0", "null|0"},
        {"200 12345678", "200|12345678"},
        {"200 5000000000", "200|5000000000"},
        {"200 99999999999999999999", "no size after the status"},
        {"200", "no size after the status"},
        {"20 5", "no three-digit status after the request"}}},
      {&Parts::tail,
       {"referrer", "referrer_host", "agent", "is_bot", "forwarded_for", "extra"},
       {{R"("https://u@Example.COM:8/a" "Googlebot/2.1")",
         "https://u@Example.COM:8/a|example.com|Googlebot/2.1|true|null|null"},
        {R"("-" "curl/8.5.0" "-")", "null|null|curl/8.5.0|true|null|null"},
        {R"("C:\\saved\\" "Slate 8\x22 A")", R"(C:\saved\|null|Slate 8" A|false|null|null)"},
        {R"("-" "Slate 8" A/2" "-" 0.03 a="\x22")", R"(null|null|Slate 8" A/2|false|null|0.03 a="\x22")"},
        {R"("-" "Cut short)", "null|null|Cut short|false|null|null"},
        {R"("/a "A")", "/a|null|A|false|null|null"},
        {R"("-" "A" "203.0.113.6:51234" 7)", "null|null|A|false|203.0.113.6:51234|7"},
        {R"("-" "A" "HIT")", R"(null|null|A|false|null|"HIT")"},
        {"0.03", "null|null|null|false|null|0.03"}}}};
  return all;
}

TEST(AccessLog, ReadsEachWayToWriteALine) {
  for (const Examples& group : examples()) {
    for (const auto& [text, expected] : group.cases) {
      Parts parts;
      parts.*group.part = text;
      EXPECT_EQ(read(line_of(parts), group.columns), expected) << text;
    }
  }
}

TEST(AccessLog, CountsEveryLine) {
  const std::string hit = line_of({});
  const ParsedBlock parsed = parse("\0\0"s + hit + "\r\n\r\nlog reopened \xFF\n" + hit + "\r\n" + hit);
  EXPECT_EQ(parsed.lines, 5);
  EXPECT_EQ(parsed.rows->num_rows(), 3);
  EXPECT_THAT(parsed.rejects, ElementsAre(testing::FieldsAre(2, "no [time] in the line", "log reopened \\xFF")));
}

TEST(AccessLog, TakesTheForwardedClientOnRequest) {
  const FormatOptions forwarded{{"client", "forwarded"}};
  const std::string line = line_of({.tail = R"("-" "A" "unknown, 203.0.113.6:51234")"});
  EXPECT_EQ(read(line, {"client"}), "192.0.2.1");
  EXPECT_EQ(read(line, {"client"}, forwarded), "203.0.113.6");
  EXPECT_EQ(read(line_of({.tail = R"("-" "A" "unknown")"}), {"client"}, forwarded), "192.0.2.1");
  EXPECT_THROW(parse(line, {{"client", "proxy"}}), UsageError);
}

TEST(AccessLog, IsKnownByAnyLineOfItsStart) {
  EXPECT_TRUE(kAccessLog.recognises({.head = Block("log opened\n" + line_of({})).text()}, {}));
  EXPECT_FALSE(kAccessLog.recognises({.head = Block("id,time\n1,[2]\n").text()}, {}));
}

std::string random_line(Random& random) {
  Parts parts;
  for (const Examples& group : examples()) {
    if (random.chance(0.3)) parts.*group.part = group.cases[random.below(group.cases.size())].first;
  }
  std::string line = line_of(parts) + (random.chance(0.1) ? "\r\n" : "\n");
  const std::string strays = "\"\"  --\\[]:,/?.069A\t\r\n\xC3\0"s;
  while (random.chance(0.5)) {
    line.replace(random.below(line.size()), random.below(2), random.below(2), strays[random.below(strays.size())]);
  }
  return line;
}

TEST(AccessLog, FastPathAgreesWithTheGeneralOne) {
  Random random(1);
  Job job;
  const auto format = kAccessLog.open({}, {}, job);
  for (int round = 0; round < 100; ++round) {
    std::string text;
    for (uint64_t lines = random.below(200); lines > 0; --lines) text += random_line(random);
    const Block block(text.substr(0, text.size() - random.below(3)));

    ParsedBlock expected;
    HitColumns columns(hit_schema(), text.size(), ClientChoice::kPeer);
    for (std::string_view rest = block.text(); !rest.empty();) {
      add_line(take_line(rest), columns, expected, read_common_line);
    }
    Names wanted = hit_schema()->field_names();
    std::erase_if(wanted, [&](const std::string& /*name*/) { return random.chance(0.5); });
    if (random.chance(0.5)) std::ranges::reverse(wanted);
    const Schema schema = select_fields(*hit_schema(), wanted);

    const ParsedBlock parsed = format->parse(block.text(), schema);
    ok(parsed.rows->ValidateFull());
    ASSERT_EQ(parsed.lines, expected.lines);
    ASSERT_TRUE(std::ranges::equal(parsed.rejects, expected.rejects, {}, &Reject::line, &Reject::line)) << round;
    ASSERT_TRUE(parsed.rows->Equals(*conform(columns.finish(), schema))) << round;
  }
}

TEST(AccessLog, ReadsARealLog) {
  const char* data = std::getenv("FOOTFALL_TEST_DATA");
  const auto path = std::filesystem::path(data != nullptr ? data : "../shared") / "data/weblogs/apache_combined.log";
  if (!local_file_system().exists(path)) GTEST_SKIP() << "No test data.";
  const ParsedBlock parsed = parse(std::string(local_file_system().map(path)->bytes()));
  ASSERT_EQ(parsed.rows->num_rows(), 10'000);
  std::set<std::string> clients;
  int64_t bytes = 0;
  for (int64_t row = 0; row < parsed.rows->num_rows(); ++row) {
    clients.insert(cell(parsed.rows, "client", row));
    bytes += canonical_integer(cell(parsed.rows, "bytes", row)).value_or(0);
  }
  EXPECT_EQ(clients.size(), 1753);
  EXPECT_EQ(bytes, 2'747'282'740);
}

TEST(LogFormat, IsTakenBareOrAsConfigured) {
  const std::string line = line_of({.origin = "192.0.2.1 - Test User", .tail = R"("-" "Slate 8" A/2")"});
  for (
      const char* format :
      {R"($remote_addr - $remote_user [$time_local] "$request" $status $bytes_sent "$http_referer" "$http_user_agent")",
       R"(log_format main escape=default '$remote_addr - $remote_user [${time_local}] "$request" '  # it's long
                '$status $body_bytes_sent "$http_referer" "$http_user_agent"';)",
       R"(%h %l %u %t "%r" %>s %b "%{Referer}i" "%{User-agent}i")",
       R"(%h %l %u %t \"%r\" %>s %b \"%{Referer}i\" \"%{User-agent}i\")",
       R"(LogFormat "%a %l %u %t \"%m %U%q %H\" %>s %O \"%{Referer}i\" \"%{User-Agent}i\"" combined)", "combined"}) {
    EXPECT_EQ(read(line, {"client", "user", "time", "path", "bytes", "agent", "extra"}, {{"log-format", format}}),
              R"(192.0.2.1|Test User|2024-03-05T10:00:01Z|/|5|Slate 8" A/2|null)")
        << format;
  }
}

TEST(LogFormat, MakesColumnsOfOtherVariables) {
  const FormatOptions options{{"log-format",
                               "$msec $remote_addr:$remote_port $host$request_uri $upstream_response_time "
                               "rt=$request_time $path $status"}};
  const Names columns{"client",       "remote_port", "vhost", "query", "upstream_response_time",
                      "request_time", "path_2",      "extra"};
  EXPECT_EQ(read("1709632801.5 2001:db8::1:80 example.com/a?b 0.1, 0.2 : 0.3 rt=0.250 x 200 more", columns, options),
            "2001:db8::1|80|example.com|b|0.1, 0.2 : 0.3|0.25|x|more");
  EXPECT_EQ(read("1709632801.5 a:80 example.com/ - rt=fast x 200", columns, options),
            "the line departs from --log-format at request_time");
}

TEST(LogFormat, JoinsThePiecesOfAnApacheTime) {
  EXPECT_EQ(
      read("2024-03-05 12:00:01.250 +0200\t203.0.113.5, 192.0.2.1\t31", {"time", "client", "request_microseconds"},
           {{"log-format", R"(%{%F %T}t.%{msec_frac}t %{%z}t\t%{X-Forwarded-For}i\t%D)"}}),
      "2024-03-05T10:00:01.250Z|203.0.113.5|31");
}

TEST(LogFormat, IsRefusedIfItCannotBeUsed) {
  for (const char* format : {"", "- []", "$remote_addr", "%t %Z", "%t %", "%t %{Referer", "'$msec", "$msec $a$b"}) {
    EXPECT_THROW(parse("", {{"log-format", format}}), UsageError) << format;
  }
}

TEST(LogFormat, AccountsForEveryDamagedLine) {
  Random random(2);
  std::string text;
  for (int i = 0; i < 1000; ++i) text += random_line(random);
  const ParsedBlock parsed = parse(text, {{"log-format", R"(%h %l %u %t "%r" %>s %b)"}});
  int64_t blank = 0;
  for (std::string_view rest = text; !rest.empty();) blank += bare_line(take_line(rest)).empty() ? 1 : 0;
  EXPECT_GT(parsed.rows->num_rows(), 300);
  EXPECT_EQ(parsed.rows->num_rows() + std::ssize(parsed.rejects) + blank, parsed.lines);
}

std::string world_cup_record() { return "\x35\x48\xed\xaa\0\0\x25\xf7\0\0\0\x23\xff\xff\xff\xff\0\x4d\x01\x60"s; }

TEST(WorldCup, ReadsRecordsWithTheirPaths) {
  const ScratchFolder folder;
  const std::string objects = folder.path() / "objects";
  local_file_system().create(objects)->append("   34 /other\n   35 /caf\xE9 menu.gif?1\n");
  const ParsedBlock parsed = parse(std::string(20, 'x') + world_cup_record(), {{"objects", objects}}, kWorldCup);
  Names cells;
  for (const char* name :
       {"client", "time", "method", "path", "query", "protocol", "status", "bytes", "object", "server"}) {
    cells.push_back(cell(parsed.rows, name, 0));
  }
  EXPECT_THAT(cells, ElementsAre("9719", "1998-04-30T21:31:22Z", "GET", "/caf\\xE9 menu.gif", "1", "HTTP/1.0", "304",
                                 "null", "35", "96"));
  EXPECT_EQ(parsed.lines, 2);
  EXPECT_EQ(parsed.rejects.size(), 1);
}

TEST(WorldCup, IsKnownByContentAndSaysWhenPathsAreUnknown) {
  const Block block(world_cup_record());
  EXPECT_TRUE(kWorldCup.recognises({.head = block.text()}, {}));
  EXPECT_FALSE(kWorldCup.recognises({.head = Block("5" + line_of({})).text()}, {}));
  Listener job;
  const auto format = kWorldCup.open({.head = block.text()}, {}, job);
  EXPECT_THAT(job.heard, HasSubstr("--objects"));
  EXPECT_THAT(format->parse(block.text(), format->schema()).rejects, IsEmpty());
}

}  // namespace
}  // namespace footfall
