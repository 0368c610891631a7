#include "views/diagnosis/ledger/bookkeeper.h"

#include "libformat/model/stable_names.h"
#include "views/analysis/samples/blame.h"

namespace jfr::diagnosis {
namespace {

// ThreadAllocationStatistics lists every thread in each chunk, even one that does nothing.
constexpr std::string_view kLifeEvents[] = {"ThreadStart", "ThreadEnd", "ThreadAllocationStatistics"};

struct LifeReader : analysis::PartReader {
  struct Sighting {
    int64_t id;
    std::string name;
    size_t event;
    int64_t nanos;
  };

  explicit LifeReader(size_t jvm_index) : jvm(jvm_index) {}

  void read(const reader::EventRecord& event, size_t tag) override {
    const reader::Datum thread = event.fields()["thread"];
    if (const int64_t id = thread["javaThreadId"].integer(); id > 0)
      sightings.push_back(
          {id, model::thread_label(thread), tag, event.chunk->clock().instant(event.ticks().start)});
  }

  size_t jvm;
  std::vector<Sighting> sightings;
};

}  // namespace

void Bookkeeper::add(const analysis::ChunkRows& chunk) {
  analysis::note_charged_frames(chunk.tables);
  work_.catch_up(chunk.tables.stacks);
  books_[chunk.jvm].add(chunk, work_);
}

Ledger Bookkeeper::close(const Books::Closing& closing) {
  Ledger ledger = std::move(books_[closing.jvm]).close(closing);
  books_.erase(closing.jvm);
  return ledger;
}

std::unique_ptr<analysis::PartReader> Bookkeeper::begin_part(const reader::Chunk& chunk,
                                                             analysis::Bindings& bindings) const {
  for (const reader::Type& type : chunk.metadata().types()) {
    for (size_t i = 0; i < std::size(kLifeEvents); ++i) {
      if (type.is_jdk_event(kLifeEvents[i])) bindings.bind(type, i, analysis::Reach::kAll);
    }
  }
  return std::make_unique<LifeReader>(chunk.jvm().index());
}

void Bookkeeper::merge(analysis::PartReader& part) {
  const auto& reader = static_cast<LifeReader&>(part);
  for (const auto& [id, name, event, nanos] : reader.sightings) {
    Period& life = books_[reader.jvm].census.life_of(id, name).period;
    if (event == 0) life.start = nanos;
    if (event == 1) life.end = nanos;
  }
}

}  // namespace jfr::diagnosis
