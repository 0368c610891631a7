#include "views/export/flat_files.h"

#include <fmt/core.h>

#include <filesystem>
#include <map>

#include "libformat/base/files/atomic_file.h"
#include "views/export/export_formats.h"

namespace jfr {
namespace {

struct FlatTable {
  FlatSchema schema;
  std::optional<FlatLayout> layout;
  std::optional<AtomicFile> file;
};

// Where the events of one chunk's type go.
struct FlatRoute {
  FlatTable* table = nullptr;
  std::vector<FlatField> fields;
};

struct ChunkEvents {
  ChunkPtr chunk;
  std::vector<const uint8_t*> events;
  std::vector<uint8_t> has_events;  // By type index.
};

struct FlatBatch {
  std::map<FlatTable*, TextBuffer> text;
  int64_t rows = 0;
  std::span<const uint8_t* const> rest;  // The events that would have made it too large.
};

class FlatExporter {
 public:
  FlatExporter(Input& input, TypeFilters& filters, const FlatExport& request)
      : input_(input), filters_(filters), request_(request) {}

  FlatExportCounts run() {
    input_.for_each_chunk([&](const ChunkPtr& chunk) { return find_events(chunk); },
                          [&](const ChunkEvents& found) {
                            filters_.observe(found.chunk->metadata());
                            route(found);
                          });
    filters_.warn_of_unmatched(input_.diagnostics());
    if (tables_.empty()) return {};
    open_files();
    input_.for_each_chunk(
        [&](const ChunkPtr& chunk) {
          ChunkEvents found = find_events(chunk);
          if (!found.events.empty()) chunk->pools();
          return found;
        },
        [&](const ChunkEvents& found) { write_chunk(found); });
    for (auto& [name, table] : tables_) table.file->commit();
    return {static_cast<int64_t>(tables_.size()), rows_};
  }

 private:
  ChunkEvents find_events(const ChunkPtr& chunk) const {
    ChunkEvents found{chunk, {}, std::vector<uint8_t>(chunk->metadata().types().size())};
    chunk->for_each_event(filters_.select(chunk->metadata()), [&](const EventRecord& event) {
      found.events.push_back(event.begin);
      found.has_events[event.type->index] = 1;
    });
    return found;
  }

  std::vector<FlatRoute> route(const ChunkEvents& found) {
    std::vector<FlatRoute> routes(found.has_events.size());
    for (const Type& type : found.chunk->metadata().types()) {
      if (found.has_events[type.index] == 0) continue;
      FlatTable& table = tables_[std::string(type.name)];
      routes[type.index] = {&table, table.schema.add(type)};
    }
    return routes;
  }

  void open_files() {
    std::error_code error;
    std::filesystem::create_directories(request_.folder, error);
    if (error) throw Error(fmt::format("could not make the folder {}: {}", request_.folder, error.message()));
    DistinctNames names;
    // Types whose names are safe keep them, whatever other names would be changed to.
    for (const bool safe_names : {true, false}) {
      for (auto& [name, table] : tables_) {
        const std::string safe = safe_file_name(name);
        if ((safe == name) != safe_names) continue;
        table.layout.emplace(request_.syntax, table.schema.columns());
        table.file.emplace(fmt::format("{}/{}{}", request_.folder, names.take(safe),
                                       describe(request_.syntax).usual_suffix()));
        table.file->write(table.layout->header());
      }
    }
  }

  FlatBatch format_batch(const Chunk& chunk, const std::vector<FlatRoute>& routes,
                         std::span<const uint8_t* const> events) const {
    constexpr size_t kLargestBatch = size_t{32} << 20;
    FlatBatch batch;
    FlatRowWriter writer(chunk, request_.syntax, request_.stack_depth);
    for (size_t size = 0; !events.empty() && size < kLargestBatch; events = events.subspan(1)) {
      const EventRecord event = chunk.event_at(events.front());
      const FlatRoute& route = routes[event.type->index];
      TextBuffer& text = batch.text[route.table];
      const size_t before = text.size();
      try {
        writer.append(event, route.fields, *route.table->layout, text);
        ++batch.rows;
      } catch (const FormatError& error) {
        chunk.report_damage(error, "the event is left out");
      }
      size += text.size() - before;
    }
    batch.rest = events;
    return batch;
  }

  void write_chunk(const ChunkEvents& found) {
    constexpr size_t kEventsPerBatch = 4096;
    const std::vector<FlatRoute> routes = route(found);
    for (const FlatRoute& route : routes) {
      if (route.table == nullptr) continue;
      if (!route.table->layout ||
          route.table->layout->leads().size() != route.table->schema.columns().size()) {
        throw Error(found.chunk->origin().name + " changed while it was read; export a copy of it");
      }
    }
    const std::span<const uint8_t* const> events = found.events;
    map_in_order(
        input_.tasks(), (events.size() + kEventsPerBatch - 1) / kEventsPerBatch,
        [&](size_t i) {
          const std::span<const uint8_t* const> tail = events.subspan(i * kEventsPerBatch);
          return format_batch(*found.chunk, routes, tail.first(std::min(tail.size(), kEventsPerBatch)));
        },
        [&](FlatBatch batch) {
          for (;; batch = format_batch(*found.chunk, routes, batch.rest)) {
            for (const auto& [table, text] : batch.text) table->file->write(text.view());
            rows_ += batch.rows;
            if (batch.rest.empty()) return;
          }
        });
  }

  Input& input_;
  TypeFilters& filters_;
  const FlatExport& request_;
  std::map<std::string, FlatTable> tables_;  // By the type's name.
  int64_t rows_ = 0;
};

}  // namespace

FlatExportCounts export_flat_files(Input& input, TypeFilters& filters, const FlatExport& request) {
  return FlatExporter(input, filters, request).run();
}

}  // namespace jfr
