#include "libformat/input/bytes/zip_archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <algorithm>
#include <exception>

#include "libformat/base/text/strings.h"
#include "libformat/input/bytes/decompressed_stream.h"
#include "libformat/input/file_kind.h"
#include "libformat/os/system.h"

namespace jfr {
namespace {

constexpr std::string_view kZipMember = "PK\3\4";
// Then at 28 the length of the name, which follows the fixed part.
constexpr std::string_view kZipEntry = "PK\1\2";
constexpr size_t kZipEntrySize = 46;
// Then at 10 the number of members and at 20 the length of a comment, which ends the archive.
constexpr std::string_view kZipEnd = "PK\5\6";
constexpr size_t kZipEndSize = 22;

std::string_view zip_text(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

}  // namespace

// libarchive's pass over the members.
class ZipArchive::Reader {
 public:
  explicit Reader(ByteStream& source) : source_(source), start_(source.position()) {
    archive_read_support_format_zip_streamable(handle_.get());
    checked(archive_read_open(handle_.get(), this, nullptr, give_bytes, nullptr));
  }

  // Null after the last, or a fault.
  archive_entry* next_entry() {
    if (has_failed_) return nullptr;
    archive_entry* entry = nullptr;
    int status = ARCHIVE_FATAL;
    // libarchive gives no name that the locale cannot spell.
    os::call_in_utf8_locale([&] {
      status = archive_read_next_header(handle_.get(), &entry);
      const char* path =
          status == ARCHIVE_OK || status == ARCHIVE_WARN ? archive_entry_pathname(entry) : nullptr;
      path_ = path != nullptr ? path : "?.jfr";
    });
    return checked(status) == ARCHIVE_OK || status == ARCHIVE_WARN ? entry : nullptr;
  }

  // Returns libarchive's status. The last block comes with the verdict on the checksum.
  int next_block(Bytes& block) {
    const void* data = nullptr;
    size_t size = 0;
    la_int64_t offset = 0;
    const int status = checked(archive_read_data_block(handle_.get(), &data, &size, &offset));
    block = {static_cast<const uint8_t*>(data), size};
    return status;
  }

  // Moves the source to where libarchive has got.
  void release_source() {
    const uint64_t reached = start_ + static_cast<uint64_t>(archive_filter_bytes(handle_.get(), 0));
    source_.skip(std::max({reached, start_ + 1, source_.position()}) - source_.position());
  }

  const std::string& path() const { return path_; }
  bool has_failed() const { return has_failed_; }
  std::string fault() const {
    const char* words = archive_error_string(handle_.get());
    return has_run_dry_ ? "is cut short"
                        : fmt::format("is corrupt ({})", trim(words != nullptr ? words : "?"));
  }

 private:
  static la_ssize_t give_bytes(archive* /*handle*/, void* context, const void** bytes) {
    Reader& self = *static_cast<Reader*>(context);
    try {
      self.source_.consume(std::exchange(self.lent_, 0));
      const Bytes ahead = self.source_.peek(kZipEndSize);
      *bytes = ahead.data();
      self.has_run_dry_ = ahead.empty();
      return static_cast<la_ssize_t>(self.lent_ = ahead.size());
    } catch (...) {
      self.thrown_ = std::current_exception();  // It must not pass through C.
      return -1;
    }
  }

  int checked(int status) {
    if (thrown_) std::rethrow_exception(thrown_);
    has_failed_ = has_failed_ || status == ARCHIVE_FATAL;
    return status;
  }

  ByteStream& source_;
  uint64_t start_;
  std::unique_ptr<archive, int (*)(archive*)> handle_{archive_read_new(), archive_read_free};
  size_t lent_ = 0;
  std::exception_ptr thrown_;
  std::string path_;
  bool has_failed_ = false;
  bool has_run_dry_ = false;
};

class ZipArchive::Member : public ByteStream {
 public:
  explicit Member(ZipArchive& owner) : owner_(owner) {}

  bool has_failed = false;

 private:
  size_t produce(std::span<uint8_t> into) override {
    while (block_.empty() && status_ == ARCHIVE_OK) {
      status_ = owner_.reader_->next_block(block_);
      owner_.guard_.add(block_.size());
      if (status_ == ARCHIVE_OK || status_ == ARCHIVE_EOF) continue;
      has_failed = true;
      const std::string fault = owner_.reader_->fault();
      owner_.damage_.add(owner_.member_origin_,
                         FormatError(produced() + block_.size(), "the zip archive " + fault),
                         fault == "is cut short" ? "anything after that is lost" : kLossFromCorruptPacking);
    }
    const size_t size = std::min(into.size(), block_.size());
    std::copy_n(block_.data(), size, into.data());
    block_ = block_.subspan(size);
    return size;
  }

