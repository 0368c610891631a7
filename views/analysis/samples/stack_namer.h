#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "views/analysis/samples/function_namer.h"
#include "views/analysis/samples/place_table.h"
#include "views/analysis/samples/sample_request.h"

namespace jfr::analysis {

// What a StackNamer knows of one line of one method.
struct FramePlace {
  // In place of a library's number.
  static constexpr uint32_t kOwnCode = kNoId;
  static constexpr uint32_t kLandmark = kNoId - 1;

  uint32_t library = kOwnCode;
  FrameId frame = kNoId;  // kNoId while the place is unknown.
};

// Enters the stack traces of one chunk into an empty table. Call want() for each, then read_wanted(), and
// then id_of(). A slot may be kNoSlot.
//
// Most stacks consist of frames that earlier ones had too, and those stacks are decoded on all threads. Only
// the calling thread adds to the table, in the order of the calls to want(). So no id depends on the threads.
class StackNamer {
 public:
  // The arguments must outlive it.
  StackNamer(const reader::Chunk& chunk, const StackDetail& detail, FunctionNamer& namer, StackTable& table);

  // The activity of a stack's first sample decides what its outline keeps.
  void want(reader::Slot slot, model::Activity activity) {
    StackId& id = ids_[index_of(slot)];
    if (id != kNoId) return;
    id = kWanted;
    wanted_.push_back({slot, activity});
  }
  void read_wanted();
  StackId id_of(reader::Slot slot) const { return ids_[index_of(slot)]; }

 private:
  static constexpr StackId kWanted = kNoId - 1;

  struct Wanted {
    reader::Slot slot;
    model::Activity activity;
  };
  class FrameFilter;
  struct Batch;

  size_t index_of(reader::Slot slot) const { return std::min<size_t>(slot, ids_.size() - 1); }
  void prefetch(std::span<const Wanted> wanted, size_t next) const;
  bool is_truncated(const reader::Datum& stack_trace) const;
  template <class Learn>
  bool read_frames(const reader::Datum& stack_trace, FrameFilter& filter, std::vector<FrameId>& frames,
                   const Learn& learn) const;
  Batch decode(std::span<const Wanted> wanted) const;

  uint32_t function_of(const reader::FrameReader& frame);
  uint32_t library_of(const ProfileFunction& function);
  FramePlace add_place(const reader::FrameReader& frame);
  StackId add(Wanted wanted, FrameFilter& filter);

  const reader::Chunk& chunk_;
  const StackDetail& detail_;
  FunctionNamer& namer_;
  StackTable& table_;
  std::vector<StackId> ids_;  // By slot, and last for kNoSlot.
  std::vector<Wanted> wanted_;
  std::vector<uint32_t> functions_;  // By the slot of a method.
  std::vector<uint32_t> libraries_;  // By function: FramePlace::library.
  Numbering<std::string> library_names_;
  PlaceTable<FramePlace> places_;
  std::vector<FrameId> frames_;  // Of the stack that add() reads.
};

}  // namespace jfr::analysis
