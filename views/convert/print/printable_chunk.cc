#include "views/convert/print/printable_chunk.h"

#include <algorithm>
#include <iterator>

#include "libformat/base/os/mapping.h"
#include "libformat/reader/chunk_parts.h"
#include "libformat/reader/datum.h"

namespace jfr::convert {
namespace {

using Action = PrintEntry::Action;

std::optional<ContextThread> context_thread_of(const reader::EventRecord& event) {
  const reader::Datum thread = event.fields()[event.type->thread_field];
  if (!thread) return std::nullopt;
  return ContextThread(event.chunk->run().index, thread.key());
}

}  // namespace

PrintableChunk::PrintableChunk(reader::ChunkPtr chunk, Bytes records, const reader::TypeSet& wanted,
                               const PrintStyle& style)
    : chunk_(std::move(chunk)), printer_(EventPrinter::create(*chunk_, style)), is_text_(style.is_text()) {
  constexpr size_t kLeastPart = size_t{3} << 20;
  constexpr size_t kManyConstants = 20'000;
  constexpr size_t kManyEntries = 250'000;
  if (records.size() == chunk_->body().size()) {
    std::vector<Part> parts = reader::scan_in_parts(
        *chunk_, kLeastPart, [&](reader::RecordRange part) { return walk(part, wanted); });
    for (Part& part : parts) append(std::move(part));
  } else {
    append(walk(records, wanted));
  }
  if (!is_text_) {
    std::vector<PrintEntry>& all = entries_.front();
    all.reserve(entry_count());
    for (const auto& part : std::span(entries_).subspan(1)) all.insert(all.end(), part.begin(), part.end());
    entries_.resize(1);
    std::stable_sort(all.begin(), all.end(),
                     [](const PrintEntry& a, const PrintEntry& b) { return a.order < b.order; });
  }
  format_if_small();
  // This also indexes them now, beside other chunks, so no batch waits.
  has_many_constants_ = chunk_ != nullptr && chunk_->pools().size() > kManyConstants;
  // So many events take long to print, and meanwhile several such chunks wait for their turn.
  if (chunk_ != nullptr && entry_count() > kManyEntries) Mapping::evict(chunk_->bytes());
}

PrintableChunk::Part PrintableChunk::walk(reader::RecordRange records, const reader::TypeSet& wanted) const {
  // A context counts even if its own event is not printed.
  const reader::TypeSet needed = reader::TypeSet::events(chunk_->metadata(), [&](const reader::Type& type) {
    return wanted.contains(type) || (is_text_ && type.has_context);
  });
  Part part;
  chunk_->for_each_event_ignoring_selection(needed, records, [&](const reader::EventRecord& event) {
    // Finds a malformed event now, while the walk can still recover from it.
    event.check_fields();
    const reader::EventTicks ticks = event.ticks();
    if (is_text_ && event.type->has_context) add_context(part, event, ticks);
    if (wanted.contains(*event.type) && chunk_->selects(event)) {
      const auto offset = static_cast<uint32_t>(event.begin - chunk_->bytes().data());
      add_entry(part, ticks.end(), Action::kPrint, offset);
    } else if (!part.entries.empty()) {
      part.entries.back().ends_event = 1;
    }
  });
  return part;
}

size_t PrintableChunk::entry_count() const {
  size_t count = 0;
  for (const std::vector<PrintEntry>& part : entries_) count += part.size();
  return count;
}

void PrintableChunk::append(Part part) {
  if (!part.contexts.empty()) {
    for (PrintEntry& entry : part.entries) {
      if (entry.action != Action::kPrint) entry.item += static_cast<uint32_t>(contexts_.size());
    }
    std::ranges::move(part.contexts, std::back_inserter(contexts_));
  }
  entries_.push_back(std::move(part.entries));
}

[[gnu::always_inline]] inline void PrintableChunk::add_entry(Part& part, int64_t ticks, Action action,
                                                             uint32_t item) const {
  part.entries.push_back(PrintEntry{order_at(ticks, action), 0, action, action == Action::kPrint, item});
}

inline int64_t PrintableChunk::order_at(int64_t ticks, Action action) const {
  if (!is_text_) return ticks;
  // Within a nanosecond, contexts open first. The extra bit leaves the years from 1904 to 2196 in order.
  constexpr int64_t kMiddle = int64_t{80} * 365 * kNanosPerDay;
  constexpr int64_t kReach = INT64_MAX / 2;
  const int64_t nanos = std::clamp(chunk_->clock().instant(ticks), kMiddle - kReach, kMiddle + kReach);
  return 2 * (nanos - kMiddle) + (action == Action::kOpenContext ? 0 : 1);
}

void PrintableChunk::add_context(Part& part, const reader::EventRecord& event,
                                 const reader::EventTicks& ticks) const {
  Context context;
  if (const std::optional<ContextThread> thread = context_thread_of(event)) {
    TextBuffer lines;
    printer_->print_as_context(event, lines);
    context = {*thread, std::make_shared<const std::string>(lines.view())};
  }
  const auto item = static_cast<uint32_t>(part.contexts.size());
  part.contexts.push_back(std::move(context));
  add_entry(part, ticks.start, Action::kOpenContext, item);
  add_entry(part, ticks.end(), Action::kCloseContext, item);
}

void PrintableChunk::format_if_small() {
  constexpr size_t kUsualTextSize = 1024;
  // Only text waits in the heap. Other formats hold a chunk just until some batches are full.
  constexpr size_t kTextOfSomeBatches = size_t{2} << 20;
  const size_t events = entry_count() - 2 * contexts_.size();
  if (events * kUsualTextSize > chunk_->bytes().size()) return;
  const size_t budget =
      is_text_ ? chunk_->bytes().size() : std::min(chunk_->bytes().size(), kTextOfSomeBatches);

  std::vector<Formatted> formatted;
  TextBuffer text;
  for (const std::vector<PrintEntry>& part : entries_) {
    for (const PrintEntry& entry : part) {
      if (entry.action != Action::kPrint) continue;
      const size_t begin = text.size();
      try {
        print(entry.item, text);
      } catch (const Error&) {
        return;  // It will fail again in its turn, after the events before it are written.
      }
      if (text.size() > budget) return;
      formatted.push_back({begin, text.size(), is_text_ ? context_place(entry.item) : std::nullopt});
    }
  }
  uint32_t index = 0;
  for (std::vector<PrintEntry>& part : entries_) {
    for (PrintEntry& entry : part) {
      if (entry.action == Action::kPrint) entry.item = index++;
    }
  }
  formatted_ = std::move(formatted);
  text_ = std::move(text);
  printer_.reset();
  chunk_.reset();
}

void PrintableChunk::print(uint32_t item, TextBuffer& out) const {
  if (chunk_ != nullptr) return printer_->print(chunk_->event_at(chunk_->bytes().data() + item), out);
  out << text_.view().substr(formatted_[item].begin, formatted_[item].end - formatted_[item].begin);
}

reader::Slot PrintableChunk::stack_trace_to_prefetch(uint32_t item) const {
  if (!has_many_constants_) return reader::kNoSlot;
  const reader::EventRecord event = chunk_->event_at(chunk_->bytes().data() + item);
  const int index = event.type->stack_trace_field;
  if (index == reader::kNoField || index >= event.type->leading_varints) return reader::kNoSlot;
  return chunk_->pools().find(*event.type->field(index).type, event.varint(index));
}

std::optional<PrintableChunk::ContextPlace> PrintableChunk::context_place(uint32_t item) const {
  if (chunk_ == nullptr) return formatted_[item].context_place;
  const reader::EventRecord event = chunk_->event_at(chunk_->bytes().data() + item);
  const std::optional<ContextThread> thread =
      event.type->has_context ? std::nullopt : context_thread_of(event);
  if (!thread) return std::nullopt;
  return ContextPlace{*thread, context_position(*event.type)};
}

}  // namespace jfr::convert
