#include "tools/options/output_rule.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <memory>
#include <set>
#include <utility>

#include "libformat/input/folder_listing.h"
#include "tools/options/earlier_results.h"

namespace jfr {
namespace {

constexpr mode_t kOwnerOnly = S_IRWXU;

// The files behind a command's inputs, however they are reached, and who may read them all.
class InputFiles {
 public:
  explicit InputFiles(const std::vector<std::string>& inputs) {
    for (const std::string& input : inputs) add(input);
  }

  const FilePolicy& readers() const { return readers_; }

  void refuse(const struct stat& file, const std::string& name) const {
    if (!identities_.contains({file.st_dev, file.st_ino})) return;
    throw UsageError(fmt::format("that would overwrite {}, which is being read; write elsewhere", name));
  }

 private:
  void add(const std::string& path) {
    struct stat status {};
    // Whoever opens a missing input reports it.
    if ((path == "-" ? ::fstat(STDIN_FILENO, &status) : ::stat(path.c_str(), &status)) != 0) return;
    mode_t permissions = kOwnerOnly;
    if (S_ISREG(status.st_mode)) {
      identities_.emplace(status.st_dev, status.st_ino);
      permissions |= status.st_mode;
    } else if (S_ISDIR(status.st_mode) && path != "-") {
      if ((status.st_mode & S_IXGRP) != 0) permissions |= S_IRWXG;
      if ((status.st_mode & S_IXOTH) != 0) permissions |= S_IRWXO;
      for (const ListedRecording& recording : list_recordings(path)) add(recording.path);
    }
    readers_.most_permissions &= permissions;
    if ((permissions & S_IROTH) != 0) return;
    if (readers_.group.value_or(status.st_gid) != status.st_gid) readers_.most_permissions &= kOwnerOnly;
    readers_.group = status.st_gid;
  }

  std::set<std::pair<dev_t, ino_t>> identities_;
  FilePolicy readers_;
};

}  // namespace

OutputRule::OutputRule(CommandLine& line) {
  line.flag("--force", force_, "Replace even a file that cannot be made again, such as a recording.");
}

const OutputRule& OutputRule::reading(std::vector<std::string> inputs) {
  reads_jvm_ = inputs.empty();
  inputs_ = std::move(inputs);
  return *this;
}

FilePolicy OutputRule::for_result(std::string_view format) const {
  return for_recording(
      [format = std::string(format)](const std::string& path) { return looks_like_a_result(path, format); });
}

FilePolicy OutputRule::for_recording(FileTest can_be_made_again) const {
  const auto inputs = std::make_shared<const InputFiles>(inputs_);
  FilePolicy policy = inputs->readers();
  if (reads_jvm_) policy.most_permissions = kOwnerOnly;
  policy.require_replaceable = [inputs, force = force_,
                                test = std::move(can_be_made_again)](const std::string& path) {
    struct stat file {};
    if (::stat(path.c_str(), &file) != 0) return;
    inputs->refuse(file, path);
    if (force || file.st_size == 0 || (test && test(path))) return;
    throw Error(
        fmt::format("{} already exists, and {}; choose another name, or replace it with --force", path,
                    holds_a_recording(path) ? "is a recording" : "this command would not make it again"));
  };
  return policy;
}

FilePolicy OutputRule::for_live_recording() const {
  FilePolicy policy = for_recording();
  policy.most_permissions = kOwnerOnly;
  policy.keeps_refused_draft = true;
  return policy;
}

void OutputRule::check_standard_output() const {
  struct stat file {};
  if (::fstat(STDOUT_FILENO, &file) != 0 || !S_ISREG(file.st_mode)) return;
  InputFiles(inputs_).refuse(file, "the file behind standard output");
}

}  // namespace jfr
