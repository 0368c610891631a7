#include "views/convert/print/document_printer.h"

#include <algorithm>

#include "views/convert/print/print_formats.h"

namespace jfr::convert {

DocumentPrinter::DocumentPrinter(const PrintStyle& style, TaskPool& pool, Output& out)
    : is_text_(style.is_text()),
      formatter_(describe(style.format).frame, pool, out,
                 [this](uint32_t chunk, size_t events) { release(chunk, events); }) {}

void DocumentPrinter::add(std::unique_ptr<PrintableChunk> chunk) {
  const size_t count = chunk->entry_count();
  if (count == 0) return;
  std::vector<std::vector<PrintEntry>> parts = chunk->take_entries();
  if (free_numbers_.empty()) {
    free_numbers_.push_back(static_cast<uint32_t>(chunks_.size()));
    chunks_.emplace_back();
  }
  const uint32_t number = free_numbers_.back();
  free_numbers_.pop_back();
  chunks_[number] = {std::move(chunk), count};

  if (is_text_ && heap_.size() + count > EntryHeap::kWindow / 8) heap_.reserve(EntryHeap::kWindow + 3);
  for (std::vector<PrintEntry>& part : parts) {
    std::vector<PrintEntry> entries = std::move(part);
    for (PrintEntry& entry : entries) entry.chunk = number;
    for (const PrintEntry& entry : entries) {
      is_text_ ? heap_.push(entry) : act_on(entry);
      while (entry.ends_event != 0 && heap_.size() > EntryHeap::kWindow) act_on(heap_.pop());
    }
  }
}

void DocumentPrinter::flush() {
  while (heap_.size() > 0) act_on(heap_.pop());
  formatter_.flush();
}

void DocumentPrinter::act_on(const PrintEntry& entry) {
  if (entry.action != PrintEntry::Action::kPrint) return change_context(entry);
  const PrintableChunk& chunk = *chunks_[entry.chunk].chunk;
  formatter_.add(chunk, entry);
  if (open_contexts_.empty()) return;
  const std::optional<PrintableChunk::ContextPlace> place = chunk.context_place(entry.item);
  const auto open = place ? open_contexts_.find(place->thread) : open_contexts_.end();
  if (open == open_contexts_.end()) return;
  for (const auto& lines : open->second) formatter_.add_context_lines(place->position, *lines);
}

void DocumentPrinter::change_context(const PrintEntry& entry) {
  const PrintableChunk::Context& context = chunks_[entry.chunk].chunk->context(entry.item);
  if (context.lines != nullptr) {
    auto& open = open_contexts_[context.thread];
    if (entry.action == PrintEntry::Action::kOpenContext) {
      open.push_back(context.lines);
    } else {
      std::erase(open, context.lines);
    }
    if (open.empty()) open_contexts_.erase(context.thread);
  }
  release(entry.chunk, 1);
}

void DocumentPrinter::release(uint32_t chunk, size_t entries) {
  HeldChunk& held = chunks_[chunk];
  held.entries_left -= entries;
  if (held.entries_left > 0) return;
  held.chunk.reset();
  free_numbers_.push_back(chunk);
}

}  // namespace jfr::convert
