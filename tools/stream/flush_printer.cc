#include "tools/stream/flush_printer.h"

#include <algorithm>

#include "views/print/document_printer.h"

namespace jfr {
namespace {

class ListedEvents : public EventSelector {
 public:
  explicit ListedEvents(std::vector<const uint8_t*> begins) : begins_(std::move(begins)) {}

  bool accepts(const EventRecord& event) const override {
    return std::binary_search(begins_.begin(), begins_.end(), event.begin);
  }

 private:
  std::vector<const uint8_t*> begins_;
};

}  // namespace

FlushPrinter::FlushPrinter(const StreamFilter& filter, const PrintStyle& style, Output* out,
                           Diagnostics& diagnostics)
    : types_(filter.types),
      selector_(make_selector(filter.selection)),
      style_(style),
      out_(out),
      diagnostics_(diagnostics) {
  if (filter.where) condition_.emplace(*filter.where);
}

bool FlushPrinter::print(const Flush& flush, const std::string& source) {
  if (!reader_) reader_.emplace(source, diagnostics_);
  bool has_match = false;
  reader_->read(flush, [&](const std::shared_ptr<Chunk>& chunk, Bytes records) {
    const TypeSet wanted = types_.select(chunk->metadata());
    has_match = selector_->apply(*chunk) && select_matches(*chunk, wanted, records);
    // Now, not at the end: someone who mistyped a name would wait in vain.
    if (!std::exchange(has_checked_names_, true)) warn_of_unknown_names(chunk->metadata());
    if (!has_match || out_ == nullptr) return;
    DocumentPrinter printer(style_, tasks_, *out_);
    printer.add(std::make_unique<PrintableChunk>(chunk, records, wanted, style_));
    printer.flush();
  });
  return has_match;
}

bool FlushPrinter::select_matches(Chunk& chunk, const TypeSet& wanted, Bytes records) const {
  std::optional<EventCondition::Matcher> matcher;
  if (condition_) matcher.emplace(condition_->for_chunk(chunk));
  std::vector<const uint8_t*> matches;
  chunk.for_each_event(wanted, records, [&](const EventRecord& event) {
    if (!matcher || matcher->matches(event)) matches.push_back(event.begin);
  });
  if (matches.empty()) return false;
  if (matcher) chunk.set_selector(std::make_unique<ListedEvents>(std::move(matches)));
  return true;
}

// Only warnings, because a program can declare a type of event at any time.
void FlushPrinter::warn_of_unknown_names(const Metadata& metadata) {
  types_.observe(metadata);
  types_.warn_of_unmatched(diagnostics_);
  try {
    if (condition_) condition_->require_sense();
  } catch (const QueryError& error) {
    diagnostics_.warning(error.what());
  }
}

}  // namespace jfr
