#pragma once

#include <vector>

#include "libformat/base/key_map.h"
#include "views/query/functions/scalar_cache.h"
#include "views/value/symbols.h"

namespace jfr {

// Copies the symbols of partial results into a query's own table.
//
// Within a run, threads and classes of one name differ by their ids. Ids mean nothing in another run, so here
// each is replaced by its rank among those of its name: the first "main" of one JVM meets the first "main" of
// the next.
class SymbolImporter {
 public:
  explicit SymbolImporter(SymbolTable& symbols) : symbols_(&symbols) {}

  // The symbols of earlier parts may be gone by now, except for the names of those with the same serial.
  void begin_part(size_t run, uint64_t serial_of_names);
  Scalar operator()(Scalar foreign) { return is_symbol(foreign.kind()) ? import_symbol(foreign) : foreign; }

 private:
  // The ids seen under one name in this run.
  struct Namesakes {
    uint64_t first_id;
    std::unique_ptr<KeyMap> later_ranks;
  };

  Scalar import_symbol(Scalar foreign);
  Scalar import_with_rank(Symbol symbol);

  SymbolTable* symbols_;
  size_t run_ = 0;
  KeyMap namesakes_by_first_;
  std::vector<Namesakes> namesakes_;
  uint64_t serial_of_names_ = 0;
  ScalarCache imported_names_;  // These two go by address.
  ScalarCache imported_others_;
};

}  // namespace jfr
