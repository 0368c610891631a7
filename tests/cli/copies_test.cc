// Each event counts once, whatever copies of its recording are read with it.
#include <gmock/gmock.h>

#include <algorithm>

#include "libformat/base/text/strings.h"
#include "tests/libformat/input/test_inputs.h"
#include "tests/support/files.h"
#include "tests/support/process.h"
#include "tests/support/recording_builder.h"
#include "tests/support/text.h"

namespace jfr {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

// Without the mark, these are the bytes that 0.1.0 wrote.
std::string without_copy_marks(const std::string& recording) {
  std::vector<std::string> chunks = chunks_of(recording);
  for (std::string& chunk : chunks) chunk[kStateAt + 1] = 0;
  return joined(chunks);
}

// The parameter says whether the copies are unmarked. The program behind cuts.jfr committed 100 app.Req in 4
// s.
class Copies : public ::testing::TestWithParam<bool> {
 protected:
  std::string copy_of(const std::string& source, const std::string& options) {
    const std::string path = folder_ / ("copy-" + std::to_string(++copies_) + ".jfr");
    std::vector<std::string> command = split_list("scrub " + options, ' ');
    command.insert(command.end(), {source, path});
    jfr_output(command);
    return GetParam() ? write_file(path, without_copy_marks(read_file(path))) : path;
  }
  std::string copy(const std::string& options) { return copy_of(original_, options); }

  static std::string output(std::vector<std::string> command, const std::vector<std::string>& files) {
    command.insert(command.end(), files.begin(), files.end());
    return jfr_output(command);
  }
  static std::string value(const std::string& query, const std::vector<std::string>& files) {
    return lines_of(output({"query", "--format", "csv", query}, files)).back();
  }
  static std::vector<std::string> events(const std::vector<std::string>& files) {
    std::vector<std::string> lines = lines_of(output({"print", "--ndjson"}, files));
    std::ranges::sort(lines);
    return lines;
  }

