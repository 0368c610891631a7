#include "tests/support/files.h"
#include "tests/support/process.h"
#include "tests/support/recording_builder.h"
#include "tests/support/text.h"

namespace jfr {
namespace {

struct ManualExample {
  std::string command;
  std::string output;
};

// Each begins with "$ " in a block of code, and its command goes on until it names a recording.
std::vector<ManualExample> examples_in_manual(const std::string& page) {
  std::vector<ManualExample> examples;
  bool is_inside = false;
  for (const std::string& line : lines_of(page)) {
    if (line.starts_with("$ ")) {
      examples.push_back({line.substr(2)});
      is_inside = true;
    } else if (line == "```") {
      is_inside = false;
    } else if (is_inside && examples.back().command.find(".jfr") == std::string::npos) {
      examples.back().command += '\n' + line;
    } else if (is_inside && !line.empty()) {
      examples.back().output += line + '\n';
    }
  }
  return examples;
}

std::string without_padding(const std::string& text) {
  std::string trimmed;
  for (const std::string& line : lines_of(text)) {
    if (!line.empty()) trimmed += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return trimmed;
}

TEST(QueryCommand, TheExamplesOfTheReferencePrintWhatItShows) {
  const std::vector<ManualExample> examples = examples_in_manual(read_file(source_path("docs/queries.md")));
  EXPECT_GE(examples.size(), 10);
  for (const ManualExample& example : examples) {
    const Outcome outcome =
        run_program({"sh", "-c", "jfr() { \"$0\" \"$@\"; }; " + example.command, jfr_program()},
                    {.directory = source_path("testdata")});
    EXPECT_TRUE(same_text(without_padding(outcome.out + outcome.err), example.output)) << example.command;
  }
}

TEST(QueryCommand, CountsWhatTheProgramDid) {
  // Modern.java serves the ids 0 to 199, each with a path that ends in the id modulo 3.
  const auto rows = [](const char* query) {
    return jfr_output({"query", "--format", "csv", query, "-"}, {.input = read_file(testdata("modern.jfr"))});
  };
  EXPECT_EQ(rows("SELECT path, COUNT(*) AS n FROM modern.Request GROUP BY path ORDER BY n"),
            "Path,n\n/articles/2,66\n/articles/0,67\n/articles/1,67\n");
  EXPECT_EQ(rows("SELECT UNIQUE(context.traceId) AS n, SUM(statementId) AS ids FROM modern.Query"),
            "n,ids\n200,19900\n");
}

// Three chunks, of which only the last has a type with the field `late`.
std::string chunks_with_a_late_field() {
  RecordingBuilder builder;
  builder.declare("a.E", {{"n", "long"}})
      .event("a.E", {.at = 2}, {{"n", 2}})
      .event("a.E", {.at = 1}, {{"n", 1}});
  builder.next_chunk().event("a.E", {.at = 3}, {{"n", 3}}).next_chunk();
  return builder.declare("a.F", {{"late", "String"}}).event("a.F", {.at = 4}, {{"late", "x"}}).bytes();
}

TEST(QueryCommand, StreamedRowsAreThoseThatASortWouldHold) {
  const std::string recording = chunks_with_a_late_field();
  const auto output = [&](const char* format, const std::string& query) {
    return jfr_output({"query", "--format", format, query, "-"}, {.input = recording});
  };
  EXPECT_EQ(output("json", "SELECT n FROM E"), "[\n  {\"n\": 1},\n  {\"n\": 2},\n  {\"n\": 3}\n]\n");
  EXPECT_EQ(output("json", "SELECT n FROM E WHERE n > 3"), "[]\n");
  EXPECT_EQ(output("csv", "SELECT n, late FROM E, F"), "n,late\n1,\n2,\n3,\n,x\n");
  for (const char* format : {"csv", "json", "markdown"})
    EXPECT_EQ(output(format, "SELECT * FROM *"), output(format, "SELECT * FROM * ORDER BY startTime"));
  const Outcome misspelt = run_jfr({"query", "--json", "SELECT n, lat FROM *", "-"}, {.input = recording});
  EXPECT_EQ(misspelt.status, 1);
  EXPECT_EQ(misspelt.out, "");
}

TEST(QueryCommand, BadSyntaxIsWrongUsageAndABadNameAFailure) {
  const Outcome syntax = run_jfr({"query", "SELECT COUNT(* FROM Order", testdata("shop.jfr")});
  EXPECT_EQ(syntax.status, 2);
  EXPECT_NE(syntax.err.find("  SELECT COUNT(* FROM Order\n                 ^^^^\n"), std::string::npos)
      << syntax;
  const Outcome name = run_jfr({"query", "SELECT regoin FROM Order", testdata("shop.jfr")});
  EXPECT_EQ(name.status, 1);
  EXPECT_EQ(name.out, "");
}

TEST(QueryCommand, TheQueryMayComeLast) {
  EXPECT_EQ(jfr_output({"query", "--json", testdata("modern.jfr"), "select count(*) as n from Request"}),
            "[\n  {\"n\": 200}\n]\n");
}

TEST(QueryCommand, ExplainsTheUsualSlips) {
  const std::string shop = testdata("shop.jfr");
  const std::pair<std::vector<std::string>, const char*> cases[] = {
      {{"query", "SELECT", "region", "FROM", "Order", shop}, "put the whole query in quotes"},
      {{"query", shop}, "missing query\n"},
      {{"query", "gc", shop}, "gc is a view"},
  };
  for (const auto& [arguments, message] : cases) {
    const Outcome outcome = run_jfr(arguments);
    EXPECT_TRUE(outcome.status == 2 && outcome.err.find(message) != std::string::npos) << outcome;
  }
}

}  // namespace
}  // namespace jfr
