#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "libformat/reader/chunk.h"
#include "views/convert/print/event_printer.h"
#include "views/convert/print/print_entry.h"

namespace jfr::convert {

// A thread within a run of chunks.
using ContextThread = std::pair<size_t, uint64_t>;

// The events of a chunk that are to be printed. If they are few, it formats them at once and lets the chunk
// go, so that picking rare events from a huge file holds only their text.
class PrintableChunk {
 public:
  struct Context {
    ContextThread thread;
    std::shared_ptr<const std::string> lines;
  };
  struct ContextPlace {
    ContextThread thread;
    size_t position;  // For the lines, in the event's text.
  };

  PrintableChunk(reader::ChunkPtr chunk, Bytes records, const reader::TypeSet& wanted,
                 const PrintStyle& style);

  // For text they are in file order, in a list for each part of the chunk, and their `order` is a time.
  // Otherwise they are sorted, in one list.
  std::vector<std::vector<PrintEntry>> take_entries() { return std::move(entries_); }
  size_t entry_count() const;  // Before take_entries().

  void print(uint32_t item, TextBuffer& out) const;
  void prefetch(uint32_t item) const {
    if (chunk_ != nullptr) __builtin_prefetch(chunk_->bytes().data() + item);
  }
  // Printing a stack trace can take three cache misses in a row, so it is fetched ahead. Gives kNoSlot if the
  // event has none, or if the chunk has so few constants that they stay in the CPU's caches.
  reader::Slot stack_trace_to_prefetch(uint32_t item) const;
  void prefetch_stack_trace(reader::Slot slot) const { printer_->prefetch(slot); }
  // Nothing for an event that never gets "Context:" lines.
  std::optional<ContextPlace> context_place(uint32_t item) const;
  const Context& context(uint32_t item) const { return contexts_[item]; }

 private:
  struct Formatted {
    size_t begin;
    size_t end;
    std::optional<ContextPlace> context_place;
  };
  // What a walk over some of the records found. Its contexts are numbered from 0.
  struct Part {
    std::vector<PrintEntry> entries;
    std::vector<Context> contexts;
  };

  Part walk(reader::RecordRange records, const reader::TypeSet& wanted) const;
  void append(Part part);
  void add_context(Part& part, const reader::EventRecord& event, const reader::EventTicks& ticks) const;
  void add_entry(Part& part, int64_t ticks, PrintEntry::Action action, uint32_t item) const;
  int64_t order_at(int64_t ticks, PrintEntry::Action action) const;
  void format_if_small();

  reader::ChunkPtr chunk_;  // Null once the events are formatted.
  std::unique_ptr<EventPrinter> printer_;
  bool is_text_;
  bool has_many_constants_ = false;
  // An event's item is its offset in the chunk, or its index in formatted_.
  std::vector<std::vector<PrintEntry>> entries_;
  std::vector<Context> contexts_;
  std::vector<Formatted> formatted_;
  TextBuffer text_;
};

}  // namespace jfr::convert
