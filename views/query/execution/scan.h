// Runs a plan over a stretch of one chunk's records.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libformat/reader/chunk.h"
#include "views/query/execution/groups.h"
#include "views/query/execution/rows.h"

namespace jfr {

struct ScanOptions {
  // The JDK's layout makes a column as wide as it would be without LIMIT. Other formats need not pay for
  // that.
  bool measures_hidden_rows = true;
  // Whether to read what the recording says of its own settings.
  bool reads_settings = false;
};

struct EventSetting {
  const Type* type;
  std::string name;
  std::string value;
};

// It holds nothing of the chunk. Types belong to the plan's Metadata.
struct ScanResult {
  struct OfQuery {
    uint64_t event_count = 0;
    std::optional<Groups> groups;
    std::optional<Rows> rows;
  };

  std::vector<OfQuery> queries;
  std::vector<uint64_t> event_counts;  // By the place in QueryPlan::types.
  std::vector<EventSetting> settings;  // Of the types in the plan.
  SymbolTable symbols;
};

ScanResult scan_records(const Chunk& chunk, RecordRange part, std::span<const Query* const> queries,
                        const QueryPlan& plan, const ScanOptions& options);

}  // namespace jfr
