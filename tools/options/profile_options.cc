#include "tools/options/profile_options.h"

namespace jfr {

ProfileOptions::ProfileOptions(CommandLine& line) {
  std::vector<std::string> names;
  names.reserve(std::size(kProfileKinds));
  for (const ProfileKind kind : kProfileKinds) names.emplace_back(describe(kind).name);
  line.choice("--profile", names, name_,
              "What to measure: CPU or wall-clock samples, allocated bytes, time lost to locks, or native "
              "memory. The default is the first that the recording has.");
  line.flag("--by-thread", by_thread_, "Keep the stacks of threads with different names apart.");
  line.flag("--lines", lines_, "Keep the lines of a method apart.");
}

StackDetail ProfileOptions::refine(StackDetail detail) const {
  detail.threads |= by_thread_;
  detail.lines |= lines_;
  return detail;
}

}  // namespace jfr
