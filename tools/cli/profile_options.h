#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "libformat/base/atomic_file.h"
#include "libformat/base/compressed_output.h"
#include "tools/cli/command_line.h"
#include "tools/cli/console.h"
#include "views/profile/chunk_samples.h"

namespace jfr {

// --profile, --by-thread and --lines. Construct it before CommandLine::parse().
class ProfileOptions {
 public:
  explicit ProfileOptions(CommandLine& line);
  ProfileOptions(const ProfileOptions&) = delete;
  ProfileOptions& operator=(const ProfileOptions&) = delete;

  // Nothing unless the user named one.
  std::optional<ProfileKind> kind() const { return find_profile_kind(name_); }
  // `detail` with what the user asked for added.
  StackDetail refine(StackDetail detail) const;
  bool any_given() const { return !name_.empty() || by_thread_ || lines_; }

 private:
  std::string name_;
  bool by_thread_ = false;
  bool lines_ = false;
};

// The file that --output names, or standard output if there is none or it is "-". Text goes into a file
// named *.gz or *.zst compressed.
class ResultFile {
 public:
  enum Audience { kText, kNotForTerminals };

  // Throws UsageError if the file is one of `inputs`, or the content would flood a terminal.
  ResultFile(const std::optional<std::string>& path, const std::vector<std::string>& inputs,
             Audience audience, Console& console);

  Output& out() { return encoder_ ? *encoder_ : standard_output_; }
  void commit();

 private:
  Output& standard_output_;
  std::unique_ptr<AtomicFile> file_;
  std::unique_ptr<CompressedOutput> encoder_;
};

}  // namespace jfr
