// Runs any number of queries in one pass:
//
//   QuerySet queries;
//   const size_t orders = queries.add(parse_query("SELECT COUNT(*) FROM shop.Order"));
//   queries.run(input);
//   const Table table = queries.finish(orders).table;
//
// To share the pass with other work, call scan() and merge() from Input::for_each_chunk() in place of run().
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "libformat/input/input.h"
#include "views/query/language/query.h"
#include "views/table/table.h"

namespace jfr {

// What the pass showed of one event type.
struct EventTypeFacts {
  std::string name;
  std::string label;
  bool is_experimental = false;
  uint64_t count = 0;  // Of selected events. Known only for the types that a query reads.

  // From the recording's settings, if they were read. `is_off` holds only if it was never on.
  bool is_off = false;
  bool was_on = false;
  std::string threshold;
  std::string throttle;  // A rate that was in force at some time.
};

struct QueryResult {
  Table table;
  uint64_t event_count = 0;                  // Of those that passed WHERE.
  std::vector<const EventTypeFacts*> types;  // Those it read. They belong to the set.
  std::string query;                         // Text that parse_query() runs to this result on this input.
};

class QuerySet {
 public:
  struct Options {
    // Text tables are as wide as they would be without LIMIT. Other uses need not pay for measuring that.
    bool measures_hidden_rows = false;
    bool reads_settings = false;
  };
  // What scan() found in a chunk. It holds nothing of the chunk itself.
  struct ChunkResult;
  using Partial = std::shared_ptr<ChunkResult>;

  QuerySet() : QuerySet(Options()) {}
  explicit QuerySet(const Options& options);
  ~QuerySet();

  // Before the pass. Returns the query's number.
  size_t add(Query query);
  const Query& query(size_t number) const;

  // If a query uses `context.`, the input must allow a second pass.
  void run(Input& input);

  // May be called from many threads.
  Partial scan(const Chunk& chunk) const;
  // In file order.
  void merge(const Partial& partial);

  // Once for each query. Throws QueryError if it names a type or a field that no chunk had, unless it is
  // lenient.
  QueryResult finish(size_t number);
  // All that any chunk declared, in the order of first sight.
  std::vector<const EventTypeFacts*> event_types() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace jfr
