#pragma once

#include <memory>

#include "libformat/input/bytes/byte_stream.h"
#include "libformat/reader/damage_log.h"

namespace jfr {

// Reads a zip archive from front to back, by the header before each member. The directory at the end is not
// needed, so a pipe or an archive that was cut short can be read too.
class ZipArchive {
 public:
  static constexpr size_t kMagicSize = 4;
  static bool starts(Bytes start);

  ZipArchive(ByteStream& archive, Origin origin, ExpansionGuard& guard, DamageLog& damage);
  ~ZipArchive();

  // Moves on to the next member. False after the last.
  bool next();

  // Of the current member. Its name is "ARCHIVE(MEMBER)".
  const Origin& origin() const;
  const std::string& path() const;
  ByteStream& content();
  // Why the content must not be read, as in "is encrypted", or nothing.
  const std::string& obstacle() const;

 private:
  class Member;
  bool skip_directory_record();
  void report(std::string_view problem);

  ByteStream& archive_;
  Origin origin_;
  ExpansionGuard& guard_;
  DamageLog& damage_;
  std::unique_ptr<Member> member_;
  bool is_complete_ = false;  // The last record was the end of a directory.
};

}  // namespace jfr
