// What takes a large share of a whole profile.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "libformat/base/text/strings.h"
#include "libformat/model/stable_names.h"
#include "views/diagnosis/evidence/episodes.h"
#include "views/diagnosis/rules/rule.h"
#include "views/samples/blame.h"
#include "views/samples/landmarks.h"

namespace jfr {
namespace {

// With fewer samples, a share of 10% may be 5% or 15%.
constexpr int64_t kLeastProfileSamples = 150;

// A JVM's profile after start-up.
struct WarmProfile {
  WarmProfile(const ExaminedJvm& examined, ProfileKind profile_kind)
      : jvm(examined), kind(profile_kind), rows(jvm.warm_sums(kind)) {
    for (const Sample& row : rows) weight += row.weight;
  }

  bool has_enough() const { return weight.events >= kLeastProfileSamples && weight.total > 0; }
  double share_of(int64_t part) const {
    return static_cast<double>(part) / static_cast<double>(weight.total);
  }
  // In bytes or in seconds, for each second.
  double rate() const {
    const double seconds =
        std::min(jvm.time.seconds(),
                 seconds_between(std::max(jvm.warm_nanos, jvm.time.begin_nanos()), jvm.time.end_nanos()));
    const auto total = static_cast<double>(kind == ProfileKind::kCpu ? weight.nanos : weight.total);
    return (kind == ProfileKind::kAlloc ? total : total / 1e9) / std::max(seconds, 1.0);
  }
  std::string_view noun() const {
    return kind == ProfileKind::kAlloc ? "the allocation"
           : kind == ProfileKind::kCpu ? "the CPU time"
                                       : "the waiting";
  }

  // Adds a minor finding if the rows that `matches` accepts have this share. Its harm is their share.
  template <class Matches>
  Finding* note_share(Verdict& verdict, std::string_view subject, double least, std::string_view advice,
                      const Matches& matches) const {
    if (!has_enough()) return nullptr;
    Weight of_part;
    for (const Sample& row : rows) {
      if (matches(row)) of_part += row.weight;
    }
    const double share = share_of(of_part.total);
    if (share < least) return nullptr;
    Finding& finding = verdict.note(fmt::format("{} takes {} of {}", subject, say_percent(share), noun()),
                                    std::string(advice));
    std::vector<Sample> part;
    std::copy_if(rows.begin(), rows.end(), std::back_inserter(part), matches);
    const Blame blame = blame_own_code(jvm.samples, part, 1).front();
    if (blame.code != kNoStackLabel) finding.culprit = blame.code;
    finding.evidence = {fmt::format("{} of {} say so, and {} of the whole is at {}",
                                    say_number(static_cast<double>(of_part.events)),
                                    say_count(static_cast<double>(weight.events), "sample"),
                                    say_percent(share_of(blame.weight)), without_package(blame.code))};
    finding.harm = share;
    finding.figures = {{"share", share, Figure::Unit::kFraction}};
    finding.profile = describe(kind).name;
    finding.commands = {flame_graph_command(finding.profile)};
    return &finding;
  }

