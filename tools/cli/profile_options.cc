#include "tools/cli/profile_options.h"

#include "libformat/base/file.h"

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

ResultFile::ResultFile(const std::optional<std::string>& path, const std::vector<std::string>& inputs,
                       Audience audience, Console& console)
    : standard_output_(audience == kText ? console.out() : console.raw_out()) {
  if (!path || *path == "-") {
    if (audience == kNotForTerminals && console.out_is_terminal()) {
      throw UsageError("the result is not for a terminal; name a file with --output, or redirect it");
    }
    return;
  }
  for (const std::string& input : inputs) {
    if (is_same_file(*path, input)) throw UsageError("--output would overwrite the recording " + input);
  }
  file_ = std::make_unique<AtomicFile>(*path);
  encoder_ = std::make_unique<CompressedOutput>(
      *file_, audience == kText ? compression_for_name(*path) : OutputCompression::kNone);
}

void ResultFile::commit() {
  if (!file_) return;
  encoder_->finish();
  file_->commit();
}

}  // namespace jfr
