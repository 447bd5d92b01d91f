#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <thread>

#include "base/checksum.h"
#include "base/random.h"
#include "base/scratch_folder.h"
#include "sql/database.h"
#include "sql/describe.h"
#include "sql/quote.h"
#include "sql/row_filter.h"
#include "sql/tokens.h"

namespace footfall {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

// Cells are parted by commas, and rows by spaces.
std::string cells(const Rows& rows) {
  const Batch batch = collect_one(rows);
  ok(batch->ValidateFull());
  Names lines;
  for (int64_t row = 0; row < batch->num_rows(); ++row) {
    Names line;
    for (const Column& column : batch->columns()) line.push_back(value(column->GetScalar(row))->ToString());
    lines.push_back(fmt::to_string(fmt::join(line, ",")));
  }
  return fmt::to_string(fmt::join(lines, " "));
}

struct ListeningJob : Job {
  void say(std::string_view message) override { heard += message; }
  std::string heard;
};

class Sql : public testing::Test {
 protected:
  Sql() {
    std::filesystem::create_directories(folder);
    add_table("hits", {.id = "client", .time = "time"},
              {"SELECT client, to_timestamp(n) AS time, n::BIGINT AS n FROM "
               "(VALUES ('7', 1), ('007', 2), ('10.0.0.1', 3), ('8', 4), (NULL, 5), ('7', 6)) AS t(client, n)"});
    add_table("numbers", {}, {"SELECT * FROM (VALUES (7, 'seven'), (10, 'ten')) AS t(client, word)"});
  }

  Rows query(const std::string& sql) { return database.query(snapshot, sql, job); }
  std::string answer(const std::string& sql) { return cells(query(sql)); }
  void commit() { snapshot = std::make_shared<Snapshot>(local_file_system(), folder, manifest); }

  // Each query makes a part. The table has the last one's schema.
  void add_table(const std::string& name, const Roles& roles, const Names& parts) {
    Table table{{.roles = roles}, name};
    for (const std::string& sql : parts) {
      const std::string file = fmt::format("{}.parquet", ++files);
      query(fmt::format("COPY ({}) TO {}", sql, quote_text((folder / file).string())));
      const Batch batch = collect_one(query(sql));
      table.schema = batch->schema();
      table.parts.push_back({.data = {.name = file, .bytes = std::filesystem::file_size(folder / file)},
                             .schema = table.schema,
                             .rows = static_cast<uint64_t>(batch->num_rows())});
    }
    manifest.tables.push_back(table);
    commit();
  }

  void delete_row(const std::string& table, size_t part_number, size_t row) {
    Part& part = manifest.table(table).parts[part_number];
    RowSet deleted = snapshot->deleted_rows(part);
    deleted.add(row);
    const std::string bytes = deleted.serialize();
    part.mask = {fmt::format("{}.mask", ++files), bytes.size(), Checksum::of(bytes)};
    local_file_system().create(folder / part.mask->name)->append(bytes);
    commit();
  }

  std::string matching(const std::string& table, const std::string& condition) {
    std::string marks;
    for (const RowSet& rows : database.matching_rows(snapshot, manifest.table(table), condition, job)) {
      for (size_t row = 0; row < rows.rows(); ++row) marks += rows.contains(row) ? '1' : '0';
    }
    return marks;
  }

