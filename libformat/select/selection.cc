#include "libformat/select/selection.h"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <mutex>

#include "libformat/base/text/strings.h"
#include "libformat/reader/names.h"
#include "libformat/select/context_index.h"
#include "libformat/select/stack_filter.h"

namespace jfr {
namespace {

class SelectedEvents : public EventSelector {
 public:
  // `threads` says by slot which threads are selected. Nothing means all.
  SelectedEvents(std::optional<Period> period, std::optional<std::vector<bool>> threads,
                 const std::deque<ContextIndex>& contexts)
      : period_(period), threads_(std::move(threads)), contexts_(contexts) {}

  bool accepts(const EventRecord& event) const override {
    if (period_ && !event.chunk->overlaps(event, *period_)) return false;
    if (threads_ && !is_selected_thread(event, event.type->thread_field) &&
        !is_selected_thread(event, event.type->sampled_thread_field)) {
      return false;
    }
    return std::all_of(contexts_.begin(), contexts_.end(),
                       [&](const ContextIndex& context) { return context.find(event) != nullptr; });
  }

  Period period() const override { return period_.value_or(Period()); }

 private:
  bool is_selected_thread(const EventRecord& event, int index) const {
    if (index == kNoField || !event.type->field(index).is_pooled) return false;
    const Slot slot = event.chunk->pools().find(*event.type->field(index).type, event.varint(index));
    return slot != kNoSlot && (*threads_)[slot];
  }

  std::optional<Period> period_;
  std::optional<std::vector<bool>> threads_;
  const std::deque<ContextIndex>& contexts_;
};

// How far a chunk's time lies before `period` (negative) or after it, or 0 if it touches it. This goes by
// the header and by the run's clock, which may have drifted.
WideNanos distance_to(const Period& period, const Chunk& chunk) {
  const ChunkHeader& header = chunk.header();
  if (header.duration_nanos <= 0) return 0;
  const int64_t by_clock = chunk.clock().instant(header.start_ticks);
  const WideNanos start = std::min(header.start_nanos, by_clock);
  const WideNanos end = WideNanos{std::max(header.start_nanos, by_clock)} + header.duration_nanos;
  return start >= period.end ? start - period.end + 1 : std::min<WideNanos>(end - period.start, 0);
}

// An event is written when it ends, so any later chunk may hold one that overlaps the period. An earlier
// chunk holds only those that were written while it was being closed.
bool has_event_in(const Period& period, const Chunk& chunk, WideNanos distance) {
  constexpr int64_t kLongestClosing = kNanosPerMinute;
  if (distance < -kLongestClosing) return false;
  bool is_found = false;
  chunk.for_each_event_ignoring_selection(
      TypeSet::all_events(chunk.metadata()), chunk.body(),
      [&](const EventRecord& event) { is_found = is_found || chunk.overlaps(event, period); });
  return is_found;
}

bool holds_settings_for_later_chunks(const Chunk& chunk) {
  return chunk.run().chunks == 1 && !is_from_jvm_recorder(chunk.metadata()) &&
         std::ranges::any_of(chunk.metadata().types(), describes_recording);
}

TimeBound::Extent measure_extent(Input& input) {
  std::optional<TimeBound::Extent> whole;
  input.for_each_chunk(
      [](const ChunkPtr& chunk) {
        return TimeBound::Extent{chunk->header().start_nanos, chunk->header().end_nanos(),
                                 chunk->run().zone_seconds};
      },
      [&](const TimeBound::Extent& part) {
        if (!whole) whole = part;
        whole->start_nanos = std::min(whole->start_nanos, part.start_nanos);
        whole->end_nanos = std::max(whole->end_nanos, part.end_nanos);
      });
  return whole.value_or(TimeBound::Extent());
}

class UserSelector : public ChunkSelector {
 public:
  explicit UserSelector(const Selection& selection)
      : selection_(selection),
        stack_filter_(selection.stack_filter, selection.app),
        glob_has_matched_(selection.threads.size()) {}

  void make_first_pass(Input& input) {
    input.expect_second_pass();
    for (const std::optional<TimeBound>& bound : {selection_.from, selection_.to}) {
      if (!bound || !bound->needs_whole_extent()) continue;
      if (!extent_) extent_ = measure_extent(input);
    }
    if (extent_) {
      explain_zone("--from", selection_.from, input.diagnostics());
      explain_zone("--to", selection_.to, input.diagnostics());
    }
    for (const Selection::Context& context : selection_.contexts) {
      if (contexts_.emplace_back(input, context.field, context.value).empty()) {
        input.diagnostics().warning(
            fmt::format("no contextual event has {} = '{}'", context.field, context.value));
      }
    }
  }

  bool apply(Chunk& chunk) const override {
    const std::optional<Period> period = period_for(chunk);
    const WideNanos distance = period ? distance_to(*period, chunk) : 0;
    const bool is_in_range = distance == 0 || has_event_in(*period, chunk, distance);
    {
      const std::lock_guard lock(mutex_);
      has_kept_chunk_ |= is_in_range;
      range_ = period.value_or(Period());
      seen_ = {std::min(seen_.start, chunk.header().start_nanos),
               std::max(seen_.end, chunk.header().end_nanos())};
    }
    if (!is_in_range && !(distance < 0 && holds_settings_for_later_chunks(chunk))) return false;
    chunk.set_own_code_globs(selection_.own_code);
    stack_filter_.apply(chunk);
    if (period || !selection_.threads.empty() || !contexts_.empty()) {
      chunk.set_selector(std::make_unique<SelectedEvents>(period, select_threads(chunk), contexts_));
    }
    return true;
  }

