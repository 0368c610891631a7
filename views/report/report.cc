#include "views/report/report.h"

#include <fmt/core.h>

#include <functional>

#include "views/profile/weight_text.h"
#include "views/report/blame.h"
#include "views/report/evidence.h"
#include "views/text/times.h"

namespace jfr {
namespace {

constexpr size_t kMostSuspects = 5;

double share_in(int64_t part, int64_t whole) {
  return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

std::string bytes_text(double bytes) { return weight_text(truncate_to_long(bytes), WeightUnit::kBytes); }

// A frame that accounts for nearly all of a method's weight needs no hedge.
std::string_view mostly(const Blame& blame) {
  const double share = share_in(blame.innermost_weight, blame.weight);
  return share >= 0.9 ? "" : share >= 0.5 ? "mostly " : "partly ";
}

void name_suspects(Answer& answer, const std::function<std::string(const Blame&)>& detail) {
  for (const Blame& blame : blame_own_code(answer.profile, kMostSuspects)) {
    answer.suspects.push_back(
        {share_in(blame.weight, answer.profile.weight().total), blame.code, detail(blame)});
  }
}

// Empty if the recording does not say.
std::string recorded_setting(const Evidence& evidence, const std::string& name) {
  for (const char* prefix : {"jdk.", "com.oracle.jdk."}) {
    if (const auto found = evidence.settings.find(prefix + name); found != evidence.settings.end()) {
      return found->second;
    }
  }
  return "";
}

bool was_enabled(const Evidence& evidence, const std::string& event) {
  return recorded_setting(evidence, event + "#enabled") == "true";
}

Answer answer_cpu(Evidence& evidence) {
  constexpr int64_t kFewSamples = 50;
  Answer answer{
      .topic = "CPU", .question = "Where does CPU time go?", .profile = std::move(evidence.cpu.profile)};
  const int64_t samples = answer.profile.weight().total;
  if (evidence.cpu.source == nullptr) {
    answer.gap = was_enabled(evidence, "ExecutionSample")
                     ? "No Java code ran long enough to be sampled. Record for longer, or under load."
                     : "No CPU samples. Record with jdk.ExecutionSample#enabled=true.";
    return answer;
  }
  answer.summary = count_text(samples, "sample");
  if (const std::vector<TimedValue>& load = evidence.timeline.jvm_load; !load.empty()) {
    double sum = 0;
    for (const TimedValue& point : load) sum += point.value;
    answer.summary +=
        fmt::format("; the JVM used {:.0f}% of the CPUs", 100 * sum / static_cast<double>(load.size()));
  }
  name_suspects(answer, [](const Blame& blame) {
    std::string samples_text = count_text(blame.weight, "sample");
    if (blame.innermost.empty()) return samples_text;
    return fmt::format("{}, {}in {}", samples_text, mostly(blame), without_package(blame.innermost));
  });
  if (samples < kFewSamples) answer.gap = "So few samples are only a hint. Record for longer, or under load.";
  answer.command = "jfr flamegraph --output cpu.html";
  return answer;
}

Answer answer_allocation(Evidence& evidence) {
  SampleSet& samples = evidence.allocations;
  const bool is_dominated = samples.is_dominated_by_one();
  Answer answer{.topic = "Allocation",
                .question = "Which code allocates?",
                .profile = std::move(samples.profile),
                .unit = "bytes"};
  if (samples.source == nullptr) {
    answer.gap =
        was_enabled(evidence, "ObjectAllocationSample") || was_enabled(evidence, "ObjectAllocationInNewTLAB")
            ? "Too little was allocated to be sampled. Record for longer, or under load."
            : "No allocation samples. Record with settings=profile.";
    return answer;
  }
  const auto total = static_cast<double>(answer.profile.weight().total);
  answer.summary = bytes_text(total);
  if (samples.time.nanos() > 0) answer.summary += ", " + bytes_text(total / samples.time.seconds()) + "/s";
  name_suspects(answer, [](const Blame& blame) {
    const std::string bytes = weight_text(blame.weight, WeightUnit::kBytes);
    return blame.innermost.empty()
               ? bytes
               : fmt::format("{}, {}{}", bytes, mostly(blame), without_package(blame.innermost));
  });
  if (is_dominated) {
    answer.gap = "One sample holds over half of this, perhaps from before the recording. Try --from +1s.";
  }
  answer.command = "jfr flamegraph --profile alloc --output alloc.html";
  return answer;
}

// The JDK's own threads, and those of a pool that have no task, wait without holding anything up.
bool is_idle(const FrameTable& table, std::span<const FrameId> frames) {
  constexpr std::string_view kIdleMethods[] = {"java.util.concurrent.ThreadPoolExecutor.getTask",
                                               "java.util.concurrent.ForkJoinPool.awaitWork",
                                               "java.lang.ref.ReferenceQueue.remove"};
  bool has_own_code = false;
  for (const FrameId frame : frames) {
    const ProfileFunction& function = table.function_of(frame);
    has_own_code = has_own_code || function.kind == FrameKind::kApplication;
    if (std::count(std::begin(kIdleMethods), std::end(kIdleMethods), function.name) > 0) return true;
  }
  return !has_own_code;
}

// Each stack gets what it waited for as its innermost frame. Returns the weight that was added.
int64_t add_waits(const Evidence::Waits& waits, Profile& all) {
  const FrameTable& table = waits.samples.profile.table();
  const std::vector<FrameId> ids = all.table().add_all(table);
  const int64_t weight_before = all.weight().total;
  for (const Profile::Stack& stack : waits.samples.profile.stacks()) {
    const ProfileFunction& type = table.function_of(stack.frames[0]);
    const bool has_class = type.kind == FrameKind::kClass;
    const bool is_counted_as_contention = has_class && is_lock_class(type.name);
    if (!waits.kind->is_contention && (is_counted_as_contention || is_idle(table, stack.frames))) continue;
    const std::string what =
        std::string(waits.kind->activity) + (has_class ? ' ' + without_package(type.name) : "");
    std::vector<FrameId> frames{
        all.table().add_frame(all.table().add_function({what, FrameKind::kClass}), 0)};
    for (const FrameId frame : stack.frames.subspan(has_class ? 1 : 0)) frames.push_back(ids[frame]);
    all.add(frames, stack.weight);
  }
  return all.weight().total - weight_before;
}

Answer answer_waits(const Evidence& evidence) {
  Answer answer{.topic = "Waits", .question = "What do threads wait for?", .unit = "nanoseconds"};
  int64_t heaviest = 0;
  for (const Evidence::Waits& waits : evidence.waits) {
    if (const int64_t weight = add_waits(waits, answer.profile); weight > heaviest) {
      heaviest = weight;
      answer.command = waits.kind->command;
    }
  }
  const std::string threshold = recorded_setting(evidence, "JavaMonitorEnter#threshold");
  const bool has_threshold = parse_setting_timespan(threshold).value_or(0) > 0;
  if (evidence.timeline.has_wall_samples) {
    answer.gap = "The recording's wall-clock samples show more.";
    answer.command = "jfr flamegraph --profile wall --output wall.html";
  } else if (heaviest == 0 && !was_enabled(evidence, "JavaMonitorEnter")) {
    answer.gap = "No waits were recorded. Record with settings=profile, or async-profiler's --lock.";
  } else if (heaviest == 0 && has_threshold) {
    answer.gap = fmt::format(
        "Waits under {} are not recorded. Lower jdk.JavaMonitorEnter#threshold, "
        "jdk.SocketRead#threshold and the like.",
        threshold);
  }
  if (heaviest == 0) {
    if (was_enabled(evidence, "JavaMonitorEnter")) answer.summary = "nothing, apart from idle threads";
    return answer;
  }
  answer.summary = weight_text(answer.profile.weight().total, WeightUnit::kNanoseconds) + " over all threads";
  if (has_threshold) answer.summary += fmt::format(", in waits of {} or more", threshold);
  name_suspects(answer, [](const Blame& blame) {
    return fmt::format("{}, {}{}", weight_text(blame.weight, WeightUnit::kNanoseconds), mostly(blame),
                       blame.innermost);
  });
  return answer;
}

Answer answer_memory(const Evidence& evidence) {
  Answer answer{.topic = "Memory", .question = "What holds on to memory?"};
  const std::vector<OldObject> objects = evidence.old_objects.all();
  const auto count = static_cast<int64_t>(objects.size());
  if (count > 0) answer.summary = count_text(count, "sampled survivor");
  if (const std::vector<TimedValue>& heap = evidence.timeline.heap_after_gc; heap.size() > 1) {
    answer.summary += fmt::format("{}heap after GC {} to {}", count > 0 ? "; " : "",
                                  bytes_text(heap.front().value), bytes_text(heap.back().value));
  }

  WeightTally<std::string> culprits;
  std::map<std::string, WeightTally<std::string>> kinds;
  bool has_paths = false;
  for (const OldObject& object : objects) {
    const bool has_both = !object.holder.empty() && !object.site.empty();
    const std::string& culprit = !object.holder.empty() ? object.holder
                                 : !object.site.empty() ? object.site
                                                        : object.type;
    culprits.add(culprit, 1);
    kinds[culprit].add(
        without_package(object.type) + (has_both ? " from " + without_package(object.site) : ""), 1);
    has_paths = has_paths || !object.holder.empty();
  }
  for (const auto& [culprit, held] : culprits.ranked()) {
    if (answer.suspects.size() == kMostSuspects) break;
    const auto [kind, of_kind] = kinds[culprit].ranked().front();
    answer.suspects.push_back({share_in(held, count), culprit,
                               fmt::format("{}, {}{}", count_text(held, "object"),
                                           mostly({.weight = held, .innermost_weight = of_kind}), kind)});
  }
  if (count == 0) {
    answer.gap = "No old objects were sampled. Record with settings=profile,path-to-gc-roots=true.";
    return answer;
  }
  if (!has_paths) answer.gap = "To see the fields that hold them, record with path-to-gc-roots=true.";
  answer.command = "jfr print --events " + evidence.old_objects.event_name();
  return answer;
}

// The JVM counts all throwables, even where it records few or none. A drop means another JVM.
int64_t count_throwables(const Timeline& timeline) {
  double count = 0;
  for (size_t i = 1; i < timeline.throwables.size(); ++i) {
    count += std::max(timeline.throwables[i].value - timeline.throwables[i - 1].value, 0.0);
  }
  return truncate_to_long(count);
}

Answer answer_exceptions(Evidence& evidence) {
  const SampleSource* source = evidence.exceptions.source;
  Answer answer{.topic = "Exceptions",
                .question = "Which exceptions are thrown?",
                .profile = std::move(evidence.exceptions.profile),
                .unit = "exceptions"};
  const int64_t recorded = answer.profile.weight().total;
  const int64_t thrown = count_throwables(evidence.timeline);
  if (thrown > recorded) {
    answer.summary = fmt::format("{}, {} with a stack trace", count_text(thrown, "exception"), recorded);
  } else if (recorded > 0 || was_enabled(evidence, "JavaExceptionThrow")) {
    answer.summary = count_text(recorded, "recorded exception");
  }
  name_suspects(answer, [](const Blame& blame) {
    return fmt::format("{}, {}{}", count_text(blame.weight, "time"), mostly(blame),
                       without_package(blame.innermost));
  });
  if ((source == nullptr || !source->caveat.empty()) && !was_enabled(evidence, "JavaExceptionThrow")) {
    answer.gap = fmt::format("{} Record with jdk.JavaExceptionThrow#enabled=true.",
                             source == nullptr ? "Exceptions were not recorded." : source->caveat);
  }
  if (source != nullptr) {
    answer.command = source->events[0].name.starts_with("jdk.")
                         ? "jfr view exception-by-message"
                         : "jfr print --app --events " + std::string(source->events[0].name);
  }
  return answer;
}

// In a flame graph, lines would cut each method into slivers.
Profile without_lines(const Profile& profile) {
  Profile merged;
  FrameTable& table = merged.table();
  std::vector<FrameId> ids;
  for (FrameId frame = 0; frame < profile.table().frames().size(); ++frame) {
    ids.push_back(table.add_frame(table.add_function(profile.table().function_of(frame)), 0));
  }
  std::vector<FrameId> frames;
  for (const Profile::Stack& stack : profile.stacks()) {
    frames.clear();
    for (const FrameId frame : stack.frames) frames.push_back(ids[frame]);
    merged.add(frames, stack.weight);
  }
  return merged;
}

std::string describe_recording(const Evidence& evidence) {
  const RecordedTime& time = evidence.cpu.time;
  const CivilTime start = to_civil_time(time.begin_nanos(), 0);
  TextBuffer text;
  append_date(text << weight_text(time.nanos(), WeightUnit::kNanoseconds) << " from ", start);
  append_time_of_day(text << ' ', start, 0);
  text << " UTC" << (evidence.timeline.jvm.empty() ? "" : ", ") << evidence.timeline.jvm;
  return text.str();
}

}  // namespace

Report make_report(Input& input, ReportStacks stacks) {
  Evidence evidence = gather_evidence(input, stacks == ReportStacks::kForFlameGraphs);
  if (evidence.cpu.files.empty()) throw Error("the recording has nothing between --from and --to");
  Report report{describe_files(evidence.cpu.files), describe_recording(evidence), evidence.cpu.time};
  report.answers.push_back(answer_cpu(evidence));
  report.answers.push_back(answer_allocation(evidence));
  report.answers.push_back(answer_waits(evidence));
  report.answers.push_back(answer_memory(evidence));
  report.answers.push_back(answer_exceptions(evidence));
  for (Answer& answer : report.answers) {
    answer.profile = stacks == ReportStacks::kForFlameGraphs ? without_lines(answer.profile) : Profile();
  }
  report.timeline = std::move(evidence.timeline);
  return report;
}

}  // namespace jfr
