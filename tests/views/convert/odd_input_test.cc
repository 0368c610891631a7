// Recordings on which the JDK's tool crashes or is wrong, and rules that real recordings seldom reach.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <random>

#include "tests/support/chunk_builder.h"
#include "tests/support/reading.h"
#include "tests/support/recording_builder.h"
#include "tests/support/text.h"
#include "views/convert/metadata/type_listing.h"
#include "views/convert/print/entry_heap.h"
#include "views/convert/print/print.h"
#include "views/convert/print/printable_chunk.h"

namespace jfr::convert {
namespace {

using ::testing::HasSubstr;

void print_bytes_to(Output& out, const std::string& recording, PrintFormat format, size_t depth = 5) {
  Diagnostics silent;
  input::Input input(input::open_bytes(recording, "odd.jfr"), 2, silent);
  input::TypeFilters all;
  print_events(input, all, {format, depth}, out);
  EXPECT_THAT(input.damage().messages(), ::testing::IsEmpty());
}

std::string printed(const std::string& recording, PrintFormat format = PrintFormat::kText, size_t depth = 5) {
  StringOutput out;
  print_bytes_to(out, recording, format, depth);
  return out.text();
}

// The lines that one event gives for its fields after startTime.
std::string printed_fields(ChunkBuilder& chunk, ChunkBuilder::Fields fields, const Wire& values,
                           PrintFormat format = PrintFormat::kText) {
  fields.insert(fields.begin(), kStartTimeField);
  chunk.event_type("t.E", fields);
  chunk.event("t.E", Wire().varint(0).raw(values.bytes));
  const std::string text = printed(chunk.bytes(), format);
  const size_t start = text.find('\n', text.find("startTime")) + 1;
  return text.substr(start, text.rfind(format == PrintFormat::kXml ? "    </event>" : "}\n\n") - start);
}

std::string printed_fields(const ChunkBuilder::Fields& fields, const Wire& values,
                           PrintFormat format = PrintFormat::kText) {
  ChunkBuilder chunk;
  return printed_fields(chunk, fields, values, format);
}

TEST(PrintOrder, TiesComeOutOfTheHeapInTextAndInFileOrderInJson) {
  ChunkBuilder chunk;
  chunk.event_type("t.E", {kStartTimeField, "int n"});
  for (uint64_t n = 1; n <= 5; ++n) chunk.event("t.E", Wire().varints({7, n}));
  const auto numbers = [](const std::string& text, const std::string& label) {
    std::string found;
    for (size_t at = text.find(label); at != std::string::npos; at = text.find(label, at + 1))
      found += text[at + label.size()];
    return found;
  };
  EXPECT_EQ(numbers(printed(chunk.bytes()), " n = "), "15432");
  EXPECT_EQ(numbers(printed(chunk.bytes(), PrintFormat::kJson), "\"n\": "), "12345");
}

// The heap of the textbooks, whose order of ties is the JDK's.
struct TextbookHeap {
  void push(const PrintEntry& entry) {
    entries.push_back(entry);
    for (size_t at = entries.size() - 1; at > 0 && entries[(at - 1) / 2].order > entry.order;
         at = (at - 1) / 2)
      std::swap(entries[at], entries[(at - 1) / 2]);
  }

  PrintEntry pop() {
    const PrintEntry least = entries.front();
    entries.front() = entries.back();
    entries.pop_back();
    for (size_t at = 0, child = 1; child < entries.size(); at = child, child = 2 * at + 1) {
      if (child + 1 < entries.size() && entries[child + 1].order < entries[child].order) ++child;
      if (entries[child].order >= entries[at].order) break;
      std::swap(entries[at], entries[child]);
    }
    return least;
  }

