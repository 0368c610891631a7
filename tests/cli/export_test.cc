#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <protozero/pbf_reader.hpp>

#include "libformat/base/text/strings.h"
#include "tests/support/chunk_builder.h"
#include "tests/support/expected.h"
#include "tests/support/files.h"
#include "tests/support/process.h"
#include "tests/support/recording_builder.h"
#include "tests/support/text.h"

namespace jfr {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

Outcome export_collapsed(RecordingBuilder& builder, std::vector<std::string> options = {}) {
  options.insert(options.begin(), {"export", "--format", "collapsed", "-"});
  return run_jfr(options, {.input = builder.bytes()});
}

TEST(ExportCollapsed, JoinsEqualStacksAcrossChunksAndRuns) {
  RecordingBuilder builder;
  builder.sample(1, "a", {"p.Cart.add:1", "p.Main$$Lambda$7/0x00000008000c4440.run", "p.Main.main:3"});
  builder.sample(2, "b;\n", {"p.Main.main:4"}).sample(3, "a", {}).next_chunk();
  builder.sample(4, "a", {"p.Main.main:4"}).next_run(9'000'000'000);
  builder.sample(9'000'000'000, "a",
                 {"p.Cart.add(I)V:2", "p.Main$$Lambda/0x00007f00000c1000.run", "p.Main.main:3"});

  EXPECT_EQ(export_collapsed(builder).out,
            "p.Main.main;p.Main$$Lambda.run;p.Cart.add 2\np.Main.main 2\n[no stack] 1\n");
  EXPECT_EQ(export_collapsed(builder, {"--by-thread", "--lines"}).out,
            "[a];p.Main.main:3;p.Main$$Lambda.run;p.Cart.add:1 1\n[b__];p.Main.main:4 1\n[a];[no stack] 1\n"
            "[a];p.Main.main:4 1\n[a];p.Main.main:3;p.Main$$Lambda.run;p.Cart.add:2 1\n");
  EXPECT_EQ(export_collapsed(builder, {"--threads", "b*"}).out, "p.Main.main 1\n");
}

TEST(ExportCollapsed, WeighsEachProducersSamples) {
  struct Case {
    const char* profile;
    const char* type;
    std::vector<RecordingBuilder::NamedValue> fields;
    int weight;
  };
  const Case cases[] = {
      {"cpu", "com.oracle.jdk.ExecutionSample", {}, 1},
      {"cpu", "jdk.CPUTimeSample", {{"samplingPeriod", std::chrono::microseconds(2)}}, 2000},
      {"cpu", "datadog.ExecutionSample", {{"weight", 3}}, 3},
      {"wall", "profiler.WallClockSample", {{"samples", 40}}, 40},
      {"wall", "datadog.MethodSample", {{"weight", 2}}, 2},
      {"alloc", "jdk.ObjectAllocationSample", {{"weight", 900}}, 900},
      {"alloc", "jdk.ObjectAllocationInNewTLAB", {{"allocationSize", 16}, {"tlabSize", 4096}}, 4096},
      {"alloc", "jdk.ObjectAllocationOutsideTLAB", {{"allocationSize", 70}}, 70},
      {"alloc", "datadog.ObjectSample", {{"size", 24}, {"weight", 10.7}}, 257},
      {"lock", "jdk.JavaMonitorEnter", {}, 5000},
      {"native", "profiler.Malloc", {{"size", 33}}, 33},
  };
  for (const Case& sample : cases) {
    SCOPED_TRACE(sample.type);
    RecordingBuilder builder;
    builder.event(sample.type, {.duration = 5000, .stack = {"a.B.c"}}, sample.fields);
    const std::string line = "a.B.c " + std::to_string(sample.weight) + '\n';
    EXPECT_EQ(export_collapsed(builder, {"--profile", sample.profile}).out, line);
    const Outcome by_default = export_collapsed(builder);
    EXPECT_EQ(by_default.out, line);
    EXPECT_EQ(by_default.err.find(sample.type) != std::string::npos,
              !std::string_view(sample.type).starts_with("com.oracle"));
  }
}

TEST(ExportCollapsed, NeverAddsUpTwoWaysOfMeasuring) {
  RecordingBuilder builder;
  builder.event("jdk.ObjectAllocationInNewTLAB", {.stack = {"a.Tlab.early"}}, {{"tlabSize", 1}}).next_chunk();
  builder.event("jdk.ObjectAllocationInNewTLAB", {.at = 1, .stack = {"a.Tlab.beside"}}, {{"tlabSize", 2}});
  builder.event("jdk.ObjectAllocationSample", {.at = 1, .stack = {"a.Sample.run"}}, {{"weight", 4}})
      .next_chunk();
  builder.event("jdk.ObjectAllocationInNewTLAB", {.at = 2, .stack = {"a.Tlab.late"}}, {{"tlabSize", 8}});
  EXPECT_EQ(export_collapsed(builder, {"--profile", "alloc"}).out, "a.Sample.run 4\n");

  const Outcome fleet = run_jfr({"export", "--format", "collapsed", "--profile", "alloc",
                                 testdata("shop-8.jfr"), testdata("shop.jfr")});
  EXPECT_THAT(fleet.err,
              HasSubstr("for some JVMs the alloc profile comes from jdk.ObjectAllocationInNewTLAB"));
}

TEST(ExportCollapsed, CountsParksOnLocksButNotIdleOnes) {
  RecordingBuilder builder;
  for (const std::string name : {"ReentrantLock$NonfairSync", "AbstractQueuedSynchronizer$ConditionObject"}) {
    builder.event("jdk.ThreadPark", {.duration = 7, .stack = {"a.B.on" + name.substr(0, 9)}},
                  {{"parkedClass", builder.java_class("java.util.concurrent.locks." + name)}});
  }
  EXPECT_EQ(export_collapsed(builder, {"--profile", "lock"}).out, "a.B.onReentrant 7\n");
}

TEST(ExportCollapsed, NamesNativeFramesByTheirSymbols) {
  RecordingBuilder builder;
  Writer& writer = builder.writer();
  writer.add_sample(RecordingBuilder::time_at(0), writer.add_thread("gc", 0),
                    writer.add_stack_trace({{"libjvm.so", "Heap::collect", "()L;", 0, "C++"},
                                            {"", "start_thread", "()L;", 0, "Native"}}));
  EXPECT_EQ(export_collapsed(builder).out, "start_thread;Heap::collect 1\n");
}

TEST(ExportCollapsedThreaded, AddsUpToWhatQueryGivesWithAnyJobs) {
  const std::tuple<const char*, const char*, const char*> cases[] = {
      {"shop-chunks.jfr", "cpu", "SELECT COUNT(*) AS total FROM ExecutionSample"},
      {"shop-chunks.jfr", "alloc", "SELECT SUM(weightInRecording) AS total FROM ObjectAllocationSample"},
      {"shop-17.jfr", "lock", "SELECT SUM(duration) AS total FROM JavaMonitorEnter"},
  };
  for (const auto& [name, profile, query] : cases) {
    SCOPED_TRACE(query);
    const auto collapse = [file = testdata(name), kind = profile](const char* jobs) {
      return jfr_output({"export", "--format", "collapsed", "--profile", kind, "--jobs", jobs, file});
    };
    const std::string stacks = collapse("4");
    EXPECT_TRUE(same_text(stacks, collapse("1")));
    int64_t total = 0;
    for (const std::string& line : lines_of(stacks)) total += std::stoll(line.substr(line.rfind(' ')));
    EXPECT_EQ(std::to_string(total),
              lines_of(jfr_output({"query", "--format", "csv", query, testdata(name)})).at(1));
  }
}

// As much of profile.proto as the tests look at.
struct DecodedPprof {
  struct Sample {
    std::vector<uint64_t> locations;
    std::vector<int64_t> values;
    std::vector<std::map<uint32_t, uint64_t>> labels;
  };
  using Numbers = std::map<uint32_t, uint64_t>;  // A message of varints, by field.

  static Numbers numbers_of(protozero::pbf_reader message) {
    Numbers numbers;
    while (message.next()) numbers[message.tag()] = message.get_uint64();
    return numbers;
  }

  explicit DecodedPprof(const std::string& gzipped) {
    const std::string bytes = run_program({"gzip", "-d"}, {.input = gzipped}).out;
    for (protozero::pbf_reader profile(bytes); profile.next();) {
      if (profile.tag() == 1) {
        sample_types.push_back(numbers_of(profile.get_message()));
      } else if (profile.tag() == 2) {
        add_sample(profile.get_message());
      } else if (profile.tag() == 4) {
        add_location(profile.get_message());
      } else if (profile.tag() == 5) {
        Numbers function = numbers_of(profile.get_message());
        functions[function[1]] = function;
      } else if (profile.tag() == 6) {
        strings.push_back(profile.get_string());
      } else if (profile.tag() == 12) {
        period = profile.get_int64();
      } else if (profile.tag() == 10) {
        duration_nanos = profile.get_int64();
      } else {
        profile.skip();
      }
    }
  }

  void add_sample(protozero::pbf_reader message) {
    for (Sample& sample = samples.emplace_back(); message.next();) {
      if (message.tag() == 1) {
        for (const uint64_t id : message.get_packed_uint64()) sample.locations.push_back(id);
      } else if (message.tag() == 2) {
        for (const int64_t value : message.get_packed_int64()) sample.values.push_back(value);
      } else {
        sample.labels.push_back(numbers_of(message.get_message()));
      }
    }
  }

  void add_location(protozero::pbf_reader message) {
    message.next(1);
    const uint64_t id = message.get_uint64();
    message.next(4);
    lines[id] = numbers_of(message.get_message());
  }

  std::string function_text(uint64_t location, uint32_t field) const {
    return strings.at(functions.at(lines.at(location).at(1)).at(field));
  }
  std::vector<std::string> pairs_of(const std::vector<Numbers>& messages) const {
    std::vector<std::string> pairs;
    pairs.reserve(messages.size());
    for (const Numbers& message : messages)
      pairs.push_back(strings.at(message.at(1)) + '/' + strings.at(message.at(2)));
    return pairs;
  }

  std::vector<std::string> strings;
  std::vector<Numbers> sample_types;
  std::vector<Sample> samples;
  std::map<uint64_t, Numbers> lines;  // By location.
  std::map<uint64_t, Numbers> functions;
  int64_t duration_nanos = 0;
  int64_t period = 0;
};

TEST(ExportPprof, HasUnitsFunctionsLinesAndLabels) {
  RecordingBuilder builder;
  builder.event("jdk.ThreadStart", {}, {{"thread", builder.thread("main")}});
  for (const int weight : {100, 50}) {
    builder.event("jdk.ObjectAllocationSample",
                  {.thread = "main", .stack = {"p.Cart$Item.add(I)V:12", "p.Main.run:3"}},
                  {{"objectClass", builder.java_class("[B")}, {"weight", weight}});
  }
  const DecodedPprof profile(jfr_output({"export", "--format", "pprof", "--by-thread", "-"},
                                        {.input = builder.next_chunk(2000).bytes()}));
  EXPECT_EQ(profile.strings.at(0), "");
  EXPECT_EQ(profile.duration_nanos, 2000);
  EXPECT_THAT(profile.pairs_of(profile.sample_types), ElementsAre("events/count", "alloc_space/bytes"));
  ASSERT_EQ(profile.samples.size(), 1);
  const DecodedPprof::Sample& sample = profile.samples[0];
  EXPECT_THAT(sample.values, ElementsAre(2, 150));
  EXPECT_THAT(profile.pairs_of(sample.labels), ElementsAre("class/byte[]", "thread/main"));
  ASSERT_EQ(sample.locations.size(), 2);
  EXPECT_EQ(profile.function_text(sample.locations[0], 2), "p.Cart$Item.add(int)");
  EXPECT_EQ(profile.function_text(sample.locations[0], 4), "p/Cart.java");
  EXPECT_EQ(profile.lines.at(sample.locations[0]).at(2), 12);
  EXPECT_EQ(profile.function_text(sample.locations[1], 2), "p.Main.run()");
}

TEST(ExportPprof, HasThePeriodAndTellsCpuFromWallTime) {
  const auto profile_of = [](const char* kind) {
    return DecodedPprof(jfr_output({"export", "--format", "pprof", "--profile", kind, testdata("shop.jfr")}));
  };
  const DecodedPprof cpu = profile_of("cpu");
  const DecodedPprof wall = profile_of("wall");
  EXPECT_THAT(cpu.pairs_of(cpu.sample_types), ElementsAre("samples/count", "cpu/nanoseconds"));
  EXPECT_THAT(wall.pairs_of(wall.sample_types), ElementsAre("samples/count", "wall/nanoseconds"));
  EXPECT_EQ(cpu.period, 10'000'000) << "that of the profile settings";
}

TEST(ExportPprof, HasTheCpuThatTheProcessUsedHoweverFewTheSamples) {
  RecordingBuilder builder;
  builder.event("jdk.CPUInformation", {}, {{"hwThreads", 4}});
  for (int64_t tenth = 0; tenth <= 100; ++tenth) {
    if (tenth < 100) builder.sample(tenth * 100'000'000 + 1, "main", {"p.Main.run"});
    if (tenth % 10 == 0) builder.event("jdk.CPULoad", {.at = tenth * 100'000'000}, {{"jvmUser", 0.25}});
  }
  builder.event(
      "jdk.ActiveSetting", {},
      {{"id", builder.writer().type_id("jdk.ExecutionSample")}, {"name", "period"}, {"value", "20 ms"}});
  const DecodedPprof profile(jfr_output({"export", "--format", "pprof", "-"}, {.input = builder.bytes()}));
  EXPECT_THAT(profile.samples.at(0).values, ElementsAre(100, 10'000'000'000));
}

TEST(ExportPprof, AgreesWithTheJdksHotMethods) {
  const DecodedPprof profile(jfr_output({"export", "--format", "pprof", testdata("shop.jfr")}));
  std::map<std::string, int64_t> flat;
  for (const DecodedPprof::Sample& sample : profile.samples) {
    flat[profile.function_text(sample.locations.at(0), 2)] += sample.values.at(0);
  }
  const std::string views = expected_output("shop/all-views.txt");
  const std::vector<std::string> table =
      lines_of(views.substr(views.find("Java Methods that Execute the Most")));
  const size_t name_width = table.at(3).find(' ');
  int compared = 0;
  for (size_t row = 4; !table.at(row).empty(); ++row) {
    const std::string name(trim(table[row].substr(0, name_width)));
    if (name.find("...") != std::string::npos || name.find("0x") != std::string::npos) continue;
    EXPECT_EQ(flat[name], std::stoll(table[row].substr(name_width))) << name;
    ++compared;
  }
  EXPECT_GT(compared, 3);
}

class ExportEvents : public ::testing::Test {
 protected:
  Outcome run(const std::string& format, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"export", "--format", format, "--output", "out"});
    return run_jfr(arguments, {.directory = folder_.path()});
  }
  std::string exported(const std::string& name) { return read_file(folder_ / ("out/" + name)); }

  TemporaryFolder folder_;
};

TEST_F(ExportEvents, WritesRawValuesInFlatColumns) {
  RecordingBuilder builder(std::chrono::hours(2));
  builder.writer().declare_struct("t.Range", {{"low", "int"}, {"high", "int"}});
  builder.event("t.Order", {.at = 1500, .duration = 20, .thread = "main", .stack = {"a.B.c:7", "a.B.d"}},
                {{"size", bytes_value(4096)},
                 {"note", "=1+1,\"x\""},
                 {"empty", ""},
                 {"nothing", TypedValue("String", nullptr)},
                 {"range", TypedValue("t.Range", Writer::Fields{{"low", -1}, {"high", 2}})},
                 {"list", TypedValue("int[]", Writer::Array{1, 2})},
                 {"type", builder.java_class("[I")},
                 {"load", std::nan("")}});
  builder.write(folder_ / "a.jfr");

  EXPECT_THAT(run("csv", {"a.jfr"}).err, HasSubstr("wrote 1 row to 1 file in out"));
  EXPECT_EQ(exported("t.Order.csv"),
            "source_file,startTime,duration,eventThread,eventThread_osThreadId,eventThread_javaThreadId,"
            "stackTrace,stackTrace_truncated,size,note,empty,nothing,range_low,range_high,list,type,load\n"
            "a.jfr,2024-01-01T00:00:00.000001500Z,20,main,101,1,\"a.B.c:7;a.B.d\",false,4096,"
            "\"'=1+1,\"\"x\"\"\",\"\",,-1,2,\"[1,2]\",int[],NaN\n");
  run("ndjson", {"--stack-depth", "1", "a.jfr"});
  EXPECT_EQ(nlohmann::json::parse(exported("t.Order.ndjson")), nlohmann::json::parse(R"({
      "source_file": "a.jfr", "startTime": "2024-01-01T00:00:00.000001500Z", "duration": 20,
      "eventThread": "main", "eventThread_osThreadId": 101, "eventThread_javaThreadId": 1,
      "stackTrace": "a.B.c:7", "stackTrace_truncated": false, "size": 4096, "note": "=1+1,\"x\"", "empty": "",
      "nothing": null, "range_low": -1, "range_high": 2, "list": [1, 2], "type": "int[]", "load": null})"));
}

TEST_F(ExportEvents, UnitesTheFieldsOfTypesThatShareAName) {
  RecordingBuilder first;
  first.declare("t.E", {{"id", "long"}, {"old", "long"}}).event("t.E", {}, {{"id", 1}, {"old", 2}});
  first.write(folder_ / "1.jfr");
  RecordingBuilder second;
  second.declare("t.E", {{"OLD", "long"}, {"id", "String"}, {"source_file", "long"}});
  second.event("t.E", {}, {{"OLD", 3}, {"id", "x"}, {"source_file", 4}}).write(folder_ / "2.jfr");
  run("csv", {"1.jfr", "2.jfr"});
  EXPECT_EQ(exported("t.E.csv"),
            "source_file,startTime,id,old,OLD_2,id_2,source_file_2\n"
            "1.jfr,2024-01-01T00:00:00.000000000Z,1,2,,,\n"
            "2.jfr,2024-01-01T00:00:00.000000000Z,,,3,x,4\n");
}

TEST_F(ExportEvents, KeepsHostileTypesInsideTheFolder) {
  ChunkBuilder chunk;
  chunk.type("t.Node", {"t.Node* next", "t.Node*[] all", "int value"});
  const std::vector<std::string> names{"../up", "a/b", "a_b", "A_B", "-rf", "*", std::string(300, 'x')};
  for (const std::string& name : names) {
    chunk.event_type(name, {kStartTimeField, "t.Node* node"});
    chunk.event(name, Wire().varint(0).varint(7));
  }
  chunk.checkpoint({{"t.Node", {{7, Wire().varint(7).varint(1).varint(7).varint(5)}}}});
  write_file(folder_ / "a.jfr", chunk.bytes());
  EXPECT_EQ(run("ndjson", {"a.jfr"}).status, 0);
  EXPECT_THAT(list_folder(folder_.path()), ElementsAre("a.jfr", "out"));
  EXPECT_THAT(
      list_folder(folder_ / "out"),
      ::testing::UnorderedElementsAre(".jfr-export", "A_B.ndjson", "_.ndjson", "_._up.ndjson", "_rf.ndjson",
                                      "a_b_2.ndjson", "a_b_3.ndjson", std::string(200, 'x') + ".ndjson"));
  EXPECT_EQ(nlohmann::json::parse(exported("_rf.ndjson"))["node_value"], 5);
}

TEST_F(ExportEvents, HasARowForEachEventThatTheJdkCounts) {
  run("ndjson", {"--jobs", "3", testdata("shop-chunks.jfr")});
  size_t types = 0;
  for (const std::string& line : lines_of(expected_output("shop-chunks/summary.txt"))) {
    const std::vector<std::string> cells = split_list(line, ' ');
    if (cells.size() != 3 || parse_integer(cells[1]).value_or(0) == 0 ||
        cells[0].find('.') == std::string::npos || cells[0] == "jdk.Metadata" ||
        cells[0] == "jdk.Checkpoint") {
      continue;
    }
    const std::vector<std::string> rows = lines_of(exported(cells[0] + ".ndjson"));
    EXPECT_EQ(std::to_string(rows.size()), cells[1]) << cells[0];
    EXPECT_TRUE(nlohmann::json::accept(rows.back())) << rows.back();
    ++types;
  }
  EXPECT_EQ(list_folder(folder_ / "out").size(), types + 1);  // And their list.
}

TEST_F(ExportEvents, WritesOnlyTheChosenTypes) {
  EXPECT_EQ(
      run_jfr({"export", "--format", "csv", "--events", "Order,CPULoad", "--output", folder_ / "out", "-"},
              {.input = read_file(testdata("shop.jfr"))})
          .status,
      0);
  EXPECT_THAT(list_folder(folder_ / "out"), ElementsAre(".jfr-export", "jdk.CPULoad.csv", "shop.Order.csv"));
}

TEST_F(ExportEvents, RefusesWhatItCannotDoAndLeavesNothing) {
  const std::string shop = testdata("shop.jfr");
  const std::tuple<std::vector<std::string>, int, const char*> cases[] = {
      {{"export", shop}, 2, "missing --format"},
      {{"export", "--format", "csv", shop}, 2, "missing --output"},
      {{"export", "--format", "csv", "--lines", "--output", "out", shop}, 2, "are for collapsed and pprof"},
      {{"export", "--format", "pprof", "--events", "X", shop}, 2, "are for csv, ndjson and parquet"},
      {{"export", "--format", "csv", "--events", "Ordr", "--output", "out", shop},
       1,
       "did you mean 'shop.Order'"},
      {{"export", "--format", "csv", "--output", source_path("dev"), shop}, 1, "could not make the folder"},
      {{"export", "--format", "pprof", "--profile", "native", "--output", "out", shop}, 1, "--nativemem"},
  };
  for (const auto& [arguments, status, message] : cases) {
    const Outcome outcome = run_jfr(arguments, {.directory = folder_.path()});
    EXPECT_EQ(outcome.status, status) << outcome;
    EXPECT_THAT(outcome.err, HasSubstr(message));
    EXPECT_THAT(list_folder(folder_.path()), ElementsAre());
  }
}

TEST(ExportToAFile, CompressesCollapsedStacksByTheName) {
  const TemporaryFolder folder;
  jfr_output({"export", "--format", "collapsed", "--output", folder / "stacks.gz", testdata("shop.jfr")});
  const Outcome unpacked = run_program({"gzip", "-dc", folder / "stacks.gz"});
  EXPECT_EQ(unpacked.status, 0) << unpacked;
  EXPECT_EQ(unpacked.out, jfr_output({"export", "--format", "collapsed", testdata("shop.jfr")}));
}

}  // namespace
}  // namespace jfr
