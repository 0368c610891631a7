// Stack traces as a table of their own, to which events refer by id.
#pragma once

#include <span>
#include <vector>

#include "libformat/reader/frames.h"
#include "views/analysis/samples/function_namer.h"
#include "views/analysis/samples/place_table.h"
#include "views/convert/rows/row_batch.h"
#include "views/convert/rows/row_schema.h"

namespace jfr::convert {

struct IdentifiedStack {
  int64_t id;
  reader::Datum trace;
};

// The id, then the methods and the lines of the frames, innermost first.
std::vector<RowColumn> stack_columns();

// Reads the stack traces of one chunk, and remembers the names of its methods.
class StackReader {
 public:
  explicit StackReader(size_t depth) : depth_(depth) {}

  // A hash of the frames' names and lines, the same on every machine. Files that were exported earlier hold
  // these ids, so the hash must never change. jfr-export(1) defines it.
  int64_t id_of(const reader::Datum& trace);

  // Takes stacks from the front of `stacks` until the batch is full.
  RowBatch take_rows(std::span<const IdentifiedStack>& stacks) &&;

 private:
  struct Place {
    uint32_t method = analysis::kNoId;
    int32_t line = 0;
  };

  Place place_of(const reader::FrameReader& frame);
  uint32_t method_of(const reader::FrameReader& frame);

  size_t depth_;
  analysis::FunctionNamer namer_{false};
  analysis::PlaceTable<Place> places_;
  KeyMap methods_by_slot_;
  TextDictionary methods_;
  std::vector<uint64_t> method_hashes_;
};

}  // namespace jfr::convert
