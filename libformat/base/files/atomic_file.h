#pragma once

#include <string>

#include "libformat/base/files/file.h"
#include "libformat/base/files/output.h"

namespace jfr {

// A file that appears whole or not at all. Until commit(), whatever is at the path stays as it was.
// A replaced file keeps its permissions, and a symbolic link is followed. A device or a pipe, such as
// /dev/stdout, cannot be replaced and is written directly.
class AtomicFile : public Output {
 public:
  explicit AtomicFile(std::string path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile() override;

  void write(std::string_view bytes) override;
  void commit();

 private:
  void open_draft();
  void name_draft();

  std::string path_;         // As the user spelled it, for messages.
  std::string destination_;  // With links resolved; empty when writing directly.
  std::string draft_;        // Empty while the draft has no name.
  UniqueFd fd_;
  bool replaces_file_ = false;
};

}  // namespace jfr
