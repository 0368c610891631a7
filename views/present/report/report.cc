#include "views/present/report/report.h"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include "views/analysis/samples/blame.h"
#include "views/analysis/samples/sample_collector.h"
#include "views/analysis/samples/weight_text.h"
#include "views/diagnosis/examination.h"
#include "views/diagnosis/finished_jvms.h"
#include "views/present/report/request_answer.h"
#include "views/values/text/times.h"

namespace jfr::present {
namespace {

analysis::SampleRequest samples_for(const ReportRequest& request) {
  using enum model::ProfileKind;
  analysis::SampleRequest samples{.kinds = {kCpu, kWall, kAlloc, kWait, kExceptions, kNativeLeak, kLive},
                                  .event_type = request.sample_type,
                                  .detail = {.lines = true,
                                             .truncation = true,
                                             .extent = analysis::StackExtent::kOutline,
                                             .landmarks = diagnosis::all_landmarks()},
                                  .budget = request.budget,
                                  .sets_harmless_throws_apart = true};
  if (request.is_for_page || request.needs_whole_stacks)
    samples.detail.extent = analysis::StackExtent::kWhole;
  if (request.is_for_page) {
    samples.kinds.assign(model::kProfileKinds.begin(), model::kProfileKinds.end());
    samples.resolution = kNanosPerMilli;
  }
  return samples;
}

std::string describe_recording(const analysis::RecordedTime& time, int32_t zone_seconds,
                               const std::vector<std::shared_ptr<const reader::Jvm>>& jvms) {
  const values::CivilTime start = values::to_civil_time(time.begin_nanos(), zone_seconds);
  TextBuffer text;
  values::append_date(
      text << analysis::weight_text(time.nanos(), model::WeightUnit::kNanoseconds) << " from ", start);
  values::append_time_of_day(text << ' ', start, 0);
  text << " UTC";
  if (const int64_t minutes = std::abs(int64_t{zone_seconds}) / 60; minutes != 0)
    text << fmt::format("{}{:02}:{:02}", zone_seconds < 0 ? '-' : '+', minutes / 60, minutes % 60);
  if (jvms.size() > 1) {
    text << ", " << analysis::count_text(static_cast<int64_t>(jvms.size()), "JVM");
  } else if (const std::string version = jvms.empty() ? "" : model::java_version(jvms[0]->facts());
             !version.empty()) {
    text << ", Java " << version;
  }
  return text.str();
}

std::string describe_own_code(const analysis::StackTable& stacks) {
  constexpr size_t kMostNamed = 4;
  std::vector<std::string> packages = analysis::own_packages(stacks);
  if (stacks.functions().empty()) return "";
  if (packages.empty()) return "No frame is of your own code; --own-code names its packages.";
  const size_t more = packages.size() - std::min(packages.size(), kMostNamed);
  packages.resize(packages.size() - more);
  return fmt::format("Own code: {}{} (--own-code sets this).", fmt::join(packages, ", "),
                     more == 0 ? "" : fmt::format(" and {} more", more));
}

Report report_in_one_pass(input::Input& input, const ReportRequest& request,
                          diagnosis::LastChunks last_chunks) {
  diagnosis::ProbeSet probes;
  add_probes_for_answers(probes);
  for (const diagnosis::Probe* probe : request.probes) probes.add(*probe);
  diagnosis::Examination examination(probes, request.requests);
  analysis::SampleRequest sample_request = samples_for(request);
  sample_request.on_chunk = examination.chunk_observer();
  analysis::SampleCollector collector(std::move(sample_request));
  std::vector<analysis::Consumer*> consumers = examination.consumers_with({&collector, &probes});
  diagnosis::FinishedJvms finished_jvms(std::move(last_chunks), [&](const std::set<size_t>& jvms) {
    examination.judge_early(jvms, collector.end_jvms(jvms));
  });
  // A pipe could not be read again after a wrong guess, and --startup compares the ledgers of all JVMs.
  if (input.allows_unexpected_pass() && !request.meanwhile && request.on_start_up != OnStartUp::kOnly)
    consumers.insert(consumers.begin(), &finished_jvms);

  Report report;
  report.samples = collector.finish(analysis::scan(input, consumers));
  const analysis::Coverage& coverage = report.samples.coverage;
  if (coverage.files.empty()) throw Error("the recording has nothing between --from and --to");
  report.title = analysis::describe_files(coverage.files);
  examination.close_books(report.samples);
  const Gathered gathered{report.samples, examination.old_objects(), probes, examination.open_jvms(),
                          examination.jvms()};
  OrderedTasks<bool> tasks(input.tasks());
  tasks.push([&] {
    if (request.meanwhile) request.meanwhile(gathered);
    return true;
  });
  tasks.push([&] {
    if (!request.has_answers || request.on_start_up == OnStartUp::kOnly) return true;
    report.answers = answer_questions(gathered);
    report.requests =
        diagnosis::summarise_requests(examination.request_log(), report.samples, examination.jvms());
    if (!report.requests.groups.empty()) report.answers.push_back(answer_requests(report.requests));
    return true;
  });
  report.diagnosis = examination.diagnose();
  while (!tasks.empty()) tasks.pop();
  const int32_t zone_seconds = report.diagnosis.jvms.empty() ? 0 : report.diagnosis.jvms[0].zone_seconds;
  report.subtitle = describe_recording(coverage.time, zone_seconds, input.jvms());
  report.own_code = describe_own_code(report.samples.stacks);
  report.notes = input.notes();
  StartUpReport start_up =
      report_on_start_up(input, examination.open_jvms(), request.on_start_up, request.sample_type);
  report.answers.insert(report.answers.begin(), start_up.answers.begin(), start_up.answers.end());
  report.start_up = std::move(start_up.profile);
  return report;
}

}  // namespace

Report make_report(input::Input& input, const ReportRequest& request) {
  try {
    return report_in_one_pass(input, request, {});
  } catch (const diagnosis::JvmNotFinished&) {
    return report_in_one_pass(input, request, diagnosis::find_last_chunks(input));
  }
}

}  // namespace jfr::present
