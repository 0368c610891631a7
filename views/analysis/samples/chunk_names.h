#pragma once

#include <unordered_map>
#include <vector>

#include "libformat/model/throws.h"
#include "libformat/model/waits.h"
#include "views/analysis/samples/function_namer.h"
#include "views/analysis/samples/sample_request.h"
#include "views/analysis/samples/samples.h"
#include "views/analysis/samples/stack_namer.h"

namespace jfr::analysis {

// Enters the constants of one chunk into tables, each once. A slot may be kNoSlot.
class ChunkNames {
 public:
  ChunkNames(const reader::Chunk& chunk, const StackDetail& detail, SampleTables& tables);

  StackNamer& stacks() { return stacks_; }
  uint32_t thread(reader::Slot slot);
  // Of a class, or of a string that names one.
  uint32_t subject(reader::Slot slot);

  // These three see the frames that a stack filter has dropped.
  const model::WaitShape& shape_of(reader::Slot slot);
  // Whether the innermost frame is the constructor of java.lang.Error.
  bool starts_in_error(reader::Slot slot) const;
  bool is_harmless_throw(reader::Slot slot) { return harmless_throws_.include(unfiltered(slot)); }

 private:
  reader::Datum unfiltered(reader::Slot stack) const;

  const reader::Chunk& chunk_;
  SampleTables& tables_;
  FunctionNamer namer_;
  StackNamer stacks_;
  std::vector<uint32_t> by_slot_;  // The id of a thread or a class.
  std::unordered_map<reader::Slot, model::WaitShape::Frame> marks_;
  std::unordered_map<reader::Slot, model::WaitShape> shapes_;
  model::HarmlessThrows harmless_throws_;
};

}  // namespace jfr::analysis
