#include "views/diagnosis/examination.h"

#include <fmt/core.h>

#include <algorithm>

#include "views/analysis/samples/blame.h"
#include "views/diagnosis/blind_spots.h"
#include "views/diagnosis/culprit_stack.h"
#include "views/diagnosis/evidence/heap.h"
#include "views/diagnosis/ranking.h"

namespace jfr::diagnosis {
namespace {

// A finding may suggest one of these views, whose events are not those that gave the finding. The suggestion
// is dropped if the JVM recorded none of them.
struct ViewSource {
  std::string_view view;
  Probe events;
};
constexpr ViewSource kViewSources[] = {
    {"class-loaders", {"ClassLoaderStatistics"}},
    {"gc", {"GarbageCollection"}},
    {"memory-leaks-by-class", {"OldObjectSample"}},
    {"thread-cpu-load", {"ThreadCPULoad"}},
    {"thread-start", {"ThreadStart"}},
};

constexpr Probe kVariablesOfHost{"InitialEnvironmentVariable", "", "key,value", Probe::kState};

// No event of the JVM names its host. Containers and Windows set these variables.
std::string host_name_of(const ExaminedJvm& jvm) {
  for (const auto& [variable, series] : jvm[kVariablesOfHost].groups()) {
    if (variable[0] == "HOSTNAME" || variable[0] == "COMPUTERNAME") return variable[1];
  }
  return "";
}

bool would_show_nothing(const NextCommand& command, const ExaminedJvm& jvm) {
  if (command.words.size() != 2 || command.words[0] != "view") return false;
  const std::string& view = command.words[1];
  if (view == "hot-methods") return jvm.ledger.running.empty();
  if (view == "allocation-by-site") return jvm.ledger.allocations.empty();
  return std::ranges::any_of(kViewSources, [&](const ViewSource& source) {
    return source.view == view && jvm[source.events].empty();
  });
}

Verdict apply_rule(const Rule& rule, const ExaminedJvm& jvm) {
  Verdict verdict;
  if (rule.probes.empty() || rule.probes.front() == nullptr || !jvm[*rule.probes.front()].empty()) {
    rule.check(jvm, verdict);
    return verdict;
  }
  // The rule's event is missing. If it was enabled, that usually means that nothing happened. But a periodic
  // event with a long period may just not have been due.
  const std::string event = fmt::format("jdk.{}", rule.probes.front()->event);
  if (jvm.settings.was_never_on(event)) {
    verdict.needs = event + "#enabled=true";
  } else if (!jvm.settings.was_on(event)) {
    verdict.needs = event + ", from a JVM that records it";
  } else if (settings::parse_setting_timespan(jvm.settings.value(event, "period")).value_or(0) >
             jvm.time.nanos() / 2) {
    verdict.needs = event + "#period=1s";
  }
  return verdict;
}

std::vector<PoolTime> time_of_pools(const ExaminedJvm& jvm) {
  constexpr size_t kMostPools = 10;
  std::vector<PoolTime> times;
  for (const BookedPool* pool : jvm.ledger.busiest_pools()) {
    if (times.size() < kMostPools)
      times.push_back({pool->name, pool->threads, pool->seconds_by_state(jvm.paused_share())});
  }
  return times;
}

Diagnosis diagnose_alone(const ExaminedJvm& jvm) {
  Diagnosis diagnosis;
  for (const Rule& rule : all_rules()) {
    Verdict verdict = apply_rule(rule, jvm);
    for (Finding& finding : verdict.findings) {
      finding.kind = rule.kind;
      if (finding.stack.frames.empty()) finding.stack = stack_of_culprit(jvm, finding);
      if (finding.period && finding.episodes.empty()) finding.episodes = {*finding.period};
      std::erase_if(finding.commands, [&](const NextCommand& next) { return would_show_nothing(next, jvm); });
      diagnosis.findings.push_back(std::move(finding));
    }
    if (std::string needs = jvm.setup.recording_option(verdict.needs); !needs.empty())
      diagnosis.unchecked.push_back({rule.kind, std::move(needs)});
  }
  diagnosis.findings.shrink_to_fit();
  diagnosis.blind_spots = find_blind_spots(jvm);
  const std::string& name = jvm.process.name();
  diagnosis.jvms.push_back({name,
                            {"--jvm", name},
                            jvm.probed.zone_seconds,
                            time_of_pools(jvm),
                            host_name_of(jvm),
                            jvm.process.facts().pid,
                            jvm.process.facts().main_class});
  return diagnosis;
}

void add_diagnosis_of_jvm(Diagnosis one, Diagnosis& all) {
  const size_t number = all.jvms.size();
  for (Finding& finding : one.findings) all.findings.emplace_back(std::move(finding)).jvm = number;
  for (BlindSpot& spot : one.blind_spots) all.blind_spots.emplace_back(std::move(spot)).jvm = number;
  for (Unchecked& unchecked : one.unchecked) {
    const bool is_known = std::ranges::any_of(all.unchecked, [&](const Unchecked& known) {
      return known.kind == unchecked.kind && known.needs == unchecked.needs;
    });
    if (!is_known) all.unchecked.push_back(std::move(unchecked));
  }
  DiagnosedJvm& jvm = all.jvms.emplace_back(std::move(one.jvms.front()));
  all.needs_dates |= jvm.zone_seconds != all.jvms.front().zone_seconds;
  jvm.zone_seconds = all.jvms.front().zone_seconds;
}

}  // namespace

const std::vector<Rule>& all_rules() {
  static const std::vector<Rule> rules = [] {
    std::vector<Rule> all;
    for (const auto table : kRuleTables) {
      for (Rule& rule : table()) all.push_back(std::move(rule));
    }
    return all;
  }();
  return rules;
}

Examination::Examination(ProbeSet& probes, RequestOptions request_options)
    : probes_(probes), request_log_(std::move(request_options)) {
  add_probes_for_figures(probes);
  for (const Probe* probe :
       {&kLoadedClasses, &kGcPauses, &kHeapUsed, &kHeapCommitted, &kResidentSize, &kHostMemory,
        &kContainerMemoryLimit, &kMaxHeap, &kRecordingStarts, &kMetaspaceFailures, &kShutdowns, &kDumpReasons,
        &kSpringSteps, &kCompilingTime, &kVariablesOfHost, &kOldCollector}) {
    probes.add(*probe);
  }
  for (const ViewSource& source : kViewSources) probes.add(source.events);
  for (const Rule& rule : all_rules()) {
    for (const Probe* probe : rule.probes) {
      if (probe != nullptr) probes.add(*probe);
    }
  }
}

std::vector<analysis::Consumer*> Examination::consumers_with(std::vector<analysis::Consumer*> others) {
  others.insert(others.begin(), &request_log_);
  others.insert(others.end(), {&settings_, &thread_dumps_, &old_objects_, &heartbeats_, &bookkeeper_});
  return others;
}

std::span<const analysis::Landmark> all_landmarks() {
  static const std::vector<analysis::Landmark> landmarks = [] {
    std::vector<analysis::Landmark> all = landmarks_of_work();
    for (const Rule& rule : all_rules()) all.insert(all.end(), rule.landmarks.begin(), rule.landmarks.end());
    return all;
  }();
  return landmarks;
}

std::function<void(const analysis::ChunkRows&)> Examination::chunk_observer() {
  return [this](const analysis::ChunkRows& chunk) {
    bookkeeper_.add(chunk);
    request_log_.add(chunk);
  };
}

void Examination::close_books_of(size_t index, analysis::Samples& samples) {
  const ProbedJvm& probed = probes_.jvms().at(index);
  const model::RecordedSettings& settings = settings_.of_jvm(index);
  const analysis::ThreadHistory& dumps = thread_dumps_.of_jvm(index);
  ExaminedJvm& jvm =
      jvms_.emplace_back(probed, settings, dumps, samples,
                         bookkeeper_.close({index, samples, probed.time, settings, dumps, *probed.own_code}));
  jvm.old_objects = old_objects_.of_jvm(index);
  jvm.requests = &request_log_;
  jvm.missed_beats = heartbeats_.gaps_of(index);
  analysis::note_charged_frames(samples);
  summaries_.emplace_back(jvm);
}

void Examination::judge_early(const std::set<size_t>& jvms, analysis::Samples& samples) {
  request_log_.settle();
  for (const size_t index : jvms) {
    close_books_of(index, samples);
    diagnoses_[index] = diagnose_alone(jvms_.back());
    jvms_.pop_back();
    probes_.forget(index);
    settings_.forget(index);
    thread_dumps_.forget(index);
  }
  request_log_.forget_threads(jvms);
}

void Examination::close_books(analysis::Samples& samples) {
  request_log_.settle();
  for (const auto& [index, probed] : probes_.jvms()) close_books_of(index, samples);
  std::ranges::sort(summaries_, {}, [](const JvmSummary& jvm) { return jvm.process->index(); });
}

Diagnosis Examination::diagnose() {
  for (const ExaminedJvm& jvm : jvms_) diagnoses_[jvm.process.index()] = diagnose_alone(jvm);
  Diagnosis diagnosis;
  for (auto& [index, of_jvm] : diagnoses_) add_diagnosis_of_jvm(std::move(of_jvm), diagnosis);
  if (diagnosis.jvms.size() == 1) diagnosis.jvms.front().selection.clear();
  analysis::RecordedTime all_time;
  for (const JvmSummary& jvm : summaries_) all_time.add(jvm.time);
  diagnosis.needs_dates |= seconds_between(all_time.begin_nanos(), all_time.end_nanos()) > 6 * 3600;
  rank_findings(diagnosis.findings, diagnosis.jvms.size());
  return diagnosis;
}

}  // namespace jfr::diagnosis
