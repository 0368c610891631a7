#include "views/present/report/report_page.h"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "libformat/base/os/system.h"
#include "libformat/model/authored_names.h"
#include "views/analysis/samples/weight_text.h"
#include "views/present/html/page_paths.h"
#include "views/present/html/page_size.h"
#include "views/present/html/page_source.h"
#include "views/present/report/page_threads.h"
#include "views/present/report/timeline.h"

namespace jfr::present {
namespace {

using PageJson = nlohmann::json;

// As LANE_STATES in assets/report/lane_states.js.
enum class LaneState : uint8_t { kRunning, kBlocked, kIo, kParked, kInNative, kIdle };

LaneState lane_state_of(model::Activity activity) {
  if (model::is_contention(activity) || activity == model::Activity::kPool) return LaneState::kBlocked;
  if (model::is_wait(activity)) return model::is_io(activity) ? LaneState::kIo : LaneState::kParked;
  if (activity == model::Activity::kInNative) return LaneState::kInNative;
  return activity == model::Activity::kAsleep ? LaneState::kIdle : LaneState::kRunning;
}

// Two entries for each activity: one for a thread at work, and one for an idle thread.
PageJson activities_for_page() {
  PageJson activities;
  for (uint8_t number = 0; model::Activity{number} <= model::Activity::kFileWrite; ++number) {
    const model::Activity activity{number};
    activities.push_back({{"text", model::activity_text(activity)}, {"state", lane_state_of(activity)}});
    activities.push_back(
        {{"text", fmt::format("idle, {}", model::activity_text(activity))}, {"state", LaneState::kIdle}});
  }
  return activities;
}

PageJson span_for_page(int64_t begin_nanos, int64_t end_nanos) {
  return {begin_nanos / kNanosPerMilli,
          end_nanos / kNanosPerMilli + (end_nanos % kNanosPerMilli > 0 ? 1 : 0)};
}

// A stable merge sort that leaves alone what is in order already, as the rows of each thread and chunk are.
template <class Key>
void sort_nearly_sorted(std::span<uint32_t> items, const Key& key) {
  if (std::ranges::is_sorted(items, {}, key)) return;
  const auto middle = items.begin() + std::ssize(items) / 2;
  sort_nearly_sorted({items.begin(), middle}, key);
  sort_nearly_sorted({middle, items.end()}, key);
  std::ranges::inplace_merge(std::ranges::upper_bound(items.begin(), middle, key(*middle), {}, key), middle,
                             std::ranges::lower_bound(middle, items.end(), key(middle[-1]), {}, key), {},
                             key);
}

// The TimedRows of page_data.d.ts. It calls `also` with each row, in the order in which the page has them.
template <class Also>
PageJson timed_rows(std::span<const analysis::Sample> rows, int64_t resolution, const Also& also) {
  const int64_t tick = std::max(resolution, kNanosPerMilli);
  std::vector<uint32_t> by_time(rows.size());
  std::iota(by_time.begin(), by_time.end(), 0);
  sort_nearly_sorted(by_time, [&](uint32_t row) { return rows[row].time; });
  const bool are_waits = !rows.empty() && model::is_wait(rows.front().activity);
  PageColumn time(PageColumn::Form::kDeltas);
  PageColumn offset;
  PageColumn weight;
  PageColumn count;
  for (const uint32_t place : by_time) {
    const analysis::Sample& row = rows[place];
    const int64_t ticks = row.time / tick - (row.time % tick < 0 ? 1 : 0);
    time.add(ticks);
    if (are_waits) offset.add(static_cast<int64_t>(row.time - WideNanos{ticks} * tick));
    weight.add(row.weight.total);
    count.add(row.weight.events);
    also(row);
  }
  PageJson data{{"tick", tick / kNanosPerMilli},
                {"time", time.take()},
                {"weight", weight.take()},
                {"count", count.take()}};
  if (are_waits) data["offset"] = offset.take();
  return data;
}

PageJson profile_for_page(const analysis::Profile& profile, std::span<const analysis::Sample> rows,
                          const PageThreads& threads, PagePaths& paths) {
  PageColumn path;
  PageColumn thread;
  PageColumn activity;
  PageColumn owner;
  PageJson data = timed_rows(rows, profile.resolution, [&](const analysis::Sample& row) {
    path.add(paths.add(row));
    thread.add(threads.place_of(row.thread));
    activity.add(2 * static_cast<int64_t>(row.activity) + (row.is_idle ? 1 : 0));
    owner.add(row.owner == analysis::kNoId ? 0 : threads.place_of(row.owner) + 1);
  });
  const int64_t period = profile.unit != model::WeightUnit::kSamples ? 1
                         : profile.period_nanos > 0                  ? profile.period_nanos
                                                                     : model::kUsualPeriodNanos;
  data.update({{"profile", profile.description().name},
               {"title", profile.description().title},
               {"unit", analysis::unit_name(profile.unit)},
               {"millisPerWeight", static_cast<double>(period) / kNanosPerMilli},
               {"notes", profile.notes}});
  data["path"] = path.take();
  data["thread"] = thread.take();
  data["activity"] = activity.take();
  data["owner"] = owner.take();
  return data;
}

std::vector<std::string> options_of_profile(model::ProfileKind kind, const PageCommands& commands) {
  std::vector<std::string> words;
  if (commands.selection.app) words.emplace_back("--app");
  for (const std::string& filter : commands.selection.stack_filter)
    words.insert(words.end(), {"--stack-filter", filter});
  if (!commands.sample_type.empty() && !model::choose_sources(kind, commands.sample_type, false).empty())
    words.insert(words.end(), {"--samples", commands.sample_type});
  return words;
}

// The waits that had not ended. The JVM records a wait only when it ends, so no profile has these.
std::vector<analysis::Sample> rows_of_hangs(const std::deque<diagnosis::ExaminedJvm>& jvms) {
  std::vector<analysis::Sample> rows;
  for (const diagnosis::ExaminedJvm& jvm : jvms) {
    for (const diagnosis::Hang& hang : jvm.ledger.hangs) {
      if (!hang.account->is_wait() || !model::is_wait(hang.account->row.activity)) continue;
      const auto add = [&](int64_t threads, int64_t nanos) {
        if (threads <= 0 || nanos <= 0) return;
        analysis::Sample& row = rows.emplace_back(hang.account->row);
        row.time = saturate_nanos(WideNanos{hang.period.end} - nanos);
        row.thread = hang.thread;
        row.weight = {saturate_nanos(WideNanos{nanos} * threads), threads};
      };
      add(1, saturate_nanos(WideNanos{hang.period.end} - hang.period.start));
      if (hang.is_of_virtual_threads())
        add(hang.others, truncate_to_long(1e9 * jvm.dumps.last_virtual()->seconds_since_earlier_look()));
    }
  }
  return rows;
}

// The STUCK_PROFILE of assets/report/recording.js.
PageJson hangs_for_page(std::span<const analysis::Sample> hangs, const PageThreads& threads,
                        PagePaths& paths) {
  const analysis::Profile profile{
      .kind = model::ProfileKind::kWait,
      .unit = model::WeightUnit::kNanoseconds,
      .resolution = kNanosPerMilli,
      .notes = {"these waits lasted to the end of the recording; each counts from its thread's "
                "last activity, and has its stack from a thread dump or native samples"}};
  PageJson data = profile_for_page(profile, hangs, threads, paths);
  data.update({{"profile", "stuck"},
               {"title", "Waits that did not end"},
               {"areSideBySide", true},
               {"options", PageJson::array()}});
  return data;
}

void add_samples_to_page(const analysis::Samples& samples, std::span<const analysis::Sample> hangs,
                         const PageThreads& threads, const PageCommands& commands, TaskPool& tasks,
                         PageJson& data) {
  // The scripts need one profile, even if it is empty.
  const bool has_none = samples.first_profile() == nullptr;
  PagePaths paths(samples, false, tasks);
  for (const analysis::Profile& profile : samples.profiles) {
    if (profile.source == nullptr && !(has_none && profile.kind == model::ProfileKind::kCpu)) continue;
    data["profiles"].push_back(profile_for_page(profile, profile.rows, threads, paths));
    data["profiles"].back()["options"] = options_of_profile(profile.kind, commands);
  }
  if (has_none)
    data["profiles"][0]["notes"] = PageJson::array(
        {"there are no samples; " + model::advise_on_missing(model::ProfileKind::kCpu, samples.settings)});
  if (!hangs.empty()) data["profiles"].push_back(hangs_for_page(hangs, threads, paths));
  data["idle"] = profile_for_page(samples[model::ProfileKind::kWait],
                                  samples[model::ProfileKind::kWait].idle_rows, threads, paths);
  data["paths"] = paths.take();
  data["activities"] = activities_for_page();
}

JvmPlaces add_jvms_to_page(const diagnosis::ProbeSet& probes, PageJson& data) {
  JvmPlaces places;
  for (const auto& [index, jvm] : probes.jvms()) {
    PageJson periods = PageJson::array();
    for (const auto& [begin, end] : jvm.time.periods()) periods.push_back(span_for_page(begin, end));
    if (places.empty()) data["zone"] = int64_t{jvm.zone_seconds} * 1000;
    places.emplace(index, places.size());
    data["jvms"].push_back({{"name", jvm.process->name()}, {"periods", std::move(periods)}});
  }
  return places;
}

// Adds the stack of the finding's culprit, and the stacks from its thread dump.
void add_stacks_to_finding(const diagnosis::Finding& finding, PageJson& shown) {
  shown["stack"] = shown["dumped"] = PageJson::array();
  for (const auto& [method, line, is_own] : finding.stack.frames)
    shown["stack"].push_back(
        PageJson::array({analysis::frame_label({model::authored_name(method)}, line), is_own}));
  if (finding.stack.is_truncated)
    shown["stack"].push_back(PageJson::array({analysis::kTruncatedLabel, false}));
  if (!finding.dumped.empty()) shown["dumpTime"] = finding.dump_nanos / kNanosPerMilli;
  for (const analysis::DumpedStack& stack : finding.dumped) {
    PageJson lines = PageJson::array();
    for (const auto& [text, is_own] : stack.lines)
      lines.push_back(PageJson::array({text.starts_with("- ") ? text : model::authored_name(text), is_own}));
    shown["dumped"].push_back({{"threads", stack.threads},
                               {"count", stack.count},
                               {"doing", stack.doing},
                               {"holder", stack.holder},
                               {"lines", std::move(lines)}});
  }
}

void add_findings_to_page(const diagnosis::Diagnosis& diagnosis, const diagnosis::CommandOperands& operands,
                          PageJson& data) {
  data["findings"] = PageJson::array();
  for (const diagnosis::Finding& finding : diagnosis.findings) {
    std::vector<std::string> commands;
    for (const diagnosis::NextCommand& command : finding.commands)
      commands.push_back(diagnosis::command_text(diagnosis, finding, command, operands));
    PageJson shown{
        {"severity", diagnosis::severity_name(finding.severity)},
        {"title", finding.title},
        {"recurrence", finding.episodes.size() < 2 ? "" : diagnosis::say_recurrence(finding)},
        {"episodes", PageJson::array()},
        {"doubt", finding.confidence == diagnosis::Confidence::kHigh
                      ? ""
                      : fmt::format("{} confidence", diagnosis::confidence_name(finding.confidence))},
        {"culprit", model::authored_name(finding.culprit)},
        {"evidence", finding.evidence},
        {"advice", finding.advice},
        {"commands", commands},
        {"threads", finding.threads},
        {"profile", finding.profile},
        {"jvm", finding.jvm},
        {"isEffect", finding.cause && diagnosis::is_effect(diagnosis, finding)}};
    if (finding.cause) shown["cause"] = *finding.cause;
    add_stacks_to_finding(finding, shown);
    if (finding.period) shown["period"] = span_for_page(finding.period->start, finding.period->end);
    for (const Period& episode : finding.episodes)
      shown["episodes"].push_back(span_for_page(episode.start, episode.end));
    data["findings"].push_back(std::move(shown));
  }
  data["unchecked"] = diagnosis::say_unchecked(diagnosis);
  const bool is_clear = !diagnosis::has_finding(diagnosis, diagnosis::Severity::kWarning);
  data["allClear"] = is_clear ? diagnosis::say_nothing_wrong(diagnosis) + '.' : "";
  data["blindSpots"] = diagnosis::say_blind_spots(diagnosis);
}

PageJson answer_for_page(const Answer& answer, const diagnosis::CommandOperands& operands) {
  PageJson suspects = PageJson::array();
  for (const Suspect& suspect : answer.suspects) {
    suspects.push_back({{"share", suspect.share ? PageJson(*suspect.share) : PageJson()},
                        {"code", model::authored_name(suspect.code)},
                        {"detail", suspect.detail},
                        {"isUnder", suspect.is_under}});
  }
  return {{"question", answer.question},
          {"summary", answer.summary},
          {"profile", answer.profile ? model::describe(*answer.profile).name : ""},
          {"suspects", std::move(suspects)},
          {"isBreakdown", answer.is_breakdown},
          {"notes", answer.notes},
          {"command", answer.command.empty() ? "" : answer.command + ' ' + operands.text()}};
}

}  // namespace

Report write_report_page(input::Input& input, ReportRequest request, const PageCommands& commands,
                         const PageTarget& target) {
  std::vector<PageHead::Note> chart_notes;
  PageJson data;
  PageThreads threads;
  std::vector<analysis::Sample> hangs;
  request.is_for_page = true;
  request.budget = kRowsOfAPage;
  request.probes = probes_of_timeline();
  request.meanwhile = [&](const Gathered& gathered) {
    const JvmPlaces places = add_jvms_to_page(gathered.probes, data);
    threads = PageThreads(gathered.samples.threads, gathered.jvms);
    data["threads"] = threads.for_page(places);
    data["series"] = series_for_page(gathered.probes, places, chart_notes);
    hangs = rows_of_hangs(gathered.jvms);
    if (fits_a_page(gathered.samples))
      add_samples_to_page(gathered.samples, hangs, threads, commands, target.tasks, data);
  };
  Report report = make_report(input, request);

  const diagnosis::CommandOperands& operands = commands.operands;
  PageHead head{"Report: " + report.title, report.subtitle};
  head.add_notes(report.notes);
  if (const std::optional<std::string> note = threads.note()) head.notes.push_back({*note});
  if (!data.contains("paths")) {
    threads.unify_rows(report.samples);
    if (const std::optional<std::string> note = shorten_rare_stacks(report.samples))
      head.notes.push_back({*note});
    add_samples_to_page(report.samples, hangs, threads, commands, target.tasks, data);
  }
  const analysis::RecordedTime& time = report.samples.coverage.time;
  data.update({{"span", span_for_page(time.begin_nanos(), time.end_nanos())},
               {"options", operands.selection},
               {"files", operands.files},
               {"isFromWindows", os::kShells == os::Shells::kWindows},
               {"ownCode", report.own_code}});
  add_findings_to_page(report.diagnosis, operands, data);
  for (const Answer& answer : report.answers) data["answers"].push_back(answer_for_page(answer, operands));
  head.notes.insert(head.notes.end(), chart_notes.begin(), chart_notes.end());
  std::vector<std::string> culprits;
  culprits.reserve(report.diagnosis.findings.size());
  for (const diagnosis::Finding& finding : report.diagnosis.findings) culprits.push_back(finding.culprit);
  add_source_to_page(report.samples.stacks, culprits, target, data);
  report.samples = {};
  write_page("report_page.js", head, std::move(data), target);
  return report;
}

}  // namespace jfr::present
