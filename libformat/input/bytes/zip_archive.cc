#include "libformat/input/bytes/zip_archive.h"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>

#include "libformat/input/bytes/decompressed_stream.h"

namespace jfr {
namespace {

// The records of an archive, by their first four bytes. All numbers are little-endian.
enum ZipSignature : uint32_t {
  kZipMember = 0x04034B50,
  kZipMemberTrailer = 0x08074B50,
  kZipDirectoryEntry = 0x02014B50,
  kZip64DirectoryEnd = 0x06064B50,
  kZip64Locator = 0x07064B50,
  kZipDirectoryEnd = 0x06054B50,
};

// Bytes that are missing count as zero.
uint64_t zip_number(Bytes record, size_t at, size_t width) {
  uint64_t value = 0;
  for (size_t i = std::min(at + width, record.size()); i > at; --i) value = value << 8 | record[i - 1];
  return value;
}

// What precedes a member's data: 30 bytes, the path, and extra fields.
struct ZipMemberHeader {
  static constexpr uint64_t kStored = 0;
  static constexpr uint64_t kDeflated = 8;

  // Nothing if the archive ends within it.
  static std::optional<ZipMemberHeader> read(ByteStream& archive);

  std::string path;
  uint64_t method = 0;
  uint64_t checksum = 0;
  uint64_t packed_size = 0;
  bool is_encrypted = false;
  bool has_trailer = false;  // The checksum and the sizes follow the data, and may be zero here.
};

std::optional<ZipMemberHeader> ZipMemberHeader::read(ByteStream& archive) {
  constexpr size_t kFixedSize = 30;
  constexpr uint64_t kZip64Field = 1;
  Bytes record = archive.peek(kFixedSize);
  const size_t path_size = zip_number(record, 26, 2);
  const size_t size = kFixedSize + path_size + zip_number(record, 28, 2);
  record = archive.peek(size);
  if (record.size() < size) return std::nullopt;

  const uint64_t flags = zip_number(record, 6, 2);
  ZipMemberHeader header{.path = {reinterpret_cast<const char*>(record.data()) + kFixedSize, path_size},
                         .method = zip_number(record, 8, 2),
                         .checksum = zip_number(record, 14, 4),
                         .packed_size = zip_number(record, 18, 4),
                         .is_encrypted = (flags & 1) != 0,
                         .has_trailer = (flags & 8) != 0};
  // An extra field is an id, a size and data. That of zip64 holds the full and the packed size.
  for (size_t at = kFixedSize + path_size; at + 20 <= size; at += 4 + zip_number(record, at + 2, 2)) {
    if (zip_number(record, at, 2) == kZip64Field && header.packed_size == UINT32_MAX) {
      header.packed_size = zip_number(record, at + 12, 8);
    }
  }
  archive.consume(size);
  return header;
}

}  // namespace

class ZipArchive::Member : public ByteStream {
 public:
  Member(ZipArchive& owner, ZipMemberHeader member_header)
      : header(std::move(member_header)),
        origin{fmt::format("{}({})", owner.origin_.name, header.path), owner.origin_.index},
        owner_(owner),
        archive_(owner.archive_),
        start_(archive_.position()) {
    if (header.is_encrypted) {
      obstacle = "is encrypted";
    } else if (header.method == ZipMemberHeader::kDeflated) {
      decoder_ = Decoder::create(Packing::kDeflate);
    } else if (header.method != ZipMemberHeader::kStored) {
      obstacle = fmt::format("is compressed by zip method {}, and only deflate can be read", header.method);
    }
  }

  // Moves the archive to the end of this member. False if the end cannot be found.
  bool finish() {
    if (!header.has_trailer) {
      if (has_failed_ && archive_.peek().empty()) return false;
      return archive_.skip(header.packed_size - std::min(header.packed_size, consumed())) || fail_short();
    }
    is_wanted_ = false;
    skip(UINT64_MAX);
    return !has_failed_;
  }

  ZipMemberHeader header;
  Origin origin;
  std::string obstacle;

 private:
  uint64_t consumed() const { return archive_.position() - start_; }

  size_t produce(std::span<uint8_t> into) override;
  Decoder::Step copy(std::span<uint8_t> into);
  void read_trailer();

  bool fail(uint64_t offset, const std::string& cause, std::string_view loss) {
    owner_.damage_.add(origin, FormatError(offset, cause), loss);
    has_failed_ = true;
    return false;
  }
  bool fail_short() {
    return fail(produced(), "the zip archive is cut short", "anything after that is lost");
  }