  TemporaryFolder folder_;
  int copies_ = 0;
  std::string original_ = testdata("cases/cuts.jfr.zst");
};

TEST_P(Copies, CountEachEventOnceInEitherOrder) {
  const std::string late = copy("--from +1s");
  for (const auto& [a, b] : std::vector<std::pair<std::string, std::string>>{
           {copy("--to +3s"), late},
           {original_, late},
           {copy("--include-events Req,JVMInformation"), copy("--exclude-events Req")},
           {copy("--include-events Req"), copy("--include-events Req,CPULoad --no-redact")},
           {copy("--to +2s"), copy_of(late, "--from +1s")}}) {
    EXPECT_EQ(value("SELECT COUNT(*) FROM Req", {a, b}), "100") << a << ' ' << b;
    EXPECT_EQ(value("SELECT COUNT(*) FROM Req", {b, a, b}), "100") << a << ' ' << b;
  }
}

TEST_P(Copies, GiveTogetherTheEventsOfTheOriginal) {
  const std::vector<std::string> all = events({original_});
  EXPECT_TRUE(events({copy(""), original_}) == all);
  EXPECT_TRUE(events({copy("--throttle ObjectAllocationSample=1/s"), original_}) == all);
  const std::vector<std::string> parts{copy("--no-redact --include-events Req,*Flag"),
                                       copy("--no-redact --exclude-events Req")};
  EXPECT_TRUE(events(parts) == all);

  const std::string joined_parts = folder_ / "joined.jfr";
  jfr_output({"scrub", "--no-redact", "-", joined_parts},
             {.input = read_file(parts[0]) + read_file(parts[1])});
  EXPECT_TRUE(events({joined_parts}) == all);
  EXPECT_TRUE(events({joined_parts, parts[1]}) == all);
}

TEST_P(Copies, NameTheirJvmIfOneOfThemCan) {
  const std::string query = "SELECT DISTINCT jvm FROM Req";
  const std::string nameless = copy("--include-events Req");
  const std::string name = value(query, {original_});
  ASSERT_NE(value(query, {nameless}), name);
  EXPECT_EQ(value(query, {nameless, original_}), name);
  EXPECT_EQ(value(query, {"--jvm", name, nameless, copy("--exclude-events Req")}), name);
}

TEST_P(Copies, AreRecognisedThoughOnlyOneIsRedacted) {
  original_ = testdata("shop-chunks.jfr");
  EXPECT_EQ(events({copy("--redact-regex [a-e] --to +2s"), copy("--no-redact --from +1s")}).size(),
            events({original_}).size());
}

TEST_P(Copies, TellSimultaneousEventsApart) {
  const std::string query = "SELECT COUNT(*) FROM BooleanFlag";
  EXPECT_EQ(value(query, {copy("--where name<'M'"), copy("--where name>='G'")}), "496");
}

TEST_P(Copies, CoverOnlyTheTimeThatTheyHold) {
  const std::string first = copy("--to +1s");
  EXPECT_THAT(output({"summary"}, {first, copy("--from +1s")}),
              AllOf(HasSubstr("Chunks: 1\n"), HasSubstr("Duration: 4 s")));
  const Outcome apart =
      run_jfr({"query", "--format", "csv", "SELECT COUNT(*) FROM JVMInformation", copy("--from +3s"), first});
  EXPECT_EQ(lines_of(apart.out).back(), "1");
  EXPECT_THAT(apart.err, HasSubstr("a gap of 2.0 s"));
}

TEST_P(Copies, AreRefusedIfTheirSamplesWeighDifferently) {
  for (const std::string more : {"", " --exclude-events ActiveSetting"}) {
    const std::string thinned = copy("--throttle ObjectAllocationSample=1/s --exclude-events Req" + more);
    const std::string whole = copy("--exclude-events *Flag");
    const Outcome got = run_jfr({"summary", thinned, whole});
    EXPECT_EQ(got.status, 1) << more;
    EXPECT_THAT(got.err, AllOf(HasSubstr(thinned), HasSubstr(whole), HasSubstr("throttled differently")));
  }
}

// More chunks than can wait for one another.
TEST_P(Copies, OfALongRecordingMeetInAFolder) {
  original_ = testdata("cases/idle-rotated.jfr.zst");
  original_ = copy("--no-redact --to +5s");
  const std::string query = "SELECT COUNT(*) FROM Tick";
  const std::string count = value(query, {original_});
  ASSERT_GT(chunks_of(read_file(original_)).size(), 256U);
  const std::string without = copy("--no-redact --exclude-events Tick");
  const std::string late = copy("--no-redact --from +1s");
  EXPECT_EQ(value(query, {without, original_}), count);
  EXPECT_EQ(value(query, {late, original_}), count);
  EXPECT_EQ(value(query, {folder_.path()}), count);

  const std::string in_one = write_file(folder_ / "both", read_file(without) + read_file(original_));
  const Outcome got = run_jfr({"query", query, in_one});
  EXPECT_EQ(got.status, 1);
  EXPECT_THAT(got.err, AllOf(HasSubstr(in_one), HasSubstr("too far apart")));
}

TEST_P(Copies, OfWhatOurWriterMadeCountOnceToo) {
  RecordingBuilder builder;
  for (int i = 0; i < 3; ++i) builder.event("t.A", {.at = 5}).event("t.B", {.at = 9});
  original_ = builder.write(folder_ / "written.jfr");
  EXPECT_EQ(events({copy("--include-events A"), original_}).size(), 6U);
  EXPECT_EQ(events({copy("--include-events A"), copy("--include-events B")}).size(), 6U);
}

INSTANTIATE_TEST_SUITE_P(MarkedOrNot, Copies, ::testing::Bool());

TEST(CopyBesideItsOriginal, IsCheckedAndSoIsTheOriginal) {
  const Outcome got = run_jfr({"scrub", "--check", testdata("cases/original-and-copy.zip")});
  EXPECT_EQ(got.status, 1);
  EXPECT_THAT(got.out, HasSubstr("Values that scrub would replace"));

  // The other way round: only the form that would not count has a secret.
  const TemporaryFolder folder;
  const TemporaryFolder both;
  const std::string original = RecordingBuilder()
                                   .event("t.Log", {.at = 1}, {{"text", "password=hunter22"}})
                                   .event("t.Other", {.at = 2})
                                   .write(folder / "app.jfr");
  jfr_output({"scrub", original, both / "a.jfr"});
  EXPECT_EQ(run_jfr({"scrub", "--check", both.path()}).status, 0);
  jfr_output({"scrub", "--no-redact", "--include-events", "Log", original, both / "b.jfr"});
  EXPECT_EQ(run_jfr({"scrub", "--check", both.path()}).status, 1);
}

TEST(TwoExportsAtOnce, LeaveTheTablesOfOne) {
  const TemporaryFolder folder;
  for (const std::string name : {"a", "b"}) {
    RecordingBuilder builder;
    for (int i = 0; i < 100; ++i) builder.event(name + ".T" + std::to_string(i), {.at = i});
    builder.write(folder / name);
  }
  for (int round = 0; round < 5; ++round) {
    const std::string out = folder / std::to_string(round);
    ChildProcess a = start_jfr({"export", "--format", "csv", "--output", out, folder / "a"});
    ChildProcess b = start_jfr({"export", "--format", "csv", "--output", out, folder / "b"});
    EXPECT_EQ(a.wait().status, 0);
    EXPECT_EQ(b.wait().status, 0);
    const std::vector<std::string> names = list_folder(out);
    ASSERT_EQ(names.size(), 101U);  // With their list.
    EXPECT_EQ(names[1].front(), names.back().front());
  }
}

TEST(ZipMember, ThatIsDamagedBeyondRecognitionIsNotSkippedQuietly) {
  const std::vector<std::string>& chunks = tiny_chunks();
  const std::string sound = zipped({{"a.jfr", chunks[0]}, {"b.jfr", chunks[1] + std::string(1 << 20, '\0')}},
                                   {.is_deflated = false});
  const auto summary_after = [](std::string zip, const std::vector<size_t>& damaged) {
    for (const size_t at : damaged) zip[at] ^= 1;
    return run_jfr({"summary", "-"}, {.input = zip});
  };
  const size_t name = sound.find("b.jfr") + 3;
  const size_t magic = sound.find("FLR", name);
  EXPECT_EQ(summary_after(sound, {}).status, 0);
  EXPECT_EQ(summary_after(sound, {name, magic}).status, 3);
  EXPECT_EQ(summary_after(sound, {name, magic, sound.rfind("b.jfr") + 3}).status, 3);

  // Its header now calls it stored.
  const std::string deflated = zipped({{"a.jfr", chunks[0]}, {"b.jfr", chunks[1]}});
  std::string as_stored = deflated;
  as_stored[deflated.find("b.jfr") - 22] = 0;
  EXPECT_EQ(summary_after(as_stored, {deflated.find("b.jfr") + 3}).status, 3);

  // The content was damaged before it was packed, and the name afterwards.
  const std::string early = zipped({{"a.jfr", chunks[0]}, {"b.jfr", "X" + chunks[1]}});
  const Outcome got = summary_after(early, {early.find("b.jfr") + 3});
  EXPECT_EQ(got.status, 3);
  EXPECT_THAT(got.err, HasSubstr("lists a recording whose name is damaged"));
}

TEST(ZipMember, InAFolderGivesItsWholeNameToTheTitle) {
  const TemporaryFolder folder;
  const std::string zip = write_file(folder / "runs (2)/app.zip", zipped({{"logs/0.jfr", tiny_chunks()[0]}}));
  EXPECT_THAT(jfr_output({"report", zip}), ::testing::StartsWith("app.zip(logs/0.jfr)"));
}

}  // namespace
}  // namespace jfr
