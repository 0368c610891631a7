// One chunk on several threads: its events in parts, and its constants in batches.
#include "libformat/reader/chunk_parts.h"

#include <gmock/gmock.h>

#include "libformat/input/input.h"
#include "libformat/reader/datum.h"
#include "tests/support/chunk_builder.h"

namespace jfr::reader {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class ChunkPartsThreaded : public testing::Test {
 protected:
  static constexpr size_t kLeastPart = 4000;

  ChunkPartsThreaded() {
    chunk_.jdk_types();
    chunk_.event_type("t.E", {kStartTimeField, "java.lang.String text"});
  }

  void add_events(size_t count) {
    for (size_t i = 0; i < count; ++i) {
      offsets_.push_back(chunk_.event("t.E", Wire().varint(i * i).text(std::string(i % 150, 'x'))));
    }
  }

  template <class Visit>
  void read(const Visit& visit) {
    Diagnostics silent;
    input::Input input(input::open_bytes(chunk_.bytes(), "test"), 4, silent);
    const auto observe = [&](const Chunk& chunk) {
      watched_.clear();
      chunk.for_each_watched_event(
          [&](const EventRecord& event) { watched_.push_back(chunk.offset_of(event.begin)); });
    };
    input.set_observer({[](const Type& type) { return type.name == "t.E"; }, observe});
    input.for_each_chunk([&](const ChunkPtr& chunk) { return visit(*chunk), true; }, [](bool) {});
    damage_ = input.damage().messages();
  }

  // Expects to find `offsets_`, and returns the number of parts that gave them.
  size_t scan_all() {
    std::vector<std::vector<size_t>> parts;
    read([&](const Chunk& chunk) {
      guesses_ = guess_parts(chunk, kLeastPart).size();
      parts = scan_in_parts(chunk, kLeastPart, [&](RecordRange records) {
        std::vector<size_t> found;
        chunk.for_each_event(TypeSet::all_events(chunk.metadata()), records, [&](const EventRecord& event) {
          found.push_back(chunk.offset_of(event.begin));
        });
        return found;
      });
    });
    std::vector<size_t> joined;
    for (const std::vector<size_t>& part : parts) joined.insert(joined.end(), part.begin(), part.end());
    EXPECT_EQ(joined, offsets_);
    EXPECT_EQ(watched_, offsets_);
    return parts.size();
  }