  ZipArchive& owner_;
  ByteStream& archive_;
  uint64_t start_;
  std::unique_ptr<Decoder> decoder_;
  uLong checksum_ = 0;
  bool is_wanted_ = true;
  bool is_at_end_ = false;
  bool has_failed_ = false;
};

size_t ZipArchive::Member::produce(std::span<uint8_t> into) {
  constexpr size_t kLargestStep = size_t{256} << 10;  // Small enough to be still cached for the checksum.
  into = into.first(std::min(into.size(), kLargestStep));
  while (!is_at_end_ && !has_failed_) {
    const Decoder::Step step = decoder_ != nullptr ? decoder_->decode(archive_.peek(), into) : copy(into);
    archive_.consume(step.consumed);
    owner_.guard_.add(step.produced);
    checksum_ = crc32(checksum_, into.data(), static_cast<uInt>(step.produced));
    const uint64_t end = produced() + step.produced;
    is_at_end_ = step.ends_frame;
    if (step.fault != nullptr) {
      fail(end, fmt::format("the zip data is corrupt ({})", step.fault), kLossFromCorruptPacking);
    } else if (is_at_end_) {
      if (header.has_trailer) read_trailer();
      if (is_wanted_ && checksum_ != header.checksum) {
        owner_.damage_.add(origin, FormatError(end, "the content does not match the archive's checksum"),
                           "values before that may be wrong");
      }
    } else if (step.consumed == 0 && step.produced == 0) {
      fail_short();
    }
    if (step.produced > 0) return step.produced;
  }
  return 0;
}

Decoder::Step ZipArchive::Member::copy(std::span<uint8_t> into) {
  constexpr size_t kTrailerStart = 12;  // Signature, checksum and the low half of the packed size.
  const Bytes from = archive_.peek(kTrailerStart);
  size_t size = std::min(from.size(), into.size());
  bool is_last = false;
  if (header.has_trailer) {
    // Nothing marks the end but a trailer that states the size so far.
    if (from.size() >= kTrailerStart) size = std::min(size, from.size() - kTrailerStart + 1);
    for (size_t at = 0; at < size && !is_last; ++at) {
      is_last = from[at] == 'P' && zip_number(from, at, 4) == kZipMemberTrailer &&
                zip_number(from, at + 8, 4) == static_cast<uint32_t>(consumed() + at);
      if (is_last) size = at;
    }
  } else if (header.packed_size - consumed() <= size) {
    size = header.packed_size - consumed();
    is_last = true;
  }
  std::copy_n(from.data(), size, into.data());
  return {.consumed = size, .produced = size, .ends_frame = is_last};
}

// Perhaps a signature, then the checksum and two sizes of 4 or 8 bytes. Only what follows tells their width.
void ZipArchive::Member::read_trailer() {
  const Bytes trailer = archive_.peek(20);
  const size_t at = zip_number(trailer, 0, 4) == kZipMemberTrailer ? 4 : 0;
  header.checksum = zip_number(trailer, at, 4);
  if (trailer.size() < at + 4) is_wanted_ = false;
  const uint64_t next = zip_number(trailer, at + 12, 4);
  archive_.skip(at + (next == kZipMember || next == kZipDirectoryEntry ? 12 : 20));
}

bool ZipArchive::starts(Bytes start) {
  const uint64_t signature = zip_number(start, 0, kMagicSize);
  return signature == kZipMember || signature == kZipDirectoryEnd;
}

ZipArchive::ZipArchive(ByteStream& archive, Origin origin, ExpansionGuard& guard, DamageLog& damage)
    : archive_(archive), origin_(std::move(origin)), guard_(guard), damage_(damage) {}

ZipArchive::~ZipArchive() = default;

const Origin& ZipArchive::origin() const { return member_->origin; }
const std::string& ZipArchive::path() const { return member_->header.path; }
ByteStream& ZipArchive::content() { return *member_; }
const std::string& ZipArchive::obstacle() const { return member_->obstacle; }

bool ZipArchive::next() {
  if (member_ != nullptr && !member_->finish()) return false;
  member_.reset();
  while (zip_number(archive_.peek(kMagicSize), 0, kMagicSize) != kZipMember) {
    if (skip_directory_record()) continue;
    if (archive_.peek(kMagicSize).size() < kMagicSize && !is_complete_) {
      report("is cut short");
    } else if (!is_complete_ || !is_padding(archive_.peek())) {
      report("holds something that is no zip record");
    }
    return false;
  }
  is_complete_ = false;
  if (std::optional<ZipMemberHeader> header = ZipMemberHeader::read(archive_)) {
    member_ = std::make_unique<Member>(*this, std::move(*header));
  } else {
    report("is cut short");
  }
  return member_ != nullptr;
}

bool ZipArchive::skip_directory_record() {
  constexpr size_t kEntrySize = 46;
  const Bytes record = archive_.peek(kEntrySize);
  switch (zip_number(record, 0, kMagicSize)) {
    case kZipDirectoryEntry:
      return archive_.skip(kEntrySize + zip_number(record, 28, 2) + zip_number(record, 30, 2) +
                           zip_number(record, 32, 2));
    case kZip64DirectoryEnd:
      return archive_.skip(12 + zip_number(record, 4, 4));
    case kZip64Locator:
      return archive_.skip(20);
    case kZipDirectoryEnd:
      is_complete_ = archive_.skip(22 + zip_number(record, 20, 2));
      return is_complete_;
    default:
      return false;
  }
}

void ZipArchive::report(std::string_view problem) {
  damage_.add(origin_, FormatError(archive_.position(), fmt::format("the zip archive {}", problem)),
              "any further members are lost");
}

}  // namespace jfr
