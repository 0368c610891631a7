#include "views/summary/summary.h"

#include "tools/cli/input_options.h"
#include "tools/commands/commands.h"

namespace jfr {

ExitStatus run_summary(CommandLine& line, Console& console) {
  line.usage("[OPTION...] FILE...");
  line.about(
      "Shows when a recording began, how long it is, and the count and size of each type of event in it.");
  bool json = false;
  line.flag("--json", json, "Write JSON.");
  InputOptions options(line, InputOptions::kPid);
  line.example("jfr summary app.jfr", "See what a recording holds, and whether it is damaged.");
  line.example("jfr summary --json app.jfr | jq '.events[0]'", "Find the most frequent event in a script.");
  const std::unique_ptr<Input> input = options.open(line.parse(), console);

  const Summary summary = summarize(*input);
  console.out().write(json ? summary_as_json(summary) : summary_as_text(summary));
  return finish_reading(*input);
}

}  // namespace jfr
