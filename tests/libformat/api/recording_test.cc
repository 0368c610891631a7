#include "jfr/recording.h"

#include <gmock/gmock.h>

#include <map>
#include <sstream>
#include <thread>

#include "libformat/base/error.h"
#include "tests/support/chunk_builder.h"
#include "tests/support/expected.h"
#include "tests/support/files.h"
#include "tests/support/random_recording.h"
#include "tests/support/reading.h"
#include "tests/support/recording_builder.h"
#include "tests/support/text.h"

namespace jfr {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

std::string three_types_in_two_chunks() {
  RecordingBuilder builder;
  builder.event("t.Long", {.at = 0, .duration = 50}).event("t.First", {.at = 10}).event("u.Tied", {.at = 50});
  builder.next_chunk().event("t.First", {.at = 5});
  return builder.bytes();
}

std::vector<std::string> type_names_in(Recording& recording, std::string_view types) {
  std::vector<std::string> names;
  recording.for_each_event(types, [&](const Event& event) { names.emplace_back(event.type_name()); });
  return names;
}

void with_only_event(const std::string& bytes, const Recording::EventHandler& check) {
  int events = 0;
  Recording::from_bytes(bytes).for_each_event([&](const Event& event) {
    ++events;
    check(event);
  });
  EXPECT_EQ(events, 1);
}

TEST(RecordingApi, CountsEqualThoseOfTheJdk) {
  std::map<std::string, int> expected;
  for (const std::string& line : lines_of(expected_output("shop-chunks/summary.txt"))) {
    std::string type;
    int count = 0;
    if (std::istringstream(line) >> type >> count && count > 0 && type.find('.') != std::string::npos) {
      expected[type] = count;
    }
  }
  for (const char* record : {"jdk.Checkpoint", "jdk.Metadata"}) expected.erase(record);
  std::map<std::string, int> counts;
  Recording::open(testdata("shop-chunks.jfr")).for_each_event([&](const Event& event) {
    ++counts[std::string(event.type_name())];
  });
  EXPECT_EQ(counts, expected);
}

TEST(RecordingApi, OrdersEachChunkByEndTimeAndFiltersByGlobs) {
  std::vector<std::string> warnings;
  Recording recording =
      Recording::from_bytes(three_types_in_two_chunks(),
                            {.on_warning = [&](const std::string& text) { warnings.push_back(text); }});
  EXPECT_THAT(type_names_in(recording, "*"), ElementsAre("t.First", "t.Long", "u.Tied", "t.First"));
  EXPECT_THAT(type_names_in(recording, "Long, u.*"), ElementsAre("t.Long", "u.Tied"));
  EXPECT_THAT(warnings, ElementsAre());
  EXPECT_THAT(type_names_in(recording, "t.Frist"), ElementsAre());
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("did you mean 't.First'")));
}

TEST(RecordingApi, SeveralFilesAreReadAsOne) {
  const TemporaryFolder folder;
  Recording recording = Recording::open_all({RecordingBuilder().event("t.A", {.at = 1}).write(folder / "a"),
                                             RecordingBuilder().event("t.B", {.at = 2}).write(folder / "b")});
  EXPECT_THAT(type_names_in(recording, "*"), ElementsAre("t.A", "t.B"));
}

TEST(RecordingApi, APassCanBeEndedAndAnotherBegun) {
  Recording recording = Recording::from_bytes(three_types_in_two_chunks());
  int seen = 0;
  recording.for_each_event([&](const Event&) {
    if (++seen == 2) recording.stop();
  });
  EXPECT_EQ(seen, 2);
  // Even the reader's own kind of exception is the handler's business, and is not taken for damage.
  EXPECT_THROW(recording.for_each_event([](const Event&) { throw FormatError(0, "mine"); }), FormatError);
  EXPECT_THAT(message_thrown_by(
                  [&] { recording.for_each_event([&](const Event&) { type_names_in(recording, "*"); }); }),
              HasSubstr("its own handler"));
  EXPECT_EQ(type_names_in(recording, "*").size(), 4U);
}

TEST(RecordingApi, DamageIsThrownAfterAllThatIsReadable) {
  ChunkBuilder chunk;
  chunk.event_type("t.E", {kStartTimeField, "java.lang.String text"});
  const size_t offset = chunk.event("t.E", Wire().varint(1).byte(9));
  chunk.event("t.E", Wire().varint(2).text("sound"));
  std::vector<std::string> texts;
  try {
    Recording::from_bytes(chunk.bytes()).for_each_event([&](const Event& event) {
      texts.push_back(event["text"].as_string().value());
    });
    ADD_FAILURE() << "the damage went unreported";
  } catch (const DamagedRecording& error) {
    EXPECT_THAT(error.what(), HasSubstr(FormatError(offset + 3, "unknown string encoding 9").what()));
  }
  EXPECT_THAT(texts, ElementsAre("sound"));
}

