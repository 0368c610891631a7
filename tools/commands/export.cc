#include <fmt/core.h>

#include "tools/cli/input_options.h"
#include "tools/cli/print_options.h"
#include "tools/cli/profile_options.h"
#include "tools/commands/commands.h"
#include "views/export/collapsed.h"
#include "views/export/flat_files.h"
#include "views/export/pprof.h"
#include "views/profile/weight_text.h"

namespace jfr {
namespace {

ExitStatus export_profile(Input& input, const ProfileOptions& profile, bool is_pprof, ResultFile& result) {
  const StackDetail detail{.lines = is_pprof, .parameters = is_pprof, .classes = is_pprof};
  const SampleSet samples = collect_samples(input, profile.kind(), profile.refine(detail));
  const ExitStatus status = finish_reading(input);
  require_samples(samples, profile.kind());
  if (is_pprof) {
    write_pprof(samples, result.out());
  } else {
    write_collapsed(samples.profile, result.out());
  }
  result.commit();
  return status;
}

ExitStatus export_events(Input& input, TypeFilters& filters, const FlatExport& request) {
  const FlatExportCounts counts = export_flat_files(input, filters, request);
  const ExitStatus status = finish_reading(input);
  if (counts.files == 0) throw Error("no event is selected, so nothing was written");
  input.diagnostics().note(fmt::format("wrote {} to {} in {}", count_text(counts.rows, "row"),
                                       count_text(counts.files, "file"), request.folder));
  return status;
}

}  // namespace

ExitStatus run_export(CommandLine& line, Console& console) {
  line.usage("--format collapsed|pprof [OPTION...] FILE... [--output FILE]");
  line.usage("--format csv|ndjson [OPTION...] FILE... --output FOLDER");
  line.about(
      "Converts recordings for other tools: a profile to collapsed stacks or pprof, or the events to one "
      "flat "
      "file of CSV or NDJSON for each type.");
  std::string format;
  std::optional<std::string> output;
  std::optional<int64_t> stack_depth;
  line.choice("--format", {"collapsed", "pprof", "csv", "ndjson"}, format, "What to write.");
  line.option("--output", "PATH", output,
              "The file for a profile, by default standard output, or the folder for events.");
  ProfileOptions profile(line);
  TypeFilterOptions types(line);
  line.integer("--stack-depth", stack_depth, 0, INT32_MAX,
               "The most frames of a stack trace in CSV or NDJSON. The default is all.");
  InputOptions options(line, InputOptions::kSelection | InputOptions::kPid);
  line.example("jfr export --format collapsed app.jfr > cpu.txt", "Feed speedscope or flamegraph.pl.");
  line.example("jfr export --format pprof --profile alloc app.jfr --output alloc.pb.gz",
               "Feed go tool pprof.");
  line.example("jfr export --format csv --events 'GC*' fleet/ --output tables", "Feed DuckDB or Spark.");
  const std::vector<std::string> files = line.parse();
  TypeFilters filters = types.filters(files);
  if (format.empty()) throw UsageError("missing --format: collapsed, pprof, csv or ndjson");

  if (format == "collapsed" || format == "pprof") {
    if (!filters.empty() || stack_depth) {
      throw UsageError("--events, --categories and --stack-depth are for csv and ndjson; use --profile");
    }
    const bool is_pprof = format == "pprof";
    ResultFile result(output, files, is_pprof ? ResultFile::kNotForTerminals : ResultFile::kText, console);
    return export_profile(*options.open(files, console), profile, is_pprof, result);
  }
  if (profile.any_given()) {
    throw UsageError("--profile, --by-thread and --lines are for collapsed and pprof; use --events");
  }
  if (!output || *output == "-") throw UsageError("missing --output: the folder for a file of each type");
  return export_events(*options.open(files, console, 2), filters,
                       {*output, format == "csv" ? FlatSyntax::kCsv : FlatSyntax::kNdjson,
                        static_cast<size_t>(stack_depth.value_or(INT32_MAX))});
}

}  // namespace jfr
