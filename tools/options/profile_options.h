#pragma once

#include <optional>
#include <string>

#include "tools/cli/command_line.h"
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

}  // namespace jfr