  ZipArchive& owner_;
  Bytes block_;
  int status_ = ARCHIVE_OK;
};

bool ZipArchive::starts(Bytes start) {
  std::string_view text = zip_text(start);
  // These mark an archive that its writer was ready to split.
  if (text.starts_with("PK\7\10") || text.starts_with("PK00")) text.remove_prefix(4);
  return text.starts_with(kZipMember) || text.starts_with(kZipEnd);
}

ZipArchive::ZipArchive(ByteStream& archive, Origin origin, ExpansionGuard& guard, DamageLog& damage)
    : archive_(archive), origin_(std::move(origin)), guard_(guard), damage_(damage) {}

ZipArchive::~ZipArchive() = default;

const std::string& ZipArchive::path() const { return reader_->path(); }
ByteStream& ZipArchive::content() { return *member_; }

bool ZipArchive::next() {
  if (member_ != nullptr) {
    if (must_drain_ && !is_encrypted_) member_->skip(UINT64_MAX);
    has_told_of_loss_ = has_told_of_loss_ || member_->has_failed;
    member_.reset();
  }
  while (reader_ != nullptr || find_member()) {
    if (reader_ == nullptr) reader_ = std::make_unique<Reader>(archive_);
    if (archive_entry* entry = reader_->next_entry()) {
      ++member_count_;
      member_origin_ = {fmt::format("{}({})", origin_.name, path()), origin_.index};
      is_encrypted_ = archive_entry_is_encrypted(entry) != 0;
      if (is_named_like_recording(path())) --recordings_missed_;
      // Without a size, libarchive would decompress it unguarded to find its end. And only the checksum tells
      // a recording that is damaged beyond recognition from another file; a heap dump is not worth that time.
      constexpr int64_t kLargestChecked = int64_t{64} << 20;
      must_drain_ = archive_entry_size_is_set(entry) == 0 || !guard_.is_stored(archive_) ||
                    archive_entry_size(entry) <= kLargestChecked;
      member_ = std::make_unique<Member>(*this);
      return true;
    }
    if (reader_->has_failed()) report(reader_->fault());
    reader_->release_source();
    reader_.reset();
  }
  return false;
}

// libarchive stops at the directory or at a fault, but there may be more members, or another archive.
bool ZipArchive::find_member() {
  for (;;) {
    const Bytes ahead = archive_.peek(kZipEndSize);
    const std::string_view text = zip_text(ahead);
    if (text.starts_with(kZipMember)) return true;
    if (text.size() < kZipEndSize) break;
    if (text.starts_with(kZipEntry)) {
      pass_directory_entry();
      continue;
    }
    if (!text.starts_with(kZipEnd)) {
      archive_.consume(std::min(text.find('P', 1), text.size()));
      continue;
    }
    const auto number_at = [&](size_t at) { return static_cast<size_t>(ahead[at] | ahead[at + 1] << 8); };
    const size_t listed = number_at(10);
    if (number_at(20) > 0) damage_.remark(DamageLog::kPassedOver, origin_, "has a comment");
    if (!archive_.skip(kZipEndSize + number_at(20))) break;
    if (std::exchange(member_count_, 0) < listed && listed != UINT16_MAX)
      report("lists members that it lacks");
    if (std::exchange(recordings_missed_, 0) > 0) report("lists a recording whose name is damaged");
    has_told_of_loss_ = false;
    if (starts(archive_.peek(kMagicSize))) continue;
    if (!is_padding(archive_.peek())) report("is followed by something else");
    return false;
  }
  report("is cut short");
  return false;
}

void ZipArchive::pass_directory_entry() {
  if (const Bytes entry = archive_.peek(kZipEntrySize); entry.size() >= kZipEntrySize) {
    // A longer name is damage, or no file's.
    constexpr size_t kLongestName = 4096;
    const size_t size = std::min(static_cast<size_t>(entry[28] | entry[29] << 8), kLongestName);
    if (is_named_like_recording(zip_text(archive_.peek(kZipEntrySize + size)).substr(kZipEntrySize, size)))
      ++recordings_missed_;
  }
  archive_.consume(kZipEntry.size());
}

void ZipArchive::report(std::string_view problem) {
  if (std::exchange(has_told_of_loss_, true)) return;
  damage_.add(origin_, FormatError(archive_.position(), fmt::format("the zip archive {}", problem)),
              "members may be lost");
}

}  // namespace jfr
