// Parquet as DuckDB reads it. tests/fleet has the same check by Arrow and Spark.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>

#include "libformat/base/text/strings.h"
#include "tests/support/chunk_builder.h"
#include "tests/support/duckdb.h"
#include "tests/support/expected.h"
#include "tests/support/files.h"
#include "tests/support/recording_builder.h"
#include "tests/support/text.h"

namespace jfr {
namespace {

using ::testing::ElementsAre;

class ExportParquet : public ::testing::Test {
 protected:
  void SetUp() override { JFR_REQUIRE_DUCKDB(); }

  void convert(std::vector<std::string> arguments, const std::string& output = "out") {
    arguments.insert(arguments.begin(), {"export", "--format", "parquet", "--output", output});
    jfr_output(arguments, {.directory = folder_.path()});
  }
  std::vector<std::string> ask(const std::string& sql) {
    return lines_of(duckdb_output(sql, folder_.path()));
  }

  TemporaryFolder folder_;
};

TEST_F(ExportParquet, KeepsTypesAndValues) {
  RecordingBuilder builder(std::chrono::hours(2));
  builder.writer().declare_struct("t.Range", {{"low", "int"}, {"high", "int"}});
  builder.event("t.Order", {.at = 1'234'567, .duration = 20, .thread = "main"},
                {{"size", TypedValue("long", UINT64_MAX, {{"Unsigned"}})},
                 {"least", INT64_MIN + 1},
                 {"note", "=1+1 \xE2\x82\xAC"},
                 {"empty", ""},
                 {"nothing", TypedValue("String", nullptr)},
                 {"never", TypedValue("long", nullptr, {{"Timestamp", "MILLISECONDS_SINCE_EPOCH"}})},
                 {"forever", TypedValue("long", INT64_MAX, {{"Timespan", "MILLISECONDS"}})},
                 {"range", TypedValue("t.Range", Writer::Fields{{"low", -1}, {"high", 2}})},
                 {"list", TypedValue("int[]", Writer::Array{1, 2})},
                 {"type", builder.java_class("[I")},
                 {"paid", true},
                 {"share", TypedValue("float", 0.1)},
                 {"load", std::nan("")}});
  builder.write(folder_ / "a.jfr");
  convert({"a.jfr"});

  const char* const expected[] = {
      "source_file|VARCHAR|a.jfr",
      "jvm|VARCHAR|a",
      "startTime|TIMESTAMP WITH TIME ZONE|2024-01-01 00:00:00.001234+00",
      "duration|BIGINT|20",
      "eventThread|VARCHAR|main",
      "stackTrace|BIGINT|NULL",
      "size|UBIGINT|18446744073709551615",
      "least|BIGINT|-9223372036854775807",
      "note|VARCHAR|=1+1 \xE2\x82\xAC",
      "empty|VARCHAR|",
      "nothing|VARCHAR|NULL",
      "never|TIMESTAMP WITH TIME ZONE|NULL",
      "forever|BIGINT|NULL",
      "range_low|BIGINT|-1",
      "list|JSON|[1,2]",
      "type|VARCHAR|int[]",
      "paid|BOOLEAN|true",
      "share|FLOAT|0.1",
      "load|DOUBLE|NULL",
  };
  std::string sql;
  for (const char* row : expected) {
    sql += fmt::format("SELECT '{0}', typeof(\"{0}\"), \"{0}\" FROM 'out/t.Order.parquet';\n",
                       split_list(row, '|').front());
  }
  EXPECT_THAT(ask(sql), ::testing::ElementsAreArray(expected));
}

// Each column is a function of the row's number, and calls for another encoding.
TEST_F(ExportParquet, HasRightValuesAndStatisticsInEveryEncoding) {
  constexpr uint64_t kRows = 110'003;
  ChunkBuilder chunk;
  chunk.event_type("t.E", {kStartTimeField, "long n", "long few", "long wide @Unsigned", "long jumpy",
                           "boolean odd", "double half", "java.lang.String kind", "java.lang.String own"});
  for (uint64_t n = 0; n < kRows; ++n) {
    Wire row;
    row.varints({n * 1000, n, n % 300 - 150, n << 47, n * n % 100'003 - 50'000}).byte(n % 2);
    row.float64(static_cast<double>(n) / 2);
    (n % 7 == 0 ? row.null_text() : row.text("k" + std::to_string(n % 5))).text("row " + std::to_string(n));
    chunk.event("t.E", row);
  }
  write_file(folder_ / "a.jfr", chunk.bytes());
  convert({"a.jfr"});
  EXPECT_THAT(ask(R"(
      SELECT count(*), count(*) FILTER (n = file_row_number AND epoch_us(startTime) = 1704067200000000 + n
          AND few = n % 300 - 150 AND wide = n::HUGEINT << 47 AND jumpy = n * n % 100003 - 50000
          AND odd = (n % 2 = 1) AND half = n / 2 AND own = 'row ' || n
          AND kind IS NOT DISTINCT FROM CASE WHEN n % 7 > 0 THEN 'k' || n % 5 END)
      FROM read_parquet('out/t.E.parquet', file_row_number = true);
      SELECT path_in_schema, compression, list_last(string_split(min(encodings), ', ')[:2]), count(*),
             sum(stats_null_count), string_agg(stats_min_value || '..' || stats_max_value, ' ' ORDER BY row_group_id)
      FROM parquet_metadata('out/t.E.parquet') WHERE path_in_schema IN ('few', 'kind', 'n', 'wide')
      GROUP BY ALL ORDER BY ALL;)"),
              ElementsAre("110003|110003", "few|ZSTD|RLE_DICTIONARY|2|0|-150..149 -150..149",
                          "kind|ZSTD|RLE_DICTIONARY|2|15715|k0..k4 k0..k4",
                          "n|ZSTD|DELTA_BINARY_PACKED|2|0|0..55000 55001..110002",
                          fmt::format("wide|ZSTD|PLAIN|2|0|0..{} {}..{}", uint64_t{55'000} << 47,
                                      uint64_t{55'001} << 47, (kRows - 1) << 47)));
}

TEST_F(ExportParquet, StoresAStackOnceUnderAnIdOfItsFrames) {
  RecordingBuilder first;
  first.sample(1, "a", {"p.Cart.add:7", "p.Main$$Lambda$7/0x00000008000c4440.run"}).next_chunk();
  first.sample(2, "a", {"p.Cart.add:8"})
      .sample(3, "a", {"p.Cart.add:7", "p.Main$$Lambda$7/0x00000008000c4440.run"});
  first.event("stacks", {.at = 4}, {{"trace", first.stack_trace({"p.Cart.add:8"})}}).write(folder_ / "1.jfr");
  RecordingBuilder second;
  second.sample(1, "b", {"q.Other.run:1"})
      .sample(2, "b", {"p.Cart.add:7", "p.Main$$Lambda/0x00007f00000c1000.run"});
  second.write(folder_ / "2.jfr");
  convert({"1.jfr"}, "one");
  convert({"2.jfr"}, "two");
  // The number was worked out from the definition in jfr-export(1).
  EXPECT_THAT(ask(R"(
      SELECT count(*) FROM 'one/stacks.parquet';
      SELECT lines FROM 'one/stacks_2.parquet' JOIN 'one/stacks.parquet' s ON trace = s.stackTrace;
      SELECT stackTrace, array_to_string(methods, ' '), lines
      FROM 'two/jdk.ExecutionSample.parquet' JOIN 'one/stacks.parquet' USING (stackTrace);)"),
              ElementsAre("2", "[8]", "-7055100533925231720|p.Cart.add p.Main$$Lambda.run|[7, 0]"));

  convert({"--stack-depth", "0", "1.jfr"}, "none");
  EXPECT_THAT(ask("FROM 'none/stacks.parquet';"), ElementsAre("0|[]|[]"));
}

TEST_F(ExportParquet, KeepsTheIdThatAStackWithAnEmojiHasAlwaysHad) {
  const auto stack_with = [&](const std::string& letter) {
    ChunkBuilder chunk;
    chunk.jdk_types();
    chunk.event_type("t.E", {kStartTimeField, kStackTraceField});
    chunk.event("t.E", Wire().varints({0, 1}));
    chunk.checkpoint(
        {{"jdk.types.Symbol",
          {{1, Wire().text("a/B" + letter)}, {2, Wire().text("m" + letter)}, {3, Wire().text("()V")}}},
         {"java.lang.Class", {{1, Wire().varint(1)}}},
         {"jdk.types.Method", {{1, Wire().varints({1, 2, 3})}}},
         {"jdk.types.StackTrace", {{1, Wire().varints({0, 1, 1, 7, 0, 0})}}}});
    convert({write_file(folder_ / "app.jfr", chunk.bytes())});
    return ask("SELECT stackTrace, methods[1] FROM 'out/stacks.parquet';");
  };
  // As a JVM writes it, and in plain UTF-8. The numbers were worked out from the definition in jfr-export(1).
  EXPECT_THAT(stack_with("\xED\xA0\xBD\xED\xB8\x80"),
              ElementsAre("-6868244893050090762|a.B\U0001F600.m\U0001F600"));
  EXPECT_THAT(stack_with("\U0001F600"), ElementsAre("162168088560654242|a.B\U0001F600.m\U0001F600"));
}

TEST_F(ExportParquet, HasARowForEachEventThatTheJdkCountsInAnyOfItsVersions) {
  std::vector<std::string> files;
  std::map<std::string, int64_t> counts;
  for (const std::string name :
       {"shop-8", "shop-11", "shop-17", "shop-21", "shop-chunks", "shop-leak", "values"}) {
    files.push_back(testdata(name + ".jfr"));
    for (const std::string& line : lines_of(expected_output(name + "/summary.txt"))) {
      const std::vector<std::string> cells = split_list(line, ' ');
      if (cells.size() == 3 && cells[0].find('.') != std::string::npos && parse_integer(cells[1]) > 0)
        counts[cells[0]] += *parse_integer(cells[1]);
    }
  }
  for (const char* record : {"jdk.Metadata", "jdk.Checkpoint", "jdk.CheckPoint"}) counts.erase(record);
  convert(files);
  std::string sql = "SELECT count(DISTINCT jvm) FROM 'out/jdk.ActiveSetting.parquet';\n";
  std::vector<std::string> expected{std::to_string(files.size())};
  for (const auto& [type, count] : counts) {
    // The hash makes it decode every column.
    sql += fmt::format("SELECT '{0}', count(*) FILTER (hash(t) > 0) FROM 'out/{0}.parquet' t;\n", type);
    expected.push_back(fmt::format("{}|{}", type, count));
  }
  EXPECT_GT(counts.size(), 80U);
  EXPECT_EQ(ask(sql), expected);
}

TEST_F(ExportParquet, UnitesFieldsThatDifferBetweenRecordings) {
  RecordingBuilder first;
  first.declare("t.E", {{"size", "long", {{"Unsigned"}}}, {"load", "float"}, {"old", "long"}});
  first.event("t.E", {}, {{"size", 1}, {"load", 0.5}, {"old", 2}}).write(folder_ / "1.jfr");
  RecordingBuilder second;
  second.declare("t.E", {{"size", "int"}, {"load", "double"}, {"added", "String"}});
  second.event("t.E", {}, {{"size", -1}, {"load", 1e300}, {"added", "x"}}).write(folder_ / "2.jfr");
  convert({"1.jfr", "2.jfr"});
  EXPECT_THAT(ask("SELECT * EXCLUDE (jvm, startTime) FROM 'out/t.E.parquet';"),
              ElementsAre("1.jfr|1|0.5|2|NULL", "2.jfr|-1|1e+300|NULL|x"));
}

TEST(ExportTablesThreaded, AreTheSameWithAnyJobs) {
  const TemporaryFolder folder;
  for (const char* jobs : {"1", "4"}) {
    for (const char* format : {"csv", "parquet"})
      jfr_output({"export", "--format", format, "--jobs", jobs, "--output", folder / jobs,
                  testdata("shop-chunks.jfr")});
  }
  const std::vector<std::string> names = list_folder(folder / "1");
  EXPECT_THAT(names, ::testing::IsSupersetOf({"shop.Order.csv", "stacks.parquet"}));
  for (const std::string& name : names)
    EXPECT_TRUE(read_file(folder / ("1/" + name)) == read_file(folder / ("4/" + name))) << name;
}

}  // namespace
}  // namespace jfr