  const ExaminedJvm& jvm;
  ProfileKind kind;
  std::span<const Sample> rows;
  Weight weight;
};

struct CostlyWork {
  std::string_view name;
  // Starts of frames, between commas. One that ends in a dot or a colon counts wherever it lies above the
  // user's own code, and any other only as the innermost frame.
  std::string_view frames;
  std::string_view advice;
  double least_share = 0.1;
};

// clang-format off
constexpr CostlyWork kCostlyWork[] = {
    {"Logging", "ch.qos.logback.,org.apache.logging.,org.apache.log4j.,java.util.logging.", "Log less there, or through an asynchronous appender", 0.05},
    {"Searching colliding hash keys", "java.util.HashMap$TreeNode,java.util.concurrent.ConcurrentHashMap$Tree", "Give the keys a better hashCode()", 0.05},
    {"Matching regular expressions", "java.util.regex.", "Compile each pattern once, and avoid those that backtrack"},
    {"Loading classes", "java.lang.ClassLoader.loadClass,java.lang.ClassLoader.defineClass,java.lang.Class.forName,jdk.internal.loader.", "Look each class up once and keep it"},
    {"Reflection", "java.lang.reflect,jdk.internal.reflect,sun.reflect", "Look each member up once, or use method handles"},
    {"Java serialization", "java.io.ObjectOutputStream,java.io.ObjectInputStream,java.io.ObjectStreamClass", "Use a lighter format"},
    {"XML", "javax.xml.,com.sun.xml.,com.sun.org.,org.apache.xerces.,com.ctc.wstx.", "Reuse the factories and parsers, and stream large documents"},
    {"JSON", "com.fasterxml.jackson.,com.google.gson.,tools.jackson.", "Reuse one mapper, and stream large documents"},
    {"Making exceptions", "java.lang.Throwable,java.lang.StackTraceElement", "Test for the condition without an exception", 0.05},
    {"Building strings", "java.lang.StringBuilder,java.lang.StringBuffer,java.lang.AbstractStringBuilder,java.lang.StringConcatHelper", "Size the builder in advance, and do not concatenate in a loop"},
    {"Synchronization", "jdk.internal.misc.Unsafe.park,java.util.concurrent.locks.,ObjectMonitor::", "Share less between threads"},
    {"Cryptography", "javax.crypto.,com.sun.crypto.,sun.security.ssl.,sun.security.provider.", "Keep connections open, and reuse keys and ciphers"},
    {"Compression", "java.util.zip.,java.util.jar.", "Lower the level, or use a faster algorithm"},
    {"Finalization", "java.lang.ref.,jdk.internal.ref.", "Close resources explicitly", 0.05},
    {"Growing arrays", "java.util.Arrays.copyOf,java.util.HashMap.resize", "Give collections their size in advance", 0.2},
    {"The JIT compiler", "CompileBroker::", "If this lasts beyond warm-up, look for code that is deoptimized again and again", 0.2},
    {"Deoptimization", "Deoptimization::", "See the view deoptimizations-by-site", 0.05},
    {"Stopping at safepoints", "SafepointSynchronize::,VM_Operation::", "See the view vm-operations", 0.05},
    {"The garbage collector", "WorkerThread::,GangWorker::,ConcurrentGCThread::,GCTaskThread::,VM_GenCollectForAllocation::", "Allocate less, or give the heap more room"},
};
// clang-format on

// For each stack, a bit for each kind of work that it is in.
std::vector<uint32_t> mark_stacks(const StackTable& table, std::span<const CostlyWork> works) {
  std::vector<uint32_t> anywhere(table.functions().size());
  std::vector<uint32_t> on_top(anywhere.size());
  std::vector<uint32_t> by_name(anywhere.size());
  std::iota(by_name.begin(), by_name.end(), 0);
  const auto name_of = [&](uint32_t function) -> const std::string& {
    return table.functions()[function].name;
  };
  std::ranges::sort(by_name, {}, name_of);
  for (size_t work = 0; work < works.size(); ++work) {
    for (const std::string& start : split_list(works[work].frames)) {
      std::vector<uint32_t>& marks = start.ends_with('.') || start.ends_with(':') ? anywhere : on_top;
      for (auto at = std::ranges::lower_bound(by_name, start, {}, name_of);
           at != by_name.end() && name_of(*at).starts_with(start); ++at)
        marks[*at] |= 1U << work;
    }
  }
  std::vector<uint32_t> marks;
  marks.reserve(table.stacks().size());
  for (const StackTable::Stack& stack : table.stacks()) {
    uint32_t& mark =
        marks.emplace_back(stack.frames.empty() ? 0 : on_top[table.frames()[stack.frames[0]].function]);
    for (const FrameId frame : stack.frames) {
      if (table.function_of(frame).owner == CodeOwner::kUser) break;
      mark |= anywhere[table.frames()[frame].function];
    }
  }
  return marks;
}

void check_costly_work(const ExaminedJvm& jvm, Verdict& verdict) {
  const std::vector<uint32_t> marks = mark_stacks(jvm.samples.stacks, kCostlyWork);
  for (const ProfileKind kind : {ProfileKind::kCpu, ProfileKind::kAlloc, ProfileKind::kWait}) {
    const WarmProfile profile(jvm, kind);
    // Of the waits, only those for the logger's lock are a surprise.
    for (size_t i = 0; i < (kind == ProfileKind::kWait ? 1 : std::size(kCostlyWork)); ++i) {
      const CostlyWork& work = kCostlyWork[i];
      profile.note_share(verdict, work.name, work.least_share, work.advice,
                         [&](const Sample& row) { return (marks[row.stack] >> i & 1) != 0; });
    }
  }
}

void check_linear_search(const ExaminedJvm& jvm, Verdict& verdict) {
  const LandmarkFinder search(jvm.samples.stacks, Landmark::kListSearch);
  const WarmProfile profile(jvm, ProfileKind::kCpu);
  Finding* finding =
      profile.note_share(verdict, "Linear search", 0.1, "Use a set or a map in place of the list",
                         [&](const Sample& row) { return search.is_in(row.stack); });
  if (finding == nullptr) return;
  // The time may be charged to the user's equals(), but the list is its caller's.
  WeightTally<FrameId> callers;
  for (const Sample& row : profile.rows) {
    if (search.is_in(row.stack)) callers.add(search.caller_in(row.stack), row.weight.total);
  }
  if (const FrameId caller = callers.ranked().front().first;
      caller != kNoId && !jvm.samples.stacks.label(caller).starts_with(finding->culprit)) {
    finding->culprit = jvm.samples.stacks.label(caller);
    finding->evidence.push_back("The list is searched at " + without_package(finding->culprit));
  }
  finding->severity = severity_if(finding->harm >= 0.5 && finding->harm * profile.rate() >= 0.3);
  finding->harm /= 2;
}

void check_hot_method(const ExaminedJvm& jvm, Verdict& verdict) {
  constexpr double kLeastThreads = 0.1;
  const WarmProfile profile(jvm, ProfileKind::kCpu);
  if (!profile.has_enough() || profile.rate() < kLeastThreads) return;
  const Site site = std::move(split_by_site(jvm.samples, profile.rows, 1).front());
  const FrameId hottest = charged_frame(jvm.samples, site.rows.front());
  if (hottest == kNoId) return;
  const ProfileFunction& method = jvm.samples.stacks.function_of(hottest);
  profile.note_share(verdict, without_package(method.name), 0.3,
                     "Making this one method cheaper would save the most", [&](const Sample& row) {
                       const FrameId frame = charged_frame(jvm.samples, row);
                       return frame != kNoId && &jvm.samples.stacks.function_of(frame) == &method;
                     });
}

constexpr double kNotableBytesPerSecond = 10e6;

void check_boxing(const ExaminedJvm& jvm, Verdict& verdict) {
  constexpr std::string_view kBoxes[] = {"java.lang.Integer", "java.lang.Long",  "java.lang.Double",
                                         "java.lang.Float",   "java.lang.Short", "java.lang.Character"};
  const WarmProfile profile(jvm, ProfileKind::kAlloc);
  Finding* finding =
      profile.note_share(verdict, "Boxing numbers", 0.2, "Use primitives, or a collection of primitives",
                         [&](const Sample& row) {
                           return row.subject != kNoId && std::count(std::begin(kBoxes), std::end(kBoxes),
                                                                     jvm.samples.classes[row.subject]) > 0;
                         });
  if (finding == nullptr) return;
  const double rate = finding->harm * profile.rate();
  finding->evidence.push_back(fmt::format("That is about {}/s", say_bytes(rate)));
  finding->severity = severity_if(finding->harm >= 0.5 && rate >= 5 * kNotableBytesPerSecond);
  finding->harm /= 4;
}

void check_dominant_allocation(const ExaminedJvm& jvm, Verdict& verdict) {
  constexpr std::string_view kAdvice = "Allocating less there would spare the collector the most";
  const WarmProfile profile(jvm, ProfileKind::kAlloc);
  if (!profile.has_enough() || profile.rate() < kNotableBytesPerSecond) return;
  WeightTally<uint32_t> classes;
  WeightTally<uint32_t> threads;
  for (const Sample& row : profile.rows) {
    classes.add(row.subject, row.weight.total);
    threads.add(row.thread, row.weight.total);
  }
  const uint32_t type = classes.ranked().front().first;
  const uint32_t thread = threads.ranked().front().first;
  if (type != kNoId)
    profile.note_share(verdict, "The class " + without_package(jvm.samples.classes[type]), 0.5, kAdvice,
                       [&](const Sample& row) { return row.subject == type; });
  profile.note_share(verdict, "The thread " + jvm.samples.threads[thread].name, 0.5, kAdvice,
                     [&](const Sample& row) { return row.thread == thread; });
}

constexpr Probe kOtherStacks{Probe::kOtherTracedEvents, "", "stackTrace.truncated"};

void check_truncated_stacks(const ExaminedJvm& jvm, Verdict& verdict) {
  constexpr int64_t kLeastTruncated = 5;
  int64_t truncated = jvm[kOtherStacks].series_of("true").total().count;
  int64_t all = truncated + jvm[kOtherStacks].series_of("false").total().count;
  for (const ProfileKind kind :
       {ProfileKind::kCpu, ProfileKind::kAlloc, ProfileKind::kWait, ProfileKind::kExceptions}) {
    for (const Sample& row : jvm.samples[kind].rows) {
      all += row.weight.events;
      if (jvm.samples.stacks.stacks()[row.stack].is_truncated) truncated += row.weight.events;
    }
  }
  if (truncated < kLeastTruncated || truncated < all / 100) return;
  const double share = static_cast<double>(truncated) / static_cast<double>(all);
  Finding& finding =
      verdict.note(fmt::format("{} of the stack traces are cut short", say_percent(share)),
                   jvm.setup.advise("Start the JVM with {}=256, or more", JvmFlag::kStackDepth));
  finding.evidence = {
      fmt::format("{} of {} checked lack outer frames, so a flame graph splits them from their callers",
                  say_number(static_cast<double>(truncated)), say_count(static_cast<double>(all), "event"))};
  finding.figures = {{"truncated_share", share, Figure::Unit::kFraction}};
}

}  // namespace

std::vector<Rule> profile_rules() {
  return {{"costly-work", check_costly_work},
          {"linear-search", check_linear_search},
          {"hot-method", check_hot_method},
          {"boxing", check_boxing},
          {"dominant-allocation", check_dominant_allocation},
          {"truncated-stacks", check_truncated_stacks, {nullptr, &kOtherStacks}}};
}

}  // namespace jfr
