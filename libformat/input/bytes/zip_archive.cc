#include "libformat/input/bytes/zip_archive.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "libformat/input/file_kind.h"

namespace jfr::input {
namespace {

constexpr std::string_view kZipMember = "PK\3\4";
// An entry of the directory. It has the length of the name at 28, and the name follows the fixed part.
constexpr std::string_view kZipEntry = "PK\1\2";
constexpr size_t kZipEntrySize = 46;
// The end of the directory. It has the number of members at 10, and at 20 the length of a comment that
// follows.
constexpr std::string_view kZipEnd = "PK\5\6";
constexpr size_t kZipEndSize = 22;
constexpr std::string_view kZip64End = "PK\6\6";

// These mark an archive that its writer was ready to split.
bool starts_with_split_mark(std::string_view text) {
  return text.starts_with(kZipDescriptor) || text.starts_with("PK00");
}

}  // namespace

bool ZipArchive::starts(Bytes start) {
  std::string_view text = zip_text(start);
  if (starts_with_split_mark(text)) text.remove_prefix(4);
  return text.starts_with(kZipMember) || text.starts_with(kZipEnd);
}

ZipArchive::ZipArchive(ByteStream& archive, reader::Origin origin, ExpansionGuard& guard,
                       reader::DamageLog& damage)
    : archive_(archive), origin_(std::move(origin)), guard_(guard), damage_(damage) {}

ZipMember* ZipArchive::next() {
  if (member_ && !member_->finish()) has_told_of_loss_ = true;
  member_.reset();
  while (find_member()) {
    if (std::optional<ZipHeader> header = ZipHeader::read(archive_)) {
      ++member_count_;
      if (is_named_like_recording(header->path)) --recordings_missed_;
      return &member_.emplace(archive_, std::move(*header), origin_, guard_, damage_);
    }
    report("is cut short");
    archive_.consume(kZipMember.size());  // The lengths in the header may be damaged instead.
  }
  return nullptr;
}

// Passes over damage and the directory, since more members or another archive may follow them.
bool ZipArchive::find_member() {
  bool is_in_directory = false;
  for (;;) {
    const Bytes ahead = archive_.peek(kZipEndSize);
    const std::string_view text = zip_text(ahead);
    if (text.starts_with(kZipMember)) return true;
    if (text.size() < kZipEndSize) break;
    is_in_directory |= text.starts_with(kZipEntry) || text.starts_with(kZip64End);
    if (text.starts_with(kZipEntry)) {
      pass_directory_entry();
      continue;
    }
    if (!text.starts_with(kZipEnd)) {
      const size_t size = std::min(text.find('P', 1), text.size());
      const bool is_expected =
          is_in_directory || is_padding(ahead.first(size)) || (size == 4 && starts_with_split_mark(text));
      if (!is_expected && !std::exchange(has_told_of_gap_, true))
        damage_.remark(reader::DamageLog::kPassedOver, origin_, "has bytes between its members");
      archive_.consume(size);
      continue;
    }
    const size_t listed = zip_number(ahead, 10, 2);
    const size_t comment_size = zip_number(ahead, 20, 2);
    if (comment_size > 0) damage_.remark(reader::DamageLog::kPassedOver, origin_, "has a comment");
    if (!archive_.skip(kZipEndSize + comment_size)) break;
    if (std::exchange(member_count_, 0) < listed && listed != UINT16_MAX)
      report("lists members that it lacks");
    if (std::exchange(recordings_missed_, 0) > 0) report("lists a recording whose name is damaged");
    has_told_of_loss_ = false;
    is_in_directory = false;
    skip_padding(archive_);
    if (starts(archive_.peek(kMagicSize))) continue;
    if (!archive_.peek().empty()) report("is followed by something else");
    return false;
  }
  report("is cut short");
  return false;
}

void ZipArchive::pass_directory_entry() {
  if (const Bytes entry = archive_.peek(kZipEntrySize); entry.size() >= kZipEntrySize) {
    // No file has a longer name, so a greater length is damage.
    constexpr size_t kLongestName = 4096;
    const size_t size = std::min<size_t>(zip_number(entry, 28, 2), kLongestName);
    const std::string_view name = zip_text(archive_.peek(kZipEntrySize + size)).substr(kZipEntrySize, size);
    // Ending the name at the next entry keeps the time linear, whatever the lengths say.
    if (is_named_like_recording(name.substr(0, name.find(kZipEntry)))) ++recordings_missed_;
  }
  archive_.consume(kZipEntry.size());
}

void ZipArchive::report(std::string_view problem) {
  if (std::exchange(has_told_of_loss_, true)) return;
  damage_.add(origin_, FormatError(archive_.position(), fmt::format("the zip archive {}", problem)),
              "members may be lost");
}

}  // namespace jfr::input
