#include "libformat/live/repository_feed.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <ctime>
#include <deque>
#include <set>

#include "libformat/base/error.h"
#include "libformat/base/units.h"
#include "libformat/reader/clock.h"

namespace jfr {
namespace {

// Chunks that wait their turn are held open, because the JVM may delete them.
constexpr size_t kMostHeldChunks = 128;

struct ChunkInRepository {
  std::string name;
  ChunkHeader header;  // When it was found.
  UniqueFd file;
};

// Nothing while the JVM is writing it. Throws FormatError.
std::optional<ChunkHeader> read_settled_header(const UniqueFd& file) {
  constexpr int kAttempts = 8;
  constexpr size_t kStateOffset = 64;
  constexpr uint8_t kBeingRewritten = 255;
  std::array<uint8_t, ChunkHeader::kSize> first{};
  std::array<uint8_t, ChunkHeader::kSize> second{};
  const auto read = [&](auto& bytes) {
    return ::pread(file.get(), bytes.data(), bytes.size(), 0) == static_cast<ssize_t>(bytes.size());
  };
  for (int attempt = 0; attempt < kAttempts && read(first) && read(second); ++attempt) {
    if (first == second && first[kStateOffset] != kBeingRewritten) return ChunkHeader::read({first, 0});
  }
  return std::nullopt;
}

class RepositoryFeed : public Feed {
 public:
  RepositoryFeed(std::unique_ptr<Repository> repository, FeedStart start, Diagnostics& diagnostics)
      : repository_(std::move(repository)), diagnostics_(diagnostics) {
    find_new_chunks();
    if (waiting_.empty()) return;
    struct stat newest {};
    if (::fstat(repository_->open(waiting_.back().name).get(), &newest) == 0) {
      last_write_ = newest.st_mtime;
      last_growth_ -= std::chrono::seconds(std::clamp<time_t>(std::time(nullptr) - last_write_, 0, 86'400));
    }
    if (start == FeedStart::kOldestChunk) return;
    waiting_.erase(waiting_.begin(), waiting_.end() - 1);
    if (start == FeedStart::kNow && take_next_chunk()) {
      history_ = read_growth();
      if (history_) history_->is_history = true;
    }
  }

  std::optional<Increment> poll() override {
    if (history_) return std::exchange(history_, std::nullopt);
    while (!has_ended_) {
      if (std::optional<Increment> increment = read_next()) {
        if (!has_asked_ && increment->header.state != 0) ask_if_abandoned();
        return increment;
      }
      // The JVM may have written more between our read and its end, so one more read follows.
      has_ended_ = is_abandoned_;
      if (!has_ended_ && !ask_if_abandoned()) break;
    }
    return std::nullopt;
  }

  bool has_ended() const override { return has_ended_; }
  std::optional<std::string> fault() const override { return fault_; }
  std::string name() const override { return repository_->name(); }

 private:
  // Asked early as well, so that the repository can find its JVM while that is alive.
  bool ask_if_abandoned() {
    has_asked_ = true;
    const bool is_final = !current_ && previous_ && (previous_->flags & ChunkHeader::kFinalChunkFlag) != 0;
    is_abandoned_ =
        is_abandoned_ || repository_->is_abandoned({std::chrono::steady_clock::now() - last_growth_,
                                                    current_.has_value(), is_final});
    return is_abandoned_;
  }

  std::optional<Increment> read_next() {
    while (current_ || take_next_chunk()) {
      if (std::optional<Increment> increment = read_growth()) return increment;
      // A JVM finishes a chunk before it begins the next, so one with a successor was left by a killed JVM.
      if (current_ && waiting_.empty()) break;
      current_.reset();
    }
    return std::nullopt;
  }

  // Lets go of the current chunk once it is finished.
  std::optional<Increment> read_growth() {
    try {
      const std::optional<ChunkHeader> header = read_settled_header(current_->file);
      if (!header) return std::nullopt;
      std::optional<Increment> increment;
      if (header->metadata_offset != 0 && (header->size != delivered_ || header->state == 0)) {
        increment = Increment{*header, read_up_to(header->size)};
        previous_ = header;
      }
      if (header->state == 0) current_.reset();
      return increment;
    } catch (const FormatError& error) {
      report_fault(current_->name, error);
      current_.reset();
      previous_.reset();
      return std::nullopt;
    }
  }

  std::vector<uint8_t> read_up_to(uint64_t size) {
    const int fd = current_->file.get();
    struct stat status {};
    if (::fstat(fd, &status) != 0 || ::lseek(fd, static_cast<off_t>(delivered_), SEEK_SET) < 0) {
      throw_system_error("read", current_->name);
    }
    if (status.st_mtime > last_write_) {
      last_write_ = status.st_mtime;
      last_growth_ = std::chrono::steady_clock::now();
    }
    if (size < delivered_) throw FormatError(0, "the chunk has shrunk");
    if (size > static_cast<uint64_t>(status.st_size)) throw FormatError(0, "the chunk is cut short");
    std::vector<uint8_t> bytes(size - delivered_);
    if (read_fully(fd, bytes.data(), bytes.size(), current_->name) != bytes.size()) {
      throw FormatError(0, "the chunk is cut short");
    }
    delivered_ = size;
    return bytes;
  }

  bool take_next_chunk() {
    find_new_chunks();
    // The missing chunk may have had no header yet when the listing passed it.
    if (!waiting_.empty() && gap_before(waiting_.front().header) > 0) find_new_chunks();
    while (!waiting_.empty() && !current_) {
      ChunkInRepository next = std::move(waiting_.front());
      waiting_.pop_front();
      if (!next.file) next.file = repository_->open(next.name);
      if (next.file) current_ = std::move(next);
    }
    if (!current_) return false;
    delivered_ = ChunkHeader::kSize;
    if (const WideNanos gap = gap_before(current_->header); gap > kNanosPerMilli) {
      diagnostics_.warning(fmt::format(
          "{}: {:.3f} s are missing before {}; the JVM was not recording, or deleted a chunk unread", name(),
          static_cast<double>(gap) / 1e9, current_->name));
    }
    return true;
  }

  WideNanos gap_before(const ChunkHeader& next) const {
    return previous_ ? WideNanos{next.start_nanos} - previous_->end_nanos() : 0;
  }

  void find_new_chunks() {
    std::set<std::string> known;
    for (std::string& file : repository_->list()) {
      if (file.ends_with(".part")) refuse_unflushed_jvm(name());
      if (known_.contains(file) || (file.ends_with(".jfr") && examine(file))) known.insert(std::move(file));
    }
    known_ = std::move(known);
    // By time, not by name: names are in local time, which can step back.
    std::stable_sort(waiting_.begin(), waiting_.end(), [](const auto& a, const auto& b) {
      return a.header.start_nanos < b.header.start_nanos;
    });
  }

  // False if the file must be looked at again.
  bool examine(const std::string& file_name) {
    UniqueFd file = repository_->open(file_name);
    if (!file && (errno == EACCES || errno == EMFILE)) throw_system_error("open", name() + '/' + file_name);
    if (!file) return true;
    try {
      const std::optional<ChunkHeader> header = read_settled_header(file);
      if (!header) return false;
      waiting_.push_back(
          {file_name, *header, waiting_.size() < kMostHeldChunks ? std::move(file) : UniqueFd()});
    } catch (const FormatError& error) {
      report_fault(file_name, error);
    }
    return true;
  }

  void report_fault(const std::string& file, const FormatError& error) {
    diagnostics_.warning(
        fmt::format("{}: {}: {}; the rest of the file is left out", name(), file, error.what()));
    fault_ = name() + " had damaged chunks";
  }

  std::unique_ptr<Repository> repository_;
  Diagnostics& diagnostics_;
  std::set<std::string> known_;
  std::deque<ChunkInRepository> waiting_;
  std::optional<ChunkInRepository> current_;
  uint64_t delivered_ = 0;  // Of the current chunk.
  std::optional<ChunkHeader> previous_;
  std::optional<Increment> history_;
  time_t last_write_ = 0;
  std::chrono::steady_clock::time_point last_growth_ = std::chrono::steady_clock::now();
  std::optional<std::string> fault_;
  bool has_asked_ = false;
  bool is_abandoned_ = false;
  bool has_ended_ = false;
};

}  // namespace

std::unique_ptr<Feed> follow_repository(std::unique_ptr<Repository> repository, FeedStart start,
                                        Diagnostics& diagnostics) {
  return std::make_unique<RepositoryFeed>(std::move(repository), start, diagnostics);
}

void refuse_unflushed_jvm(const std::string& name) {
  throw Error(name +
              ": streaming needs JDK 17 or later, since JDK 8 and 11 do not flush their events; use "
              "'jfr record' or 'jfr dump'");
}

}  // namespace jfr
