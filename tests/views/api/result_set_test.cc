#include <gmock/gmock.h>

#include "jfr/query.h"
#include "tests/support/expected.h"
#include "tests/support/files.h"
#include "tests/support/reading.h"
#include "tests/support/recording_builder.h"
#include "tests/support/text.h"

namespace jfr {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string three_uploads() {
  RecordingBuilder builder;
  const RecordingBuilder::Stack stack{"a.B.c:1", "a.B.d:2"};
  builder.event("shop.Upload", {.at = 1000, .duration = 2'000'000, .thread = "io", .stack = stack},
                {{"size", bytes_value(1024)}, {"done", true}, {"ratio", 0.5}});
  builder.next_chunk();
  builder.event("shop.Upload", {.at = 3'000'000, .duration = 4'000'000, .thread = "io"},
                {{"size", bytes_value(2048)}, {"done", false}, {"ratio", 1.5}});
  builder.event("shop.Upload", {.at = 8'000'000}, {{"size", bytes_value(7)}, {"done", true}, {"ratio", 0.0}});
  return builder.bytes();
}

ResultSet query_uploads(std::string_view query) {
  return ResultSet::of_query(Recording::from_bytes(three_uploads()), query);
}

TEST(ResultSet, CellsKeepTheirTypesAfterTheRecordingIsGone) {
  const ResultSet rows = query_uploads(
      "SELECT startTime, duration, eventThread, size, done, ratio, stackTrace FROM Upload ORDER BY 1");
  ASSERT_EQ(rows.row_count(), 3U);
  EXPECT_EQ(std::get<TimePoint>(rows.cell(0, 0)), TimePoint(RecordingBuilder::kStartNanos * 1ns + 1000ns));
  EXPECT_EQ(std::get<std::chrono::nanoseconds>(rows.cell(0, 1)), 2ms);
  EXPECT_EQ(std::get<std::string>(rows.cell(0, 2)), "io");
  EXPECT_EQ(std::get<int64_t>(rows.cell(0, 3)), 1024);
  EXPECT_TRUE(std::get<bool>(rows.cell(0, 4)));
  EXPECT_EQ(std::get<double>(rows.cell(0, 5)), 0.5);
  EXPECT_THAT(std::get<std::vector<std::string>>(rows.cell(0, 6)),
              ElementsAre(HasSubstr("a.B.c("), HasSubstr("a.B.d(")));
  EXPECT_TRUE(std::holds_alternative<std::monostate>(rows.cell(2, 2)));
  EXPECT_EQ(rows.text(1, 1), "4.00 ms");
}

TEST(ResultSet, FormatsAnAggregate) {
  const ResultSet rows = query_uploads("SELECT COUNT(*) AS n, SUM(size) AS total FROM Upload");
  EXPECT_THAT(rows.headings(), ElementsAre("n", "total"));
  EXPECT_THAT(lines_of(rows.format("csv")),
              ElementsAre(::testing::StartsWith("n,total"), ::testing::StartsWith("3,3079")));
  EXPECT_THAT(rows.format("json"), HasSubstr("\"total\": 3079"));
  EXPECT_THAT(rows.format("markdown"), HasSubstr("| 3.0 kB |"));
}

TEST(ResultSet, AViewIsTheTableThatTheJdkPrints) {
  EXPECT_THAT(ResultSet::view_names(), ::testing::Contains("hot-methods"));
  // Rows that tie may come in any order.
  EXPECT_THAT(lines_of(ResultSet::of_view(Recording::open(testdata("shop-17.jfr")), "hot-methods").format()),
              ::testing::UnorderedElementsAreArray(lines_of(expected_output("shop-17/hot-methods.txt"))));
}

TEST(ResultSet, MistakesThrow) {
  EXPECT_THAT(
      message_thrown_by([] { ResultSet::of_view(Recording::open(testdata("shop.jfr")), "hot-method"); }),
      HasSubstr("did you mean 'hot-methods'"));
  EXPECT_THAT(message_thrown_by([] { query_uploads("SELECT sise FROM Upload"); }), HasSubstr("'size'"));
  const ResultSet rows = query_uploads("SELECT size FROM Upload");
  EXPECT_THAT(message_thrown_by([&] { rows.cell(3, 0); }), HasSubstr("no cell at row 3"));
  EXPECT_THAT(message_thrown_by([&] { rows.text(0, 1); }), HasSubstr("column 1"));
  EXPECT_THAT(message_thrown_by([&] { rows.format("jsno"); }), HasSubstr("did you mean 'json'"));
}

TEST(ResultSet, OneRecordingAnswersManyQuestions) {
  Recording recording = Recording::from_bytes(three_uploads());
  const auto count = [&] { return ResultSet::of_query(recording, "SELECT COUNT(*) FROM Upload").text(0, 0); };
  EXPECT_EQ(count(), "3");
  int events = 0;
  recording.for_each_event([&](const Event&) {
    ++events;
    EXPECT_THAT(message_thrown_by(count), HasSubstr("its own handler"));
  });
  EXPECT_EQ(events, 3);
  EXPECT_EQ(count(), "3");
}

TEST(ResultSet, AContextTakesItsSecondPassAfterOthers) {
  // Modern.java serves 200 requests, each with a trace id of its own.
  Recording recording = Recording::open(testdata("modern.jfr"));
  EXPECT_EQ(ResultSet::of_query(recording, "SELECT COUNT(*) FROM modern.Request").text(0, 0), "200");
  EXPECT_EQ(ResultSet::of_query(recording, "SELECT UNIQUE(context.traceId) FROM modern.Query").text(0, 0),
            "200");
}

TEST(ResultSet, DamageThrowsUnlessItHasAHandler) {
  const std::string damaged = three_uploads() + "not a chunk";
  const char* const count = "SELECT COUNT(*) FROM Upload";
  EXPECT_THROW(ResultSet::of_query(Recording::from_bytes(damaged), count), DamagedRecording);

  int places = 0;
  Recording recording = Recording::from_bytes(damaged, {.on_damage = [&](const std::string&) { ++places; }});
  EXPECT_EQ(std::get<int64_t>(ResultSet::of_query(recording, count).cell(0, 0)), 3);
  EXPECT_EQ(places, 1);
}

TEST(ResultSet, AnEmptyViewSaysWhy) {
  std::string heard;
  Recording recording =
      Recording::from_bytes(three_uploads(), {.on_warning = [&](const std::string& text) { heard += text; }});
  EXPECT_EQ(ResultSet::of_view(recording, "gc").row_count(), 0U);
  EXPECT_THAT(heard, HasSubstr("GarbageCollection"));
}

}  // namespace
}  // namespace jfr