  std::vector<PrintEntry> entries;
};

TEST(PrintOrder, TheHeapBreaksTiesLikeTheTextbook) {
  std::mt19937 random(1);
  EntryHeap heap;
  TextbookHeap textbook;
  PrintEntry entry{};
  for (size_t round = 0; round < 300; ++round) {
    for (size_t pushes = random() % 70; pushes > 0; --pushes, ++entry.item) {
      entry.order = INT64_MAX - static_cast<int64_t>(random() % (1 + round % 20));
      heap.push(entry);
      textbook.push(entry);
    }
    for (size_t pops = random() % 70; pops > 0 && heap.size() > 0; --pops)
      ASSERT_EQ(heap.pop().item, textbook.pop().item) << round;
    ASSERT_EQ(heap.size(), textbook.entries.size());
  }
}

// Only a heap of over 8,191 entries puts off the ends of its removals.
TEST(PrintOrder, ALargeHeapBreaksTiesLikeTheTextbook) {
  std::mt19937 random(2);
  EntryHeap heap;
  TextbookHeap textbook;
  PrintEntry entry{};
  for (const size_t size : {8'190, 8'300, 16'384, 40'000, 0}) {
    for (int steps = 0; steps < 20'000 || heap.size() != size; ++steps) {
      if (heap.size() == 0 || random() % 8 < (heap.size() <= size ? 7U : 1U)) {
        entry.order = static_cast<int64_t>(++entry.item / 64 + random() % (steps % 3 == 0 ? 2000 : 4));
        heap.push(entry);
        textbook.push(entry);
      } else {
        ASSERT_EQ(heap.pop().item, textbook.pop().item) << size << ", step " << steps;
      }
    }
  }
}

TEST(PrintOrder, ContextsStayWithTheirEventsInAChunkThatIsWalkedInParts) {
  constexpr int64_t kRequests = 2000;
  RecordingBuilder builder;
  for (int64_t n = 0; n < kRequests; ++n) {
    builder.event("t.Step", {.at = 10 * n + 1, .thread = "a"}, {{"step", n}});
    for (int i = 0; i < 16; ++i)
      builder.event("t.Padding", {.at = 10 * n + 2}, {{"text", std::string(200, 'x')}});
    builder.event("t.Request", {.at = 10 * n, .duration = 5, .thread = "a"}, {{"id", contextual_value(n)}});
  }
  ASSERT_GT(builder.bytes().size(), size_t{6} << 20);
  const std::vector<std::string> lines = lines_of(printed(builder.bytes()));
  int64_t n = 0;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (lines[i] != "t.Step {") continue;
    ASSERT_EQ(lines[i + 1], "  Context: Request.id = " + std::to_string(n));
    ASSERT_EQ(lines[i + 3], "  step = " + std::to_string(n++));
  }
  EXPECT_EQ(n, kRequests);
}

TEST(PrintOddInput, XmlKeepsOnlyWhatXmlAllows) {
  EXPECT_EQ(printed_fields({"java.lang.String s"}, Wire().utf16(u"\U0001F600\x01\r\xD800\uFFFE<"),
                           PrintFormat::kXml),
            "      <value name=\"s\">&#128512;&#65533;&#13;&#65533;&#65533;&lt;</value>\n");
}

TEST(PrintOddInput, ALoneSurrogateIsKeptInJsonAndReplacedInText) {
  ChunkBuilder chunk;
  EXPECT_EQ(printed_fields(chunk, {"java.lang.String s"}, Wire().utf16(u"a\xD800/")), "  s = \"a?/\"\n");
  EXPECT_THAT(printed(chunk.bytes(), PrintFormat::kNdjson), HasSubstr(R"("s":"a\ud800\/")"));
}

TEST(PrintOddInput, ArraysHaveAnElementALine) {
  ChunkBuilder chunk;
  chunk.jdk_types();
  chunk.checkpoint({{"java.lang.Thread", {{1, Wire().text("os").varint(9).text("main").varint(3)}}}});
  EXPECT_EQ(
      printed_fields(chunk, {"byte[] b @Unsigned", "java.lang.String[] s", "java.lang.Thread*[] t"},
                     Wire().varint(2).byte(1).byte(255).varint(0).varints({2, 1, 0})),
      "  b = [\n    1\n    255\n  ]\n  s = [\n  ]\n  t = [\n    \"main\" (javaThreadId = 3)\n    N/A\n  ]\n");
}

TEST(PrintOddInput, MissingPartsOfAFrameAreNamed) {
  ChunkBuilder chunk;
  chunk.jdk_types();
  chunk.checkpoint(
      {{"jdk.types.Symbol", {{1, Wire().text("")}, {2, Wire().text("([Q[Lx")}}},
       {"java.lang.Class", {{1, Wire().varint(0)}}},
       {"jdk.types.FrameType", {}},
       {"jdk.types.Method", {{1, Wire().varints({1, 0, 1})}, {2, Wire().varints({0, 0, 2})}}},
       {"jdk.types.StackTrace", {{1, Wire().byte(0).varints({3, 0, 1, 0, 0, 1, 2, 0, 0, 2, 3, 0, 0})}}}});
  EXPECT_EQ(printed_fields(chunk, {kStackTraceField, "java.lang.Class* c"}, Wire().varints({1, 1})),
            "  c = null (classLoader = null)\n  stackTrace = [\n    N/A line: 1\n    null.null() line: 2\n"
            "    null.null(<unknown-descriptor-type>[], x[]) line: 3\n  ]\n");
}

TEST(PrintOddInput, StackTracesShareTextOnlyIfTheSameFramesAreShown) {
  struct Trace {
    std::vector<uint64_t> lines;  // The frame with line 6 is hidden.
    std::string shown;            // With a depth of 2. The JDK counts hidden frames for the dots.
  };
  const Trace traces[] = {{{1, 2, 3}, "12."}, {{1, 2, 4}, "12."}, {{1, 5}, "15."},  {{1}, "1"},
                          {{6, 7}, "7."},     {{6, 7, 8}, "78"},  {{6, 7, 9}, "79"}};
  ChunkBuilder chunk;
  chunk.type("jdk.types.Method", {"boolean hidden"});
  chunk.type("jdk.types.StackFrame", {"jdk.types.Method* method", "int lineNumber"});
  chunk.type("jdk.types.StackTrace", {"boolean truncated", "jdk.types.StackFrame[] frames"});
  chunk.event_type("t.E", {kStartTimeField, kStackTraceField, "jdk.types.StackTrace* whole"});
  ChunkBuilder::Pool pool{"jdk.types.StackTrace"};
  std::string expected;
  uint64_t time = 0;
  for (const Trace& trace : traces) {
    const uint64_t key = pool.entries.size() + 1;
    Wire encoded = Wire().byte(0).varint(trace.lines.size());
    for (const uint64_t line : trace.lines) encoded.varints({line == 6 ? 2U : 1U, line});
    pool.entries.emplace_back(key, encoded);
    for (int use = 0; use < 3; ++use) {  // A text is cached at its second use.
      chunk.event("t.E", Wire().varints({++time, key, key}));
      for (const uint64_t line : trace.lines) expected += std::to_string(line);
      expected += trace.shown + ' ';
    }
  }
  chunk.checkpoint({{"jdk.types.Method", {{1, Wire().byte(0)}, {2, Wire().byte(1)}}}, pool});

  const std::string text = printed(chunk.bytes(), PrintFormat::kText, 2);
  std::string found;
  for (std::string_view rest = text; !rest.empty(); rest.remove_prefix(1)) {
    if (rest.starts_with("line: ")) found += rest[6];
    if (rest.starts_with("...")) found += '.';
    if (rest.starts_with("}\n\n")) found += ' ';
  }
  EXPECT_EQ(found, expected);
}

TEST(PrintOddInput, TimespansOfAnyTypeAndSizeAreConverted) {
  EXPECT_EQ(printed_fields({"double d @Timespan=SECONDS", "long a.b @Timespan=MILLISECONDS",
                            "long odd @Timespan=FORTNIGHTS", "byte b @Unsigned @Timespan=NANOSECONDS",
                            "long huge @Timespan=MICROSECONDS"},
                           Wire().float64(1.5).varints({2, 3}).byte(255).varint(10'000'000'000'000'000)),
            "  d = 1.50 s\n  a.b = 2.00 ms\n  odd = 3\n  b = 0.000255 ms\n  huge = 115740 d 18 h\n");
  EXPECT_EQ(
      printed_fields({"long s @Timespan=SECONDS", "long n @Timespan=NANOSECONDS"},
                     Wire().varints({10'000'000'000, 123'456'789'123'456'789}), PrintFormat::kExactText),
      "  s = 10000000000.000000000 s\n  n = 123456789.123456790 s\n");
}

TEST(PrintOddInput, FieldsGoByNameAndEachIsShown) {
  ChunkBuilder chunk;
  chunk.event_type("my-event", {"java.lang.String stackTrace", "int x", "int x", kStartTimeField});
  chunk.event("my-event", Wire().text("late").varints({1, 2, 900'000'000}));
  chunk.event("my-event", Wire().text("early").varints({3, 4, 1'000'000}));
  EXPECT_EQ(
      printed(chunk.bytes()),
      "my-event {\n  stackTrace = \"early\"\n  x = 3\n  x = 4\n  startTime = 00:00:00.001 (2024-01-01)\n}\n\n"
      "my-event {\n  stackTrace = \"late\"\n  x = 1\n  x = 2\n  startTime = 00:00:00.900 "
      "(2024-01-01)\n}\n\n");
}

TEST(PrintOddInput, ACircleIsCutWhereItClosesFromEitherSide) {
  ChunkBuilder chunk;
  chunk.type("t.Node", {"int n", "t.Node* next"});
  chunk.event_type("t.E", {kStartTimeField, "t.Node* a", "t.Node* b"});
  chunk.checkpoint({{"t.Node", {{1, Wire().varints({1, 2})}, {2, Wire().varints({2, 1})}}}});
  chunk.event("t.E", Wire().varints({0, 1, 2}));
  EXPECT_THAT(printed(chunk.bytes(), PrintFormat::kNdjson),
              HasSubstr(R"("a":{"n":1,"next":{"n":2,"next":null}},"b":{"n":2,"next":{"n":1,"next":null}})"));
}

// Each node names the next one `width` times. One sound event comes first.
std::string chain_of_constants(uint64_t length, size_t width) {
  ChunkBuilder chunk;
  ChunkBuilder::Fields fields(width, "t.Node* next");
  fields.emplace_back("java.lang.String text");
  chunk.type("t.Node", fields);
  chunk.event_type("t.E", {kStartTimeField, "t.Node* node"});
  ChunkBuilder::Pool pool{"t.Node", {}};
  for (uint64_t key = 1; key <= length; ++key) {
    pool.entries.emplace_back(
        key, Wire().varints(std::vector<uint64_t>(width, key + 1)).text(std::string(200, 'x')));
  }
  chunk.checkpoint({pool});
  chunk.event("t.E", Wire().varints({0, 0}));
  chunk.event("t.E", Wire().varints({1, 1}));
  return chunk.bytes();
}

TEST(PrintOddInput, ConstantsThatExpandWithoutEndAreRefused) {
  for (const auto& [recording, message] :
       {std::pair(chain_of_constants(60, 2), "expand beyond the limit of 64 MB"),
        std::pair(chain_of_constants(2000, 1), "nested deeper than the limit of 1024")}) {
    StringOutput out;
    const std::string& bytes = recording;
    EXPECT_THAT([&] { print_bytes_to(out, bytes, PrintFormat::kJson); },
                ::testing::ThrowsMessage<Error>(HasSubstr(message)));
    EXPECT_EQ(nlohmann::json::parse(out.text())["recording"]["events"].size(), 1U);
  }
}

TEST(PrintContexts, ReachEventsOfEarlierChunksAndOnlyTheirOwnThread) {
  RecordingBuilder builder;
  builder.event("t.Inside", {.at = 20, .thread = "a"})
      .event("t.Elsewhere", {.at = 21, .thread = "b"})
      .next_chunk(50);
  builder.event("t.Request", {.at = 10, .duration = 90, .thread = "a"}, {{"id", contextual_value("r1")}});
  builder.event("t.After", {.at = 101, .thread = "a"});
  const std::string text = printed(builder.bytes());
  EXPECT_THAT(text, ::testing::StartsWith("t.Inside {\n  Context: Request.id = \"r1\"\n  startTime"));
  EXPECT_EQ(text.find("Context:"), text.rfind("Context:"));
}

TEST(TypeListing, ShowsAnArrayOfNumbersInAnAnnotation) {
  ChunkBuilder chunk;
  chunk.type("t.Nums", {"int[] value"});
  const std::string id = std::to_string(chunk.id("t.Nums"));
  chunk.event_type("t.E", {kStartTimeField})
      .children.push_back({"annotation", {{"class", id}, {"value-1", "2"}, {"value-0", "1"}}, {}});
  Diagnostics silent;
  input::Input input(input::open_bytes(chunk.bytes(), "odd.jfr"), 1, silent);
  input::TypeFilters all;
  EXPECT_THAT(list_types(input, all, false),
              HasSubstr("@Name(\"t.E\")\n@Nums({1, 2})\nclass E extends jdk.jfr.Event {\n"));
}

TEST(PrintableChunks, LetGoOfTheChunkIfTheirTextIsSmallEvenAfterOneLargeEvent) {
  ChunkBuilder builder;
  builder.event_type("t.Wanted", {kStartTimeField, "java.lang.String text"});
  builder.event_type("t.Other", {kStartTimeField, "java.lang.String text"});
  for (uint64_t i = 0; i < 200; ++i)
    builder.event("t.Wanted", Wire().varint(i).text(std::string(i == 0 ? 500'000 : 5, 'w')));
  builder.event("t.Other", Wire().varint(0).text(std::string(500'000, 'o')));
  visit_chunks(builder.bytes(), [](const reader::Chunk& chunk) {
    const reader::TypeSet wanted = reader::TypeSet::events(
        chunk.metadata(), [](const reader::Type& type) { return type.name == "t.Wanted"; });
    for (const PrintFormat format : {PrintFormat::kText, PrintFormat::kJson}) {
      const reader::ChunkPtr held(&chunk, [](const reader::Chunk*) {});
      PrintableChunk printable(held, chunk.body(), wanted, {format});
      EXPECT_EQ(printable.entry_count(), 200U);
      EXPECT_EQ(held.use_count(), 1);
    }
  });
}

}  // namespace
}  // namespace jfr::convert
