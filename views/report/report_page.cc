#include "views/report/report_page.h"

#include <algorithm>

#include "views/html/flame_graph.h"
#include "views/html/page.h"

namespace jfr {
namespace {

// Pairs of seconds and a value. Of the points that would share a pixel only the highest is kept.
void add_series(PageData& data, std::string_view name, const std::vector<TimedValue>& points,
                const RecordedTime& time) {
  constexpr double kSlices = 500;
  const auto seconds = [&](int64_t nanos) {
    return static_cast<double>(WideNanos{nanos} - time.begin_nanos()) / 1e9;
  };
  const double slice = seconds(time.end_nanos()) / kSlices;
  data.key(name).open('[');
  for (auto first = points.begin(); first != points.end();) {
    const auto end = std::find_if(first + 1, points.end(), [&](const TimedValue& point) {
      return seconds(point.nanos) - seconds(first->nanos) > slice;
    });
    const auto highest =
        std::max_element(first, end, [](const auto& a, const auto& b) { return a.value < b.value; });
    data.open('[').number(seconds(highest->nanos)).number(highest->value).close(']');
    first = end;
  }
  data.close(']');
}

void add_answer(PageData& data, const Answer& answer, const std::string& operands, double seconds,
                TaskPool& tasks) {
  constexpr size_t kBudget = 100'000;
  data.open('{').key("question").text(answer.question).key("summary").text(answer.summary);
  data.key("gap").text(answer.gap);
  data.key("command").text(answer.command.empty() ? "" : answer.command + ' ' + operands);
  data.key("suspects").open('[');
  for (const Suspect& suspect : answer.suspects) {
    data.open('{').key("share").number(suspect.share).key("code").text(suspect.code);
    data.key("detail").text(suspect.detail).close('}');
  }
  data.close(']');
  if (answer.profile.weight().total > 0) {
    const FlameGraph graph{.title = answer.topic,
                           .unit = answer.unit,
                           .table = &answer.profile.table(),
                           .stacks = weighted_stacks_of(answer.profile),
                           .seconds = {seconds}};
    add_flame_graph(data.key("graph"), graph, kBudget, tasks);
  }
  data.close('}');
}

}  // namespace

void write_report_page(const Report& report, const std::string& operands, const PageRedactor& redactor,
                       TaskPool& tasks, Output& out) {
  const RecordedTime& time = report.time;
  PageData data(redactor);
  data.open('{').key("title").text(report.title).key("subtitle").text(report.subtitle);
  data.key("startMillis").integer(time.begin_nanos() / kNanosPerMilli);
  data.key("seconds").number(static_cast<double>(WideNanos{time.end_nanos()} - time.begin_nanos()) / 1e9);
  add_series(data, "jvmLoad", report.timeline.jvm_load, time);
  add_series(data, "machineLoad", report.timeline.machine_load, time);
  add_series(data, "heapAfterGc", report.timeline.heap_after_gc, time);
  add_series(data, "pauses", report.timeline.pauses, time);
  data.key("answers").open('[');
  for (const Answer& answer : report.answers) add_answer(data, answer, operands, time.seconds(), tasks);
  data.close(']').close('}');
  write_page("Report: " + report.title, {"chart.js", "report_page.js"}, data, out);
}

}  // namespace jfr
