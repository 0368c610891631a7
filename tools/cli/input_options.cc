#include "tools/cli/input_options.h"

namespace jfr {

InputOptions::InputOptions(CommandLine& line, unsigned /*features*/) {
  constexpr int64_t kMostJobs = 1024;
  line.integer("--jobs", jobs_, 1, kMostJobs,
               "Threads to use. The default is the CPUs this process may use.");
}

size_t InputOptions::jobs() const { return jobs_ ? static_cast<size_t>(*jobs_) : available_cpus(); }

std::unique_ptr<Input> InputOptions::open(const std::vector<std::string>& paths, Console& console,
                                          int passes) const {
  if (paths.empty()) throw UsageError("missing file");
  auto input = std::make_unique<Input>(open_paths(paths), jobs(), console);
  if (passes > 1) input->expect_second_pass();
  return input;
}

ExitStatus finish_reading(Input& input) { return input.report_damage() ? kDamagedInput : kDone; }

}  // namespace jfr