  ScratchFolder scratch;
  // Looks like a glob and like a hive partition.
  std::filesystem::path folder = scratch.path() / "it's [a]*?" / "n=99";
  int files = 0;
  Manifest manifest;
  std::shared_ptr<const Snapshot> snapshot = std::make_shared<Snapshot>(local_file_system(), folder, manifest);
  ListeningJob job;
  Database database;
};

TEST_F(Sql, ConformsPartsAndLeavesOutDeletedRows) {
  add_table("odd", {},
            {"SELECT range::INTEGER AS file_row_number, {'a b': 1} AS s FROM range(3)",
             "SELECT range::INTEGER AS file_row_number, {'a b': 2} AS s FROM range(3, 5)",
             "SELECT 'f' AS filename, 5000000000 AS file_row_number, {'a b': 3, c: 'x'} AS s, 9 AS file_index"});
  const std::string sql = R"(SELECT filename, file_row_number, s."a b", s.c, file_index FROM odd)";
  const auto before = snapshot;
  EXPECT_EQ(answer("SELECT count(*) FROM odd"), "6");
  delete_row("odd", 0, 1);
  delete_row("odd", 1, 0);
  EXPECT_EQ(answer(sql), "null,0,1,null,null null,2,1,null,null null,4,2,null,null f,5000000000,3,x,9");
  EXPECT_EQ(matching("odd", "file_row_number > 0 -- all but one"), "001011");
  EXPECT_EQ(cells(database.query(before, "SELECT count(*) FROM odd", job)), "6");

  manifest.table("odd").parts.clear();
  commit();
  EXPECT_EQ(answer(sql), "");
  EXPECT_EQ(matching("odd", "true"), "");
}

TEST_F(Sql, UsersObjectsLastAndFollowTheSnapshot) {
  EXPECT_EQ(query("CREATE TEMP VIEW v AS FROM hits; CREATE MACRO twice(x) AS 2 * x;").schema->num_fields(), 0);
  const Rows read = query("CREATE TEMP TABLE t AS SELECT 21 AS x; SET VARIABLE y = 1; FROM t");
  EXPECT_EQ(cells(read), "21");
  EXPECT_EQ(answer("SELECT twice(x) + getvariable('y') FROM t"), "43");
  query("BEGIN");
  delete_row("hits", 0, 0);
  EXPECT_EQ(answer("SELECT count(*) FROM v"), "5");
  EXPECT_EQ(answer("ROLLBACK; SELECT count(*) FROM v"), "5");
  manifest.tables.erase(manifest.tables.begin());
  commit();
  EXPECT_THROW(query("FROM v"), UsageError);
  EXPECT_EQ(job.heard, "");
}

TEST_F(Sql, SeesThatAUsersFileWasRewritten) {
  const std::string file = quote_text((scratch.path() / "own.parquet").string());
  for (const char* n : {"1", "2", "3"}) {
    EXPECT_EQ(
        answer(fmt::format("COPY (SELECT {0} AS n) TO {1} (USE_TMP_FILE false); FROM {1} WHERE n = {0}", n, file)), n);
  }
}

TEST_F(Sql, CatalogAndSummaries) {
  EXPECT_EQ(answer("SHOW TABLES"), "hits numbers");
  EXPECT_EQ(answer("SELECT count(*) FROM information_schema.columns"), "5");
  EXPECT_THAT(answer("DESCRIBE hits"), HasSubstr("client,VARCHAR"));
  EXPECT_THAT(answer("SUMMARIZE hits"), HasSubstr("n,BIGINT,1,6"));
  EXPECT_EQ(answer("PIVOT (SELECT client, n FROM hits WHERE client IN (7, 8)) ON client USING sum(n)"), "7,4");
  EXPECT_THROW(query("SELECT nope FROM hits"), UsageError);
  EXPECT_THAT(answer("EXPLAIN FROM hits WHERE client = 7"), HasSubstr("Filters: c0='7'"));
}

TEST_F(Sql, ResultsHaveOurTypes) {
  const Rows rows = query(R"(SELECT 'a'::ENUM('a') AS x, ['b'::ENUM('b')] AS X, '2024-01-02'::TIMESTAMP_S AS x_2,
      '2024-01-02'::TIMESTAMP_NS AS t, uuid() AS u, [1, 2]::INTEGER[2] AS a, '1'::JSON AS j, '101'::BIT AS b,
      {t: now()::TIMESTAMP} AS s, MAP {1: now()::TIMESTAMP} AS m, 1::VARIANT AS v)");
  Names columns;
  for (const auto& field : rows.schema->fields()) columns.push_back(field->name() + " " + type_name(*field->type()));
  EXPECT_THAT(columns, ElementsAre("x VARCHAR", "X_3 VARCHAR[]", "x_2 TIMESTAMPTZ", "t TIMESTAMPTZ", "u VARCHAR",
                                   "a INTEGER[]", "j VARCHAR", "b VARCHAR", "s STRUCT(t TIMESTAMPTZ)",
                                   "m MAP(INTEGER, TIMESTAMPTZ)", "v VARCHAR"));
  EXPECT_THAT(cells(rows), HasSubstr("2024-01-02 00:00:00.000000Z,2024-01-02 00:00:00.000000Z"));
  EXPECT_EQ(answer("SELECT sum(9223372036854775807) FROM hits"), "55340232221128654842");
  EXPECT_EQ(answer("SELECT ~0::UHUGEINT"), "340282366920938463463374607431768211455");
  EXPECT_THAT(answer("SELECT (1, now()::TIMESTAMP, 'x')"), HasSubstr("x"));
  EXPECT_THROW(answer("SELECT '2024-01-02 00:00:00.000000001'::TIMESTAMP_NS"), Error);
}

TEST_F(Sql, StreamsInOrderAndReportsLateFailures) {
  int64_t next = 0;
  for (const Batch& batch : collect(query("FROM range(100000)"))) {
    EXPECT_EQ(value(batch->column(0)->GetScalar(0))->ToString(), std::to_string(next));
    next += batch->num_rows();
  }
  EXPECT_EQ(next, 100000);
  EXPECT_THAT([&] { collect(query("SELECT if(range < 3000000, range, error('late')) FROM range(3000001)")); },
              ThrowsMessage<Error>(HasSubstr("late")));
}

TEST_F(Sql, InfersRoles) {
  EXPECT_EQ(query("FROM hits").roles, (Roles{"client", "time"}));
  EXPECT_EQ(query("WITH w(who, at_) AS (FROM hits) SELECT at_ AS t, w.WHO FROM w").roles, (Roles{"who", "t"}));
  EXPECT_EQ(query("FROM numbers JOIN hits USING (client)").roles, (Roles{"client", "time"}));
  EXPECT_EQ(query("SELECT * EXCLUDE (time) RENAME (client AS c) FROM hits").roles, (Roles{"c", ""}));
  EXPECT_EQ(query("SELECT upper(client) AS client, max(time) AS time FROM hits GROUP BY 1").roles, Roles{});
  EXPECT_EQ(query("SELECT word AS client, hits.client FROM numbers, hits").roles, Roles{});
}

TEST_F(Sql, AnIntegerComparedWithAnIdMeansItsText) {
  query("CREATE TEMP TABLE t AS SELECT 10 AS client");
  for (const auto& [sql, expected] : std::initializer_list<std::pair<const char*, const char*>>{
           {"SELECT n FROM hits AS h(who) WHERE 3 + 4 = h.who", "1 6"},
           {"SELECT client AS c FROM hits WHERE c = 8", "8"},
           {"WITH w AS (SELECT client AS c, n FROM hits) SELECT n FROM (FROM w) WHERE c = 8", "4"},
           {"SELECT n FROM hits JOIN numbers ON hits.client = numbers.client ORDER BY n", "1 6"},
           {"SELECT n, client, numbers.client + 1 FROM hits JOIN numbers USING (client) ORDER BY n", "1,7,8 6,7,8"},
           {"SELECT x.client FROM numbers x LEFT JOIN hits USING (client) GROUP BY x.client ORDER BY x.client", "7 10"},
           {"SELECT n FROM numbers NATURAL JOIN hits WHERE client = 7 ORDER BY n", "1 6"},
           {"SELECT n FROM hits JOIN (VALUES (8)) AS v(client) USING (client)", "4"},
           {"SELECT n FROM hits JOIN range(8, 9) AS r(client) USING (client)", "4"},
           {"WITH w AS (SELECT 8 AS client) SELECT n, w.client FROM hits JOIN w USING (client)", "4,8"},
           {"SELECT client + 1 FROM numbers ANTI JOIN hits USING (client)", "11"},
           {"SELECT word FROM numbers WHERE client IN (SELECT client FROM hits)", "seven"},
           {"SELECT word FROM numbers WHERE client = (SELECT max(client) FROM hits WHERE n = 1)", "seven"},
           {"SELECT word FROM numbers, hits WHERE numbers.client > 8 AND hits.client = 8", "ten"},
           {"SELECT n FROM hits WHERE client = 8 AND EXISTS (FROM t WHERE client > 9)", "4"},
           {"WITH hits AS (SELECT 10 AS client) SELECT client > 9 FROM hits", "true"},
           {"SELECT count(*) AS client FROM hits GROUP BY n % 1 HAVING client BETWEEN 2 AND 10", "6"},
           {"SELECT count(*) AS client FROM hits GROUP BY hits.client HAVING client = 7", "2"},
           {"SELECT * FROM (SELECT 8 AS client) SEMI JOIN (FROM hits) USING (client) WHERE client < 10", "8"},
           {"SELECT count(*) FILTER (client = 7), typeof(1e3), [client > 9 FOR client IN [10]][1] FROM hits",
            "2,DOUBLE,true"},
           {"SELECT count(*) FROM (SELECT client FROM hits UNION ALL SELECT 7) WHERE client = 7", "3"},
           {"WITH RECURSIVE r(c, i) AS (SELECT client, 0 FROM hits UNION ALL SELECT c, i + 1 FROM r WHERE c = 8 AND "
            "i < 2) SELECT count(*) FROM r",
            "8"},
           {"CREATE TEMP TABLE c AS SELECT n FROM hits WHERE client = 7; FROM c", "1 6"},
       }) {
    SCOPED_TRACE(sql);
    EXPECT_NO_THROW(EXPECT_EQ(answer(sql), expected));
  }
  EXPECT_THAT(query("SELECT client = 7, 1e3, n AS m FROM hits").schema->field_names(),
              ElementsAre("(client = 7)", "1000.0", "m"));
  const std::string file = quote_text((scratch.path() / "out.csv").string());
  EXPECT_EQ(answer(fmt::format("COPY (SELECT n FROM hits WHERE client = 7) TO {0}; FROM {0}", file)), "1 6");
}

TEST_F(Sql, ConditionsMeanTheSameOnTablesAndBatches) {
  const Batch batch = collect_one(query("FROM hits"));
  for (const auto& [condition, expected] : std::initializer_list<std::pair<const char*, const char*>>{
           {"client = 7", "100001"},
           {"7 <> client -- a comment", "011100"},
           {"client < 7", "011000"},
           {"client BETWEEN 7 AND 8", "100101"},
           {"client NOT IN (7, '007')", "001100"},
           {"client IN [7, 8]", "100101"},
           {"client = ANY([8])", "000100"},
           {"client IS DISTINCT FROM 7", "011110"},
           {"CASE client WHEN 8 THEN true END", "000100"},
           {"(client, n) IN ((7, 6), (8, 1))", "000001"},
           {"(client, n) IN (SELECT 7, 1)", "100000"},
           {"coalesce(client, '8') = 8", "000110"},
           {"client IN (SELECT client FROM numbers)", "100001"},
           {"EXISTS (FROM numbers WHERE numbers.client = n + 1)", "000001"},
           {"n > (SELECT avg(n) FROM hits WHERE client = 7)", "000111"},
           {"time >= '1970-01-01 00:00:05' AND hour(time) = 0", "000011"},
           {"true", "111111"},
           {"NULL", "000000"},
       }) {
    SCOPED_TRACE(condition);
    EXPECT_EQ(matching("hits", condition), expected);
    const RowFilter filter(database, snapshot, batch->schema(), {"client", "time"}, condition, job);
    const Column matches = filter.matches(conform(batch, select_fields(*batch->schema(), filter.columns())));
    std::string marks;
    for (int64_t row = 0; row < matches->length(); ++row) {
      marks += value(matches->GetScalar(row))->ToString() == "true" ? '1' : '0';
    }
    EXPECT_EQ(marks, expected);
  }
}

TEST_F(Sql, AConditionIsOneExpression) {
  const Schema schema = manifest.table("hits").schema;
  for (const char* wrong : {"1) or (1", "true; DROP VIEW hits", "true;", "", "-- nothing", "true ORDER BY 1",
                            "SELECT 1", "true UNION SELECT 1", "true /* open", "nope = 1", "count(*) > 1"}) {
    EXPECT_THROW(matching("hits", wrong), UsageError) << wrong;
    EXPECT_THROW(RowFilter(database, snapshot, schema, {}, wrong, job), UsageError) << wrong;
  }
}

TEST_F(Sql, FiltersSlicesOnManyThreads) {
  const Batch all = collect_one(query(R"(SELECT range AS n, 'unused' AS other, repeat('x', range % 20) AS word,
      {flag: if(range % 7 = 0, NULL, range % 2 = 0)} AS s, [range, range % 3] AS list FROM range(30000))"));
  const RowFilter keep(database, snapshot, all->schema(), {}, "length(word) > 12 AND s.flag AND list[2] = 1", job);
  EXPECT_THAT(keep.columns(), ElementsAre("word", "s", "list"));
  parallel_for(16, [&](size_t seed) {
    Random random(seed);
    const auto first = static_cast<int64_t>(random.below(20000));
    const Batch slice = all->Slice(first, static_cast<int64_t>(random.below(10000)));
    std::vector<int64_t> expected;
    for (int64_t n = first; n < first + slice->num_rows(); ++n) {
      if (n % 20 > 12 && n % 7 != 0 && n % 2 == 0 && n % 3 == 1) expected.push_back(n);
    }
    const Batch kept = value(filter(slice, keep.matches(slice))->SelectColumns({0}));
    EXPECT_EQ(cells(rows_of(kept)), fmt::to_string(fmt::join(expected, " ")));
  });
}

TEST_F(Sql, ErrorsSayWhatToDo) {
  for (const auto& [sql, hint] : std::initializer_list<std::pair<const char*, const char*>>{
           {"FROM hitz", "Did you mean 'hits'?\n\nLINE 1: FROM hitz"},
           {"FROM settings", "Choose from: hits, numbers."},
           {"select clint from hits where client = 7", "LINE 1: select clint from hits"},
           {"SELEC 1", "syntax error"},
           {"FROM read_csv('/dev/stdin')", "footfall load TABLE -"},
           {"INSERT OR REPLACE INTO hits VALUES (1)", "footfall load hits"},
           {"COPY hits (n) FROM 'x.csv'", "footfall load hits"},
           {"WITH w AS (SELECT 1) DELETE FROM main.\"Hits\"", "footfall delete hits"},
           {"DROP VIEW IF EXISTS hits", "footfall drop hits"},
           {"UPDATE hits SET n = 1", "--into hits"},
           {"ALTER TABLE hits RENAME TO x", "--into hits"},
           {"CREATE OR REPLACE TEMP VIEW hits AS SELECT 1", "--into hits"},
       }) {
    const auto attempt = [this, text = std::string(sql)] { query(text); };
    EXPECT_THAT(attempt, ThrowsMessage<UsageError>(AllOf(HasSubstr(hint), Not(HasSubstr("pg_"))))) << sql;
  }
  EXPECT_THROW(query(std::string("SELECT 1\0 + 1", 13)), UsageError);
  try {
    answer("SELECT client::INTEGER FROM hits");
    ADD_FAILURE();
  } catch (const Error& error) {
    EXPECT_EQ(dynamic_cast<const UsageError*>(&error), nullptr);
  }
  query("CREATE TABLE kept AS FROM hits");
  EXPECT_THAT(job.heard, HasSubstr("--into kept"));
}

TEST_F(Sql, StopsWhenCancelled) {
  std::jthread canceller([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    job.set_cancelled(true);
  });
  EXPECT_THROW(answer("SELECT sum(hash(range)) FROM range(1000000000000000)"), Interrupted);
  canceller.join();
  job.set_cancelled(false);
  EXPECT_EQ(answer("SELECT 1"), "1");
}

TEST_F(Sql, ThreadsEachSeeTheirOwnSnapshot) {
  const auto before = snapshot;
  delete_row("hits", 0, 0);
  const auto count = [&](const std::shared_ptr<const Snapshot>& version, const char* expected) {
    for (int i = 0; i < 10; ++i) {
      EXPECT_EQ(cells(database.query(version, "SELECT count(*) FROM hits WHERE client = 7", job)), expected);
    }
  };
  const std::jthread older(count, before, "2");
  const std::jthread newer(count, snapshot, "1");
}

TEST_F(Sql, TakesItsLimitsFromTheJob) {
  const ThreadLimit limit(1);
  job.set_memory(uint64_t{64} << 20);
  EXPECT_EQ(answer("SELECT current_setting('threads'), current_setting('memory_limit')"), "1,64.0 MiB");
  EXPECT_EQ(answer("SELECT count(*) FROM (SELECT DISTINCT range, range + 1 FROM range(3000000))"), "3000000");
}

TEST_F(Sql, DescribesColumns) {
  const Advice advice{.is_promising = [](auto) { return true; }, .recipe_line = [](auto& name, auto&) { return name; }};
  EXPECT_EQ(cells(describe_table(database, snapshot, manifest.table("hits"), advice, job)),
            "client,VARCHAR,id,1,4,007,8,7 (2), 007 (1), 10.0.0.1 (1),null "
            "time,TIMESTAMPTZ,time,0,6,1970-01-01T00:00:01Z,1970-01-01T00:00:06Z,"
            "1970-01-01T00:00:01Z (1), 1970-01-01T00:00:02Z (1), 1970-01-01T00:00:03Z (1),null "
            "n,BIGINT,null,0,6,1,6,1 (1), 2 (1), 3 (1),null");
  add_table("t", {}, {"SELECT NULL::INTEGER AS v, unnest([10, 9]) AS n"});
  EXPECT_EQ(cells(describe_table(database, snapshot, manifest.table("t"), advice, job)),
            "v,INTEGER,null,2,0,null,null,null,null n,INTEGER,null,0,2,9,10,9 (1), 10 (1),null");
}

TEST(Tokens, SplitOnlyAtRealSemicolons) {
  EXPECT_THAT(sql::split_statements(R"(a ';''' ";"; ; e'\';' /* ; /* ; */ ; */ $x$;$$$x$ -- ;
b; c $1; 'open;)"),
              ElementsAre(R"(a ';''' ";")", "e'\\';' /* ; /* ; */ ; */ $x$;$$$x$ -- ;\nb", "c $1", "'open;"));
}

}  // namespace
}  // namespace footfall
