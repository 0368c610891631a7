// Chunks that are legal but odd, or damaged in ways that have broken other readers.
#include "libformat/reader/chunk.h"

#include <gmock/gmock.h>

#include "libformat/reader/names.h"
#include "tests/support/chunk_builder.h"
#include "tests/support/reading.h"

namespace jfr::reader {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class OddChunkTest : public testing::Test {
 protected:
  OddChunkTest() {
    chunk_.jdk_types();
    chunk_.event_type("t.E", {kStartTimeField, "jdk.types.Symbol* name"});
  }

  size_t refer_to(uint64_t key) { return chunk_.event("t.E", Wire().varints({0, key})); }
  static ChunkBuilder::Pool symbol(uint64_t key, std::string_view text) {
    return {"jdk.types.Symbol", {{key, Wire().text(text)}}};
  }
  static Reading names_in(const std::string& bytes) {
    return read_events(bytes, [](const Event& event) { return event["name"].as_string().value_or("null"); });
  }
  // Of a chunk that must be sound.
  std::vector<std::string> names() const {
    const Reading reading = names_in(chunk_.bytes());
    EXPECT_EQ(reading.damage, "");
    return reading.events;
  }

  ChunkBuilder chunk_;
};

TEST_F(OddChunkTest, AChainThatLoopsOrLeavesTheChunkIsReportedAndSearchedAround) {
  refer_to(1);
  refer_to(2);
  const ChunkBuilder start = chunk_;
  // The first checkpoint takes 17 bytes, and an event 4.
  for (const auto& [delta, cause] : std::vector<std::pair<int64_t, const char*>>{{17, "loop"},
                                                                                 {1 << 20, "outside"},
                                                                                 {-70, "outside"},
                                                                                 {INT64_MIN, "outside"},
                                                                                 {-4, "another kind"}}) {
    chunk_ = start;
    chunk_.checkpoint({symbol(1, "first")}, delta);
    chunk_.checkpoint({symbol(2, "second")});
    const Reading reading = names_in(chunk_.bytes());
    EXPECT_THAT(reading.events, ElementsAre("first", "second"));
    EXPECT_THAT(reading.damage, HasSubstr(cause));
  }
}

TEST_F(OddChunkTest, AHeaderThatPointsAtNoCheckpointLosesNoConstant) {
  refer_to(1);
  chunk_.checkpoint({symbol(1, "found")});
  const Reading reading =
      names_in(chunk_.bytes([](ChunkHeader& header) { header.checkpoint_offset = header.size; }));
  EXPECT_THAT(reading.events, ElementsAre("found"));
  EXPECT_THAT(reading.damage, HasSubstr("outside"));
}

TEST_F(OddChunkTest, AChunkThatIsOnlyAHeaderCostsNoOther) {
  refer_to(1);
  const std::string header = chunk_
                                 .bytes([](ChunkHeader& edited) {
                                   edited.size = ChunkHeader::kSize;
                                   edited.metadata_offset = 0;
                                 })
                                 .substr(0, ChunkHeader::kSize);
  const std::string later = chunk_.bytes([](ChunkHeader& edited) { edited.start_nanos += kNanosPerMinute; });
  EXPECT_THAT(names_in(chunk_.bytes() + header + later).events, ElementsAre("null", "null"));
  EXPECT_THROW(names_in(header), Error);
}

TEST_F(OddChunkTest, EmptyPoolsAndCheckpointsAreFine) {
  refer_to(1);
  chunk_.checkpoint({{"java.lang.Thread", {}}, symbol(1, "kept"), {"java.lang.Class", {}}});
  chunk_.checkpoint({});
  EXPECT_THAT(names(), ElementsAre("kept"));
}

TEST_F(OddChunkTest, KeysHaveSixtyFourBitsAndNoneIsSpecial) {
  std::vector<std::string> expected;
  for (const uint64_t key : {uint64_t{0}, uint64_t{1}, uint64_t{1} << 32, (uint64_t{1} << 32) + 1,
                             uint64_t{1} << 63, UINT64_MAX}) {
    refer_to(key);
    chunk_.checkpoint({symbol(key, expected.emplace_back(std::to_string(key)))});
  }
  refer_to(uint64_t{1} << 33);
  expected.emplace_back("null");
  EXPECT_EQ(names(), expected);
}

TEST_F(OddChunkTest, OfDuplicatesTheEarliestCheckpointAndItsLastEntryWin) {
  refer_to(1);
  chunk_.checkpoint({{"jdk.types.Symbol", {{1, Wire().text("a")}, {1, Wire().text("b")}}}});
  chunk_.checkpoint({symbol(1, "c")});
  EXPECT_THAT(names(), ElementsAre("b"));
}

TEST_F(OddChunkTest, AFewKeysMayLieFarBelowConsecutiveOnes) {
  std::vector<std::string> expected;
  for (const uint64_t key : {5, 9000, 9001, 9003, 7000, 9004, 9005}) {
    refer_to(key);
    chunk_.checkpoint({symbol(key, expected.emplace_back(std::to_string(key)))});
    chunk_.checkpoint({symbol(key, "later")});
  }
  for (const uint64_t missing : {6, 8999, 9002, 9006}) {
    refer_to(missing);
    expected.emplace_back("null");
  }
  EXPECT_EQ(names(), expected);
}

// Short events take a faster check, which must not count the bytes of the next record.
TEST_F(OddChunkTest, AnEventThatLacksEvenItsLastByteIsDamage) {
  chunk_.event_type("t.Mixed", {kStartTimeField, "java.lang.String name", "double rate", "long count"});
  const std::string whole = Wire().varints({0}).text("abc").float64(2).varints({300}).bytes;
  for (size_t size = 0; size <= whole.size(); ++size) {
    ChunkBuilder chunk = chunk_;
    chunk.event("t.Mixed", Wire().raw(whole.substr(0, size)));
    for (int i = 0; i < 50; ++i) chunk.event("t.E", Wire().varints({0, 0}));
    const Reading reading = names_in(chunk.bytes());
    EXPECT_EQ(std::ranges::count(reading.events, "abc"), size == whole.size() ? 1 : 0) << size;
    EXPECT_EQ(reading.damage.empty(), size == whole.size()) << size;
  }
}

TEST_F(OddChunkTest, NoConstantCarriesOverToTheNextChunk) {
  refer_to(1);
  const std::string without = chunk_.bytes();
  chunk_.checkpoint({symbol(1, "own")});
  EXPECT_THAT(names_in(chunk_.bytes() + without).events, ElementsAre("own", "null"));
}

TEST_F(OddChunkTest, AnUnreadablePoolCostsOnlyTheRestOfItsCheckpoint) {
  for (const uint64_t key : {1, 2, 3}) refer_to(key);
  chunk_.checkpoint({symbol(1, "other")});
  chunk_.checkpoint({symbol(2, "before"), {"t.Undeclared", {{1, Wire().byte(0)}}}, symbol(3, "after")});
  const Reading reading = names_in(chunk_.bytes());
  EXPECT_THAT(reading.events, ElementsAre("other", "before", "null"));
  EXPECT_THAT(reading.damage, HasSubstr("undeclared type"));
}

TEST_F(OddChunkTest, ReadingResumesAtTheCheckpointAfterARecordWithoutASize) {
  refer_to(1);
  chunk_.raw(std::string(2, '\0'));
  refer_to(2);
  chunk_.checkpoint({symbol(1, "before"), symbol(2, "lost"), symbol(3, "after")});
  refer_to(3);
  const Reading reading = names_in(chunk_.bytes());
  EXPECT_THAT(reading.events, ElementsAre("before", "after"));
  EXPECT_THAT(reading.damage, HasSubstr("the next 6 bytes"));
}

TEST_F(OddChunkTest, SizesAndIdsMayBePaddedAndUndeclaredEventsAreSkipped) {
  for (size_t size_width = 1; size_width <= kLongestVarint; ++size_width) {
    for (size_t id_width = 1; id_width <= kLongestVarint; ++id_width) {
      chunk_.raw(Wire()
                     .padded(size_width + id_width + 2, size_width)
                     .padded(chunk_.id("t.E"), id_width)
                     .varints({0, 1})
                     .bytes);
      chunk_.record(732, Wire().raw("\xFF\xFF"));
    }
  }
  chunk_.checkpoint({symbol(1, "x")});
  EXPECT_EQ(names(), std::vector<std::string>(81, "x"));
}

TEST_F(OddChunkTest, StringsAndWrappersInACircleAreNull) {
  chunk_.simple_type("t.Loop", "t.Loop* inner");
  chunk_.event_type("t.Wrapped", {kStartTimeField, "t.Loop* name"});
  refer_to(1);
  chunk_.event("t.Wrapped", Wire().varints({0, 1}));
  chunk_.checkpoint({{"jdk.types.Symbol", {{1, Wire().pooled_text(1)}}},
                     {"java.lang.String", {{1, Wire().pooled_text(2)}, {2, Wire().pooled_text(1)}}},
                     {"t.Loop", {{1, Wire().varint(1)}}}});
  EXPECT_THAT(names(), ElementsAre("null", "null"));
}

TEST_F(OddChunkTest, StructuresInACircleCanBeFollowed) {
  chunk_.type("t.Node", {"t.Node* next", "java.lang.String name"});
  chunk_.event_type("t.Ring", {kStartTimeField, "t.Node* node"});
  chunk_.event("t.Ring", Wire().varints({0, 1}));
  chunk_.checkpoint({{"t.Node", {{1, Wire().varint(2).text("a")}, {2, Wire().varint(1).text("b")}}}});
  const auto fourth = [](const Event& event) {
    return event["node.next.next.next.name"].as_string().value();
  };
  EXPECT_THAT(read_events(chunk_.bytes(), fourth).events, ElementsAre("b"));
}

TEST_F(OddChunkTest, NumbersAreCutToTheirDeclaredWidth) {
  chunk_.event_type("t.N", {kStartTimeField, "int a", "int b", "short c", "int d @Unsigned", "byte e"});
  chunk_.event("t.N", Wire().varints({0, UINT32_MAX, UINT64_MAX, 0x18000, UINT64_MAX}).byte(0x80));
  const Reading reading = read_events(chunk_.bytes(), [](const Event& event) {
    std::string numbers;
    for (const char* name : {"a", "b", "c", "d", "e"}) {
      numbers += std::to_string(event[name].as_integer().value()) + ' ';
    }
    return numbers;
  });
  EXPECT_THAT(reading.events, ElementsAre("-1 -1 -32768 4294967295 -128 "));
}

std::string time_thread_and_frames(const Event& event) {
  std::string text = std::to_string(event.start_time().time_since_epoch().count() % 1000) + '+' +
                     std::to_string(event.duration().count()) + ' ' + event.thread_name().value_or("null");
  for (const StackFrame& frame : event.stack_trace()) {
    text += ' ' + frame.class_name + '.' + frame.method_name + frame.descriptor + ':' +
            std::to_string(frame.line);
  }
  return text;
}

TEST_F(OddChunkTest, AStandardNameMayHaveOtherFields) {
  chunk_.event_type("jdk.ExecutionSample", {"java.lang.String stackTrace", "long sampledThread",
                                            "double duration", kThreadField, kStartTimeField});
  chunk_.event_type("jdk.CPULoad", {});
  chunk_.event("jdk.ExecutionSample", Wire().text("no stack").varint(1).float64(1).varints({1, 42}));
  chunk_.event("jdk.CPULoad", Wire());
  chunk_.checkpoint({{"java.lang.Thread", {{1, Wire().text("native").varint(9).null_text().varint(0)}}}});
  const Reading reading = read_events(chunk_.bytes(), time_thread_and_frames);
  EXPECT_THAT(reading.events, ElementsAre("0+0 null", "42+0 native"));
  EXPECT_EQ(reading.damage, "");
}

TEST(OddFrames, MayBeKeysWithOtherFieldsAndMissingMethods) {
  ChunkBuilder chunk;
  chunk.type("java.lang.Class", {"java.lang.String name"});
  chunk.type("jdk.types.Method",
             {"java.lang.String descriptor", "java.lang.String name", "java.lang.Class type"});
  chunk.type("jdk.types.StackFrame", {"int lineNumber", "jdk.types.Method* method"});
  chunk.type("jdk.types.StackTrace", {"jdk.types.StackFrame*[] frames"});
  chunk.event_type("t.E", {kStackTraceField, kDurationField, kStartTimeField});
  chunk.event("t.E", Wire().varints({1, 5, 7}));
  chunk.checkpoint({{"jdk.types.StackTrace", {{1, Wire().varints({3, 1, 2, 3})}}},
                    {"jdk.types.StackFrame", {{1, Wire().varints({12, 1})}, {2, Wire().varints({13, 99})}}},
                    {"jdk.types.Method", {{1, Wire().text("(L").text("c").text("a/B")}}}});
  EXPECT_THAT(read_events(chunk.bytes(), time_thread_and_frames).events,
              ElementsAre("7+5 null a.B.c(L:12 .:13 .:-1"));
}

TEST(Names, ADescriptorThatDoesNotParseStillGivesText) {
  const std::string unknown = "<unknown-descriptor-type>";
  const std::vector<std::pair<const char*, std::string>> cases{
      {"(I[[Ljava/util/Map$Entry;Z)V", "int, Map$Entry[][], boolean"},
      {"", ""},
      {"(", ""},
      {")", ""},
      {"(J", "long"},
      {"(Ljava/lang/String)V", "String"},
      {"(L", ""},
      {"([)V", unknown + "[]"},
      {"(QI)V", unknown + ", int"},
  };
  for (const auto& [descriptor, list] : cases) EXPECT_EQ(parameter_list(descriptor), list) << descriptor;
}

}  // namespace
}  // namespace jfr::reader