  std::vector<std::string> unmatched_parts() const override {
    const std::lock_guard lock(mutex_);
    if (range_.start >= range_.end) return {"--from is not before --to, so nothing is selected"};
    if (!has_kept_chunk_) {
      return {fmt::format("the range of --from and --to lies outside the recording, which runs from {} to {}",
                          utc_text(seen_.start), utc_text(seen_.end))};
    }
    std::vector<std::string> warnings;
    for (size_t i = 0; i < selection_.threads.size(); ++i) {
      if (glob_has_matched_[i]) continue;
      warnings.push_back(
          fmt::format("no thread matches '{}'; a glob must match the whole name, as 'pool-*' does",
                      selection_.threads[i]));
    }
    for (const std::string& item : stack_filter_.unused_items()) {
      warnings.push_back(
          fmt::format("--stack-filter '{}' dropped no frame; an item names a class, and a package takes a "
                      "star, as in 'java.util.*'",
                      item));
    }
    return warnings;
  }

  Period range() const override {
    const std::lock_guard lock(mutex_);
    return range_;
  }

  std::vector<std::string> describe() const override {
    std::vector<std::string> parts;
    if (selection_.from || selection_.to) {
      parts.push_back(fmt::format("only the time from {} to {}",
                                  selection_.from ? utc_text(range().start) : "the start",
                                  selection_.to ? utc_text(range().end) : "the end"));
    }
    if (!selection_.threads.empty())
      parts.push_back(fmt::format("only the threads {}", fmt::join(selection_.threads, ", ")));
    for (const Selection::Context& context : selection_.contexts)
      parts.push_back(fmt::format("only events in the context {}={}", context.field, context.value));
    if (!selection_.stack_filter.empty()) {
      parts.push_back(fmt::format("without the frames of {} at the top of stacks",
                                  fmt::join(selection_.stack_filter, ", ")));
    }
    if (selection_.app) parts.emplace_back("without the JDK's and libraries' frames at the top of stacks");
    return parts;
  }

 private:
  void explain_zone(std::string_view option, const std::optional<TimeBound>& bound,
                    Diagnostics& diagnostics) const {
    const auto zone = bound ? bound->resolve(*extent_, selection_.prefers_recording_zone).assumed_zone_seconds
                            : std::nullopt;
    if (!zone) return;
    diagnostics.note(fmt::format(
        "{} is read as UTC{}{:02}:{:02}, the zone of {}; an ISO time with an offset leaves no doubt", option,
        *zone < 0 ? '-' : '+', std::abs(*zone) / 3600, std::abs(*zone) / 60 % 60,
        *zone == extent_->zone_seconds ? "the recording" : "this machine"));
  }

  std::optional<Period> period_for(const Chunk& chunk) const {
    if (!selection_.from && !selection_.to) return std::nullopt;
    const TimeBound::Extent extent = extent_.value_or(TimeBound::Extent{chunk.run().input_start_nanos});
    Period period;
    if (selection_.from)
      period.start = selection_.from->resolve(extent, selection_.prefers_recording_zone).nanos;
    if (selection_.to) period.end = selection_.to->resolve(extent, selection_.prefers_recording_zone).nanos;
    return period;
  }

  std::optional<std::vector<bool>> select_threads(const Chunk& chunk) const {
    if (selection_.threads.empty()) return std::nullopt;
    std::vector<bool> selected(chunk.pools().size());
    for (const Type& type : chunk.metadata().types()) {
      if (type.role != Role::kThread) continue;
      chunk.pools().for_each(type, [&](Slot slot) {
        const std::string name = thread_name(Datum::constant_in(chunk, slot)).value_or("");
        for (size_t i = 0; i < selection_.threads.size(); ++i) {
          if (!matches_glob(selection_.threads[i], name)) continue;
          selected[slot] = true;
          glob_has_matched_[i] = true;
        }
      });
    }
    return selected;
  }

  Selection selection_;
  StackFilter stack_filter_;
  std::optional<TimeBound::Extent> extent_;
  std::deque<ContextIndex> contexts_;
  mutable std::vector<std::atomic<bool>> glob_has_matched_;
  mutable std::mutex mutex_;  // For the rest.
  mutable bool has_kept_chunk_ = false;
  mutable Period range_;
  mutable Period seen_{INT64_MAX, INT64_MIN};
};

}  // namespace

bool Selection::needs_first_pass() const {
  return !contexts.empty() || (from && from->needs_whole_extent()) || (to && to->needs_whole_extent());
}

std::unique_ptr<const ChunkSelector> make_selector(const Selection& selection) {
  if (selection.needs_first_pass()) {
    throw Error("--context, and times without an offset or before the end, need a whole recording");
  }
  return std::make_unique<UserSelector>(selection);
}

void apply_selection(const Selection& selection, Input& input) {
  if (selection.empty()) return;
  auto selector = std::make_unique<UserSelector>(selection);
  if (selection.needs_first_pass()) selector->make_first_pass(input);
  input.set_selector(std::move(selector));
}

}  // namespace jfr
