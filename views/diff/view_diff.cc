#include "views/diff/view_diff.h"

#include <fmt/core.h>

#include "libformat/base/text/strings.h"
#include "views/catalogue/view_set.h"
#include "views/diff/table_diff.h"
#include "views/samples/weight_text.h"
#include "views/scan/recorded_time.h"

namespace jfr {
namespace {

// A group that is cut from one side would seem to be new or gone.
View without_limit(View view) {
  constexpr std::string_view kLimit = "LIMIT ";
  const size_t at = view.query.rfind(kLimit);
  if (at != std::string_view::npos && parse_integer(trim(view.query.substr(at + kLimit.size())))) {
    view.query = view.query.substr(0, at);
  }
  return view;
}

struct ViewSide {
  Table table;
  RecordedTime time;
};

ViewSide run_view_on(const View& view, Input& input, std::string_view side) {
  ViewSet views;
  const size_t number = views.add(view);
  const RecordedTime time = views.run(input).time;
  ViewResult result = views.finish(number);
  Diagnostics& diagnostics = input.diagnostics();
  if (result.table.row_count() == 0) diagnostics.warning(fmt::format("{}: {} has no rows", side, view.name));
  for (const auto* notes : {&result.notes, &result.remedies}) {
    for (const std::string& note : *notes) diagnostics.note(fmt::format("{}: {}", side, note));
  }
  return {std::move(result.table), time};
}

}  // namespace

Table compare_view(const View& view, Input& before, Input& after, size_t limit) {
  constexpr double kLikeLengths = 0.1;
  const View whole = without_limit(view);
  const ViewSide old_side = run_view_on(whole, before, "before");
  const ViewSide new_side = run_view_on(whole, after, "after");
  Table table = compare_tables(old_side.table, new_side.table, view.name, limit);
  if (std::abs(new_side.time.seconds() - old_side.time.seconds()) > kLikeLengths * old_side.time.seconds()) {
    after.diagnostics().note(
        fmt::format("the recordings last {} and {}, and counts and totals grow with length",
                    weight_text(old_side.time.nanos(), WeightUnit::kNanoseconds),
                    weight_text(new_side.time.nanos(), WeightUnit::kNanoseconds)));
  }
  return table;
}

}  // namespace jfr
