#include "libformat/input/input.h"

#include <algorithm>

namespace jfr {

Input::Input(std::unique_ptr<ChunkSource> source, size_t jobs, Diagnostics& diagnostics)
    : source_(std::move(source)), diagnostics_(diagnostics), tasks_(jobs) {}

void Input::begin_pass() {
  if (std::exchange(has_begun_, true)) source_->rewind();
  runs_ = {};
  chunk_count_ = 0;
}

std::shared_ptr<Chunk> Input::next_chunk() {
  while (std::optional<RawChunk> raw = source_->next(damage_, diagnostics_)) {
    const ChunkSource::Progress progress = source_->progress();
    diagnostics_.progress(progress.done, progress.total);
    try {
      std::shared_ptr<const Metadata> metadata = metadata_of(*raw);
      const Run& run = runs_.place(raw->header, metadata->zone_seconds());
      return std::make_shared<Chunk>(std::move(*raw), std::move(metadata), chunk_count_++, run, damage_);
    } catch (const FormatError& error) {
      damage_.add(*raw->origin, error, "the chunk is left out");
    }
  }
  return nullptr;
}

std::shared_ptr<const Metadata> Input::metadata_of(const RawChunk& raw) {
  // More than one, because some producers alternate their own chunks with the JVM's.
  constexpr size_t kRemembered = 4;
  // Compared by content: the id in the record does not always change with the types.
  const Cursor cursor = find_metadata(raw);
  for (const auto& known : recent_metadata_) {
    if (std::equal(known->bytes().begin(), known->bytes().end(), cursor.rest().begin(),
                   cursor.rest().end())) {
      return known;
    }
  }
  auto metadata = std::make_shared<const Metadata>(cursor);
  if (recent_metadata_.size() == kRemembered) recent_metadata_.erase(recent_metadata_.begin());
  return recent_metadata_.emplace_back(std::move(metadata));
}

void Input::require_readable_chunk() {
  if (chunk_count_ > 0) return;
  std::string message;
  for (const std::string& line : damage_.messages()) message += line + '\n';
  throw Error(message + "nothing could be read");
}

bool Input::report_damage() {
  for (const std::string& message : damage_.messages()) diagnostics_.warning(message);
  return !damage_.empty();
}

}  // namespace jfr
