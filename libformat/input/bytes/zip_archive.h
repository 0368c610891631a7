#pragma once

#include <memory>

#include "libformat/input/bytes/byte_stream.h"
#include "libformat/reader/damage_log.h"

namespace jfr {

// Reads a zip archive from front to back, by the header before each member. The directory at the end is not
// needed, so a pipe or an archive that was cut short can be read too.
class ZipArchive {
 public:
  static constexpr size_t kMagicSize = 8;
  static bool starts(Bytes start);

  ZipArchive(ByteStream& archive, Origin origin, ExpansionGuard& guard, DamageLog& damage);
  ~ZipArchive();

  // Moves on to the next member. False after the last.
  bool next();

  // Of the current member. Its name is "ARCHIVE(MEMBER)".
  const Origin& origin() const { return member_origin_; }
  const std::string& path() const;
  ByteStream& content();
  bool is_encrypted() const { return is_encrypted_; }

 private:
  class Reader;
  class Member;
  bool find_member();
  void pass_directory_entry();
  void report(std::string_view problem);

  ByteStream& archive_;
  Origin origin_;
  ExpansionGuard& guard_;
  DamageLog& damage_;
  std::unique_ptr<Reader> reader_;
  std::unique_ptr<Member> member_;
  Origin member_origin_;
  size_t member_count_ = 0;
  // Those named like recordings that the directory lists, less those that were met.
  int64_t recordings_missed_ = 0;
  bool is_encrypted_ = false;
  bool must_drain_ = false;
  bool has_told_of_loss_ = false;
};

}  // namespace jfr