TEST(RecordingApi, RefusesWhatIsNoRecording) {
  const auto ignore = [](const Event&) {};
  EXPECT_THAT(message_thrown_by([&] { Recording::open(testdata("missing.jfr")).for_each_event(ignore); }),
              HasSubstr("missing.jfr"));
  EXPECT_THROW(Recording::from_bytes("plain text").for_each_event(ignore), Error);
  EXPECT_THROW(Recording::open_all({}), Error);
}

TEST(RecordingApiThreaded, ResultsDoNotDependOnJobs) {
  const std::string bytes = random_recording(0).bytes + "garbage" + random_recording(1).bytes;
  const Reading alone = read_events(bytes, dump_event);
  ASSERT_GE(alone.events.size(), 30U);
  ASSERT_NE(alone.damage, "");
  for (const size_t jobs : {2, 7}) {
    const Reading reading = read_events(
        bytes,
        [caller = std::this_thread::get_id()](const Event& event) {
          EXPECT_EQ(std::this_thread::get_id(), caller);
          return dump_event(event);
        },
        jobs);
    EXPECT_EQ(reading.events, alone.events);
    EXPECT_EQ(reading.damage, alone.damage);
  }
}

TEST(EventApi, GivesTimesThreadAndFrames) {
  RecordingBuilder builder;
  builder.event("t.E",
                {.at = 7, .duration = 30, .thread = "io", .stack = {"a.b.C.d(I)V:12 [Inlined]", "E.f"}});
  with_only_event(builder.bytes(), [](const Event& event) {
    EXPECT_EQ(event.start_time(), RecordingBuilder::time_at(7));
    EXPECT_EQ(event.end_time(), RecordingBuilder::time_at(37));
    EXPECT_EQ(event.duration(), 30ns);
    EXPECT_EQ(event.thread_name(), "io");
    EXPECT_THAT(event.stack_trace(), ElementsAre(testing::FieldsAre("a.b.C", "d", "(I)V", 12, "Inlined"),
                                                 testing::FieldsAre("E", "f", "()V", -1, "Interpreted")));
  });
}

TEST(EventApi, TheThreadOfASampleIsTheSampledOne) {
  RecordingBuilder builder;
  builder.sample(0, "sampled", {});
  with_only_event(builder.bytes(), [](const Event& event) {
    EXPECT_EQ(event.thread_name(), "sampled");
    EXPECT_TRUE(event.stack_trace().empty());
  });
}

TEST(ValueApi, NullIsQuietButAMistakeThrows) {
  RecordingBuilder builder;
  builder.event("t.E", {.thread = "main"},
                {{"owner", builder.java_class("a.b.C$D")},
                 {"site", builder.method("a.B.c")},
                 {"minus", -1},
                 {"huge", {"long", UINT64_MAX, {{"Unsigned"}}}},
                 {"ages", {"long", int64_t{1} << 40, {{"Timespan", "SECONDS"}}}},
                 {"list", {"int[]", Writer::Array{1}}}});
  with_only_event(builder.bytes(), [](const Event& event) {
    EXPECT_EQ(event["owner"].as_string(), "a.b.C$D");
    EXPECT_EQ(event["owner"].type_name(), "java.lang.Class");
    EXPECT_EQ(event["site"].as_string(), "a.B.c");
    EXPECT_EQ(event["eventThread"].as_string(), "main");
    EXPECT_EQ(event["site.type.package.name"].as_string(), "a");
    EXPECT_EQ(event["huge"].as_double(), 0x1p64);
    EXPECT_EQ(event["ages"].as_duration(), std::chrono::nanoseconds::max());

    const Value null = event["owner.classLoader.name"];
    EXPECT_TRUE(null.is_null());
    EXPECT_FALSE(null.as_bool() || null.as_integer() || null.as_unsigned() || null.as_double() ||
                 null.as_string() || null.as_duration() || null.as_time());
    EXPECT_TRUE(null.elements().empty() && null.frames().empty() && null.field_names().empty());
    EXPECT_TRUE(event.has("owner.name"));
    for (const char* path : {"owner.classLoader", "nothing", "minus.x", "list.x", "owner.", ""}) {
      EXPECT_FALSE(event.has(path)) << path;
    }

    EXPECT_EQ(message_thrown_by([&] { event["owner.nmae"]; }),
              "java.lang.Class has no field 'nmae'; did you mean 'name'?");
    EXPECT_EQ(message_thrown_by([&] { event["list"].as_integer(); }),
              "a value of type int[] cannot be read as an integer");
    EXPECT_THROW(event["huge"].as_integer(), Error);
    EXPECT_THROW(event["minus"].as_unsigned(), Error);
    EXPECT_THROW(event["minus"].as_string(), Error);
    EXPECT_THROW(event["minus"].as_duration(), Error);
    EXPECT_THROW(event["owner"].frames(), Error);
  });
}

}  // namespace
}  // namespace jfr
