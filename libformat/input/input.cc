#include "libformat/input/input.h"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <utility>

namespace jfr::input {
namespace {

// The offsets of the last few metadata records, in file order. HotSpot writes one whenever its types change.
std::vector<uint64_t> last_metadata_records(const reader::RawChunk& raw) {
  constexpr size_t kMostTried = 4;
  std::vector<uint64_t> offsets;
  try {
    for (uint64_t offset = reader::ChunkHeader::kSize; offset < raw.bytes.size();) {
      const reader::Record record = reader::read_record({raw.bytes.subspan(offset), offset});
      if (record.type_id == reader::kMetadataTypeId) offsets.push_back(offset);
      if (offsets.size() > kMostTried) offsets.erase(offsets.begin());
      offset += record.size();
    }
  } catch (const FormatError&) {
    // Only the records before the broken one can be found.
  }
  return offsets;
}

// Reading one byte of every 64 kB makes the system map those pages, and read them from the disk if need be.
bool touch_pages(Bytes bytes, const std::atomic<bool>& is_over) {
  constexpr size_t kMappedAtOnce = size_t{64} << 10;
  for (size_t at = 0; at < bytes.size() && !is_over.load(std::memory_order_relaxed); at += kMappedAtOnce) {
    (void)*static_cast<const volatile uint8_t*>(&bytes[at]);
  }
  return true;
}

// Nothing can be scanned before the first types are known, so meanwhile another thread fetches a large chunk.
std::shared_ptr<const reader::Metadata> parse_first_metadata(const Cursor& cursor, Bytes chunk,
                                                             TaskPool& pool) {
  std::shared_ptr<const reader::Metadata> metadata;
  std::atomic<bool> is_parsed = false;
  OrderedTasks<bool> tasks(pool);
  tasks.push([&] {
    metadata = std::make_shared<const reader::Metadata>(cursor);
    return is_parsed = true;
  });
  tasks.push([&] { return touch_pages(chunk, is_parsed); });
  tasks.pop();
  return metadata;
}

}  // namespace

Input::Input(std::unique_ptr<ChunkSource> source, size_t jobs, Diagnostics& diagnostics)
    : tasks_(jobs), source_(std::move(source)), diagnostics_(diagnostics) {}

void Input::begin_pass() {
  if (std::exchange(has_begun_, true)) source_->rewind();
  source_->use_threads(tasks_);
  jvm_tracker_ = {};
  jvms_.clear();
  queue_ = ChunkQueue(keeps_repeats_);
  has_source_ended_ = false;
  missing_.clear();
  runs_ = {};
  clock_steps_ = {};
  chunk_count_ = 0;
  chunks_lost_ = 0;
}

std::shared_ptr<reader::Chunk> Input::next_chunk() {
  while (!has_source_ended_ && !queue_.is_ready()) {
    std::optional<IdentifiedChunk> read = read_chunk();
    has_source_ended_ = !read;
    if (read && is_chosen(read->jvm)) queue_.push(std::move(*read), damage_);
  }
  if (queue_.empty()) return nullptr;
  IdentifiedChunk next = queue_.pop(damage_, tasks_);
  const reader::Run& run = runs_.place(next.raw.header, next.metadata->zone_seconds(), std::move(next.jvm));
  auto chunk = std::make_shared<reader::Chunk>(std::move(next.raw), std::move(next.metadata), chunk_count_++,
                                               run, damage_, tasks_);
  missing_.note_period(*chunk);
  if (observer_.observe) watch(*chunk);
  return chunk;
}

void Input::set_observer(ChunkObserver observer) {
  observer_ = std::move(observer);
  watched_metadata_ = nullptr;
}

void Input::watch(reader::Chunk& chunk) {
  if (std::exchange(watched_metadata_, chunk.shared_metadata()) != chunk.shared_metadata())
    watched_types_ =
        std::make_shared<const reader::TypeSet>(reader::TypeSet::events(chunk.metadata(), observer_.watches));
  chunk.watch(watched_types_);
}

bool Input::is_chosen(const std::shared_ptr<const reader::Jvm>& jvm) {
  if (jvm->index() == jvms_.size()) {
    const auto matches = [&](const std::string& glob) { return model::matches_jvm(glob, *jvm); };
    jvms_.emplace_back(jvm, jvm_globs_.empty() || std::ranges::any_of(jvm_globs_, matches));
  }
  return jvms_[jvm->index()].second;
}

std::optional<IdentifiedChunk> Input::read_chunk() {
  while (std::optional<reader::RawChunk> raw = source_->next(damage_)) {
    const ChunkSource::Progress progress = source_->progress();
    diagnostics_.progress(progress.done, progress.total);
    std::shared_ptr<const reader::Metadata> metadata;
    try {
      metadata = metadata_of(*raw);
    } catch (const FormatError& error) {
      metadata = recover_metadata(*raw);
      damage_.add(*raw->origin, error,
                  metadata != nullptr
                      ? fmt::format("the types at offset {} were used, and events of any others are lost",
                                    raw->offset + raw->header.metadata_offset)
                      : fmt::format("the chunk at offset {} has no other types, so its {} bytes are left out",
                                    raw->offset, raw->bytes.size()));
      if (metadata == nullptr) continue;
    }
    std::shared_ptr<const reader::Jvm> jvm = jvm_tracker_.identify(*raw, metadata);
    if (model::is_from_jvm_recorder(*metadata)) clock_steps_.undo(*raw, jvm->index(), damage_);
    return IdentifiedChunk{std::move(*raw), std::move(metadata), std::move(jvm)};
  }
  return std::nullopt;
}

std::shared_ptr<const reader::Metadata> Input::metadata_of(const reader::RawChunk& raw) {
  // Several are remembered, because some producers alternate their own chunks with the JVM's.
  constexpr size_t kRemembered = 4;
  // Compared by content: the id in the record does not always change with the types.
  const Cursor cursor = reader::find_metadata(raw);
  for (const auto& known : recent_metadata_) {
    if (std::equal(known->bytes().begin(), known->bytes().end(), cursor.rest().begin(),
                   cursor.rest().end())) {
      return known;
    }
  }
  constexpr size_t kWorthAThread = size_t{4} << 20;
  auto metadata = jvms_.empty() && raw.bytes.size() >= kWorthAThread
                      ? parse_first_metadata(cursor, raw.bytes, tasks_)
                      : std::make_shared<const reader::Metadata>(cursor);
  if (recent_metadata_.size() == kRemembered) recent_metadata_.erase(recent_metadata_.begin());
  return recent_metadata_.emplace_back(std::move(metadata));
}

// Points the header at the latest metadata record that can be read, if there is one.
std::shared_ptr<const reader::Metadata> Input::recover_metadata(reader::RawChunk& raw) {
  const std::vector<uint64_t> offsets = last_metadata_records(raw);
  for (auto offset = offsets.rbegin(); offset != offsets.rend(); ++offset) {
    raw.header.metadata_offset = *offset;
    try {
      return metadata_of(raw);
    } catch (const FormatError&) {
      // Try the next older record.
    }
  }
  return nullptr;
}

bool Input::process(reader::Chunk& chunk, const std::function<void()>& work) try {
  // The observer learns the secrets that are hidden in the message of a failure, so it always has its turn.
  std::exception_ptr failure;
  try {
    if (selector_ == nullptr || selector_->apply(chunk)) {
      // Following the checkpoints costs little, and reports a broken chain even if `work` reads no constant.
      chunk.checkpoints();
      work();
      missing_.note_records(chunk, chunk.body());
    }
  } catch (...) {
    failure = std::current_exception();
  }
  if (observer_.observe) observer_.observe(chunk);
  if (failure) std::rethrow_exception(failure);
  return true;
} catch (const FormatError& error) {
  chunk.report_damage(error, "the chunk is left out");
  ++chunks_lost_;
  return false;
}

void Input::require_chosen_jvms() const {
  constexpr size_t kMostListed = 20;
  if (jvms_.empty() || !jvms().empty()) return;
  std::vector<std::string> names;
  for (size_t i = 0; i < std::min(jvms_.size(), kMostListed); ++i) names.push_back(jvms_[i].first->name());
  throw Error(fmt::format("no JVM matches --jvm '{}'; the input has {}{}", fmt::join(jvm_globs_, ","),
                          fmt::join(names, ", "), names.size() < jvms_.size() ? " and more" : ""));
}

void Input::end_pass() {
  verify();
  require_chosen_jvms();
  if (chunk_count_ == 0 || chunks_lost_ == chunk_count_) {
    std::vector<std::string> causes = damage_.messages();
    for (std::string& warning : damage_.messages(reader::DamageLog::kWarning))
      causes.push_back(std::move(warning));
    std::string message = "nothing could be read";
    if (!causes.empty()) message += ':';
    for (const std::string& cause : causes) message += (causes.size() == 1 ? " " : "\n  ") + cause;
    throw Error(message);
  }
  if (selector_ != nullptr) selector_->require_sense();
  for (const std::string& note : remarks(reader::DamageLog::kNote)) {
    if (remarks_made_.insert(note).second) diagnostics_.note(note);
  }
  for (const std::string& warning : remarks(reader::DamageLog::kWarning)) {
    if (remarks_made_.insert(warning).second) diagnostics_.warning(warning);
  }
}

std::vector<std::string> Input::remarks(reader::DamageLog::Level level) const {
  std::vector<std::string> lines = damage_.messages(level);
  if (level == reader::DamageLog::kNote) {
    if (const size_t repeats = queue_.repeats()) {
      lines.push_back(
          fmt::format("the input repeats {} chunk{}, as dumps and copies do; each event counts once", repeats,
                      repeats == 1 ? "" : "s"));
    }
    return lines;
  }
  for (const std::string& glob : jvm_globs_) {
    const auto matches = [&](const auto& jvm) { return model::matches_jvm(glob, *jvm.first); };
    if (std::ranges::none_of(jvms_, matches)) lines.push_back(fmt::format("no JVM matches --jvm '{}'", glob));
  }
  if (selector_ != nullptr) std::ranges::move(selector_->unmatched_parts(), std::back_inserter(lines));
  return lines;
}

std::vector<std::shared_ptr<const reader::Jvm>> Input::jvms() const {
  std::vector<std::shared_ptr<const reader::Jvm>> chosen;
  for (const auto& [jvm, is_chosen] : jvms_) {
    if (is_chosen) chosen.push_back(jvm);
  }
  return chosen;
}

InputNotes Input::notes() const {
  InputNotes notes{damage_.messages(),
                   missing_.result(selector_ != nullptr ? selector_->range() : Period(), damage_),
                   remarks(reader::DamageLog::kWarning)};
  std::ranges::move(remarks(reader::DamageLog::kNote), std::back_inserter(notes.remarks));
  if (selector_ != nullptr) notes.filters = selector_->describe();
  if (!jvm_globs_.empty())
    notes.filters.push_back(fmt::format("only the JVMs {}", fmt::join(jvm_globs_, ", ")));
  return notes;
}

std::vector<std::string> InputNotes::all() const {
  std::vector<std::string> lines;
  for (const auto* kind : {&damage, &missing.messages, &remarks, &filters})
    lines.insert(lines.end(), kind->begin(), kind->end());
  return lines;
}

bool Input::report_damage() {
  verify();
  const InputNotes found = notes();
  for (const std::string& message : found.missing.messages) diagnostics_.warning(message);
  for (const std::string& message : found.damage) diagnostics_.warning(message);
  return !found.damage.empty();
}

}  // namespace jfr::input
