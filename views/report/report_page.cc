#include "views/report/report_page.h"

#include <algorithm>

#include "views/html/flame_graph.h"
#include "views/html/page.h"

namespace jfr {
namespace {

void add_answer(PageData& data, const Answer& answer, const std::string& operands, const Samples& samples,
                TaskPool& tasks) {
  constexpr size_t kBudget = 100'000;
  data.open('{').key("question").text(answer.question).key("summary").text(answer.summary);
  data.key("gap").text(answer.notes.empty() ? "" : answer.notes[0]);
  data.key("command").text(answer.command.empty() ? "" : answer.command + ' ' + operands);
  data.key("suspects").open('[');
  for (const Suspect& suspect : answer.suspects) {
    data.open('{').key("share").number(suspect.share.value_or(0)).key("code").text(suspect.code);
    data.key("detail").text(suspect.detail).close('}');
  }
  data.close(']');
  if (answer.profile && samples[*answer.profile].source != nullptr)
    add_flame_graph(data.key("graph"), flame_graph_of(samples, samples[*answer.profile], false), kBudget,
                    tasks);
  data.close('}');
}

}  // namespace

void write_report_page(const Report& report, const std::string& operands, const PageRedactor& redactor,
                       TaskPool& tasks, Output& out) {
  const RecordedTime& time = report.samples.coverage.time;
  PageData data(redactor);
  data.open('{').key("title").text(report.title).key("subtitle").text(report.subtitle);
  data.key("startMillis").integer(time.begin_nanos() / kNanosPerMilli);
  data.key("seconds").number(static_cast<double>(WideNanos{time.end_nanos()} - time.begin_nanos()) / 1e9);
  for (const char* name : {"jvmLoad", "machineLoad", "heapAfterGc", "pauses"})
    data.key(name).open('[').close(']');
  data.key("answers").open('[');
  for (const Answer& answer : report.answers) add_answer(data, answer, operands, report.samples, tasks);
  data.close(']').close('}');
  write_page("Report: " + report.title, {"chart.js", "report_page.js"}, data, out);
}

}  // namespace jfr