  ChunkBuilder chunk_;
  std::vector<size_t> offsets_;
  std::vector<size_t> watched_;  // What the observer got.
  size_t guesses_ = 0;
  std::vector<std::string> damage_;
};

TEST_F(ChunkPartsThreaded, EventsAreCutWithoutCheckpointsAndAroundThem) {
  add_events(600);  // About 48 kB.
  EXPECT_GE(scan_all(), 10U);
  chunk_.checkpoint({{"jdk.types.Symbol", {{1, Wire().text(std::string(100'000, 's'))}}}});
  add_events(600);
  EXPECT_THAT(scan_all(), testing::AllOf(testing::Ge(20U), testing::Le(26U)));
  EXPECT_THAT(damage_, ElementsAre());
}

TEST_F(ChunkPartsThreaded, TextThatLooksLikeEventsMisleadsOnlyTheGuess) {
  const std::string tail = Wire().varint(chunk_.id("t.E")).varint(7).text("decoy").bytes;
  std::string decoys;
  for (int i = 0; i < 3000; ++i) decoys += static_cast<char>(tail.size() + 1) + tail;
  offsets_.push_back(chunk_.event("t.E", Wire().varint(0).text(decoys)));
  add_events(10);
  EXPECT_EQ(scan_all(), 1U);
  EXPECT_GT(guesses_, 1U);
  EXPECT_THAT(damage_, ElementsAre());
}

TEST_F(ChunkPartsThreaded, TheObserverGetsItsEventsWhateverTheWorkDid) {
  chunk_.event_type("t.Other", {kStartTimeField});
  const auto add_others = [&] {
    for (int i = 0; i < 5000; ++i) chunk_.event("t.Other", Wire().varint(i));
  };
  for (int i = 0; i < 3; ++i) {
    add_others();
    add_events(20);
  }
  add_others();
  for (const size_t parts_walked : {0, 1, 6, 100}) {
    const auto walk_others = [&](const Chunk& chunk) {
      const TypeSet others =
          TypeSet::events(chunk.metadata(), [](const Type& type) { return type.name == "t.Other"; });
      const std::vector<Bytes> parts = guess_parts(chunk, kLeastPart);
      for (const Bytes part : std::span(parts).first(std::min(parts.size(), parts_walked)))
        chunk.for_each_event(others, part, [](const EventRecord&) {});
    };
    read(walk_others);
    EXPECT_EQ(std::exchange(watched_, {}), offsets_) << parts_walked;
  }
  EXPECT_THROW(read([](const Chunk&) { throw Error("failed"); }), Error);
  EXPECT_EQ(watched_, offsets_);
}

TEST_F(ChunkPartsThreaded, AVisitorMayTakeARowOfShortEventsAtOnce) {
  // The long ids begin with the same byte, and each row has a long event and one that is refused.
  for (const auto& [type, id] : {std::pair("t.A", 100), {"t.B", 0x185}, {"t.C", 0x205}}) {
    chunk_.set_id(type, id);
    chunk_.event_type(type, {"long number", "java.lang.String text"});
  }
  std::vector<std::pair<uint64_t, uint64_t>> written;
  for (const char* type : {"t.A", "t.B", "t.C", "t.A"}) {
    for (uint64_t number = 0; number < 100; ++number) {
      chunk_.event(type, Wire().varint(number).text(std::string(number == 30 ? 200 : 3, 'x')));
      written.emplace_back(chunk_.id(type), number);
    }
  }
  add_events(100);
  std::vector<std::pair<uint64_t, uint64_t>> found;
  size_t taken = 0;
  read([&](const Chunk& chunk) {
    chunk.for_each_record(chunk.body(), [&](Record& record) {
      const auto take = [&](Bytes payload) {
        if (payload[0] != 60) found.emplace_back(record.type_id, payload[0]);
        return payload[0] != 60;
      };
      const bool is_written = found.size() < written.size() && record.type_id > kCheckpointTypeId;
      if (is_written) found.emplace_back(record.type_id, record.payload[0]);
      const size_t alike = chunk.take_alike(record, chunk.body(), take);
      if (!is_written) {
        EXPECT_EQ(alike, 0U) << "the observer's events are taken one by one";
      }
      taken += alike;
    });
  });
  EXPECT_EQ(found, written);
  EXPECT_EQ(taken, 4 * 96U) << "all but the numbers 0, 30, 31 and 60";
}

TEST_F(ChunkPartsThreaded, DamageCostsWhatItWouldInOneWalk) {
  add_events(300);
  const size_t broken = chunk_.raw(std::string(2, '\0'));
  for (int i = 0; i < 300; ++i) chunk_.event("t.E", Wire().varint(1).text(std::string(50, 'l')));
  const size_t resumed = chunk_.checkpoint({});
  add_events(300);
  EXPECT_EQ(scan_all(), 1U);
  EXPECT_THAT(damage_, ElementsAre("test: offset " + std::to_string(broken) +
                                   ": a record claims 0 bytes; the events in the next " +
                                   std::to_string(resumed - broken) + " bytes are lost"));
}

TEST_F(ChunkPartsThreaded, AfterAFailedTrialTheDamageInConstantsIsKnownWhicheverPartsRan) {
  chunk_.raw(std::string(2, '\0'));
  chunk_.checkpoint({{"jdk.types.Symbol", {{1, Wire().byte(9)}}}});
  add_events(600);
  scan_all();
  EXPECT_THAT(damage_, ElementsAre(HasSubstr("a record claims 0 bytes"), HasSubstr("constants are lost")));
}

TEST_F(ChunkPartsThreaded, BatchesOfCheckpointsMakeOneIndex) {
  constexpr uint64_t kCheckpoints = 12;
  const auto text_of = [](uint64_t i) { return std::to_string(i) + std::string(200'000, '.'); };
  for (const uint64_t step : {uint64_t{1}, uint64_t{1} << 40}) {  // Keys in sequence, and keys to hash.
    ChunkBuilder start = chunk_;
    for (uint64_t i = 1; i <= kCheckpoints; ++i) {
      chunk_.checkpoint({{"jdk.types.Symbol",
                          {{i * step, Wire().text(text_of(i))}, {0, Wire().text(text_of(i).substr(0, 2))}}}});
    }
    read([&](const Chunk& chunk) {
      const Type& symbol = *chunk.metadata().find("jdk.types.Symbol");
      EXPECT_EQ(chunk.pools().count(symbol), 2 * kCheckpoints);
      EXPECT_EQ(Datum::constant(chunk, symbol, 0).string(), "1.");
      for (uint64_t i = 1; i <= kCheckpoints; ++i) {
        EXPECT_TRUE(Datum::constant(chunk, symbol, i * step).string() == text_of(i)) << i;
      }
      EXPECT_FALSE(Datum::constant(chunk, symbol, (kCheckpoints + 1) * step));
    });
    EXPECT_THAT(damage_, ElementsAre());
    chunk_ = std::move(start);
  }
}

TEST_F(ChunkPartsThreaded, TheLimitOnFaultsCountsAcrossBatches) {
  constexpr uint64_t kCheckpoints = 150;
  for (uint64_t i = 1; i <= kCheckpoints; ++i) {
    chunk_.checkpoint(
        {{"jdk.types.Symbol", {{i, Wire().text(std::string(30'000, 's'))}, {0, Wire().byte(9)}}}});
  }
  read([&](const Chunk& chunk) {
    // The chain starts with the last.
    const Type& symbol = *chunk.metadata().find("jdk.types.Symbol");
    EXPECT_EQ(chunk.pools().size(), size_t{limits::kFaultsPerChunk});
    EXPECT_TRUE(Datum::constant(chunk, symbol, kCheckpoints - limits::kFaultsPerChunk + 1));
    EXPECT_FALSE(Datum::constant(chunk, symbol, kCheckpoints - limits::kFaultsPerChunk));
  });
  EXPECT_THAT(damage_, testing::Contains(HasSubstr("the chunk's remaining constants are lost")));
}

}  // namespace
}  // namespace jfr::reader
