#include "views/analysis/samples/stack_namer.h"

#include <algorithm>
#include <array>
#include <utility>

namespace jfr::analysis {
namespace {

// Enough to tell Jackson from Hibernate, and regular expressions from collections.
std::string_view name_of_library(const ProfileFunction& function) {
  const std::string_view type = function.class_name();
  if (function.kind == FrameKind::kJvm)
    return std::string_view(function.name).substr(0, function.name.find("::"));
  if (function.owner == model::CodeOwner::kJdk && type.starts_with("java"))
    return type.substr(0, type.rfind('.'));
  size_t end = 0;
  for (int parts = 0; parts < 3 && end != std::string_view::npos; ++parts) end = type.find('.', end + 1);
  return type.substr(0, std::min(end, type.rfind('.')));
}

}  // namespace

// Decides which frames of a stack are kept, as StackExtent describes. It sees them innermost first.
class StackNamer::FrameFilter {
 public:
  explicit FrameFilter(StackExtent wanted) : wanted_(wanted) {}

  void begin_stack(model::Activity activity) {
    keeps_own_callers_ = activity <= model::Activity::kRunning;
    const bool may_outline = keeps_own_callers_ || activity == model::Activity::kAllocating ||
                             activity == model::Activity::kFreeing;
    extent_ = wanted_ == StackExtent::kOutline && !may_outline ? StackExtent::kWhole : wanted_;
    seeks_own_code_ = true;
    depth_ = 0;
    ++stack_;
  }

  // No further frame will be kept.
  bool is_done() const {
    if (extent_ == StackExtent::kOutline)
      return !seeks_own_code_ && depth_ >= kNearFrames && !keeps_own_callers_;
    return extent_ == StackExtent::kTopFrame && depth_ > 0;
  }

  // Writes the kept frames to `out`, which needs room for all, and returns their end.
  FrameId* keep(std::span<const FramePlace> places, size_t libraries, FrameId* out) {
    const size_t first_depth = std::exchange(depth_, depth_ + places.size());
    if (extent_ != StackExtent::kOutline) return std::ranges::transform(places, out, &FramePlace::frame).out;
    last_stack_.resize(libraries);
    uint32_t* const last_stack = last_stack_.data();
    const uint32_t stack = stack_;
    for (size_t i = 0; i < places.size(); ++i) {
      // Most frames take this loop. No branch depends on whether one is kept, which the CPU could not
      // predict.
      for (const size_t end = seeks_own_code_ ? places.size() : 0; i < end && places[i].library < libraries;
           ++i) {
        *out = places[i].frame;
        out += std::exchange(last_stack[places[i].library], stack) != stack ? 1 : 0;
      }
      if (i == places.size()) break;
      const bool is_past_site = !seeks_own_code_ && first_depth + i >= kNearFrames;
      if (is_past_site && !keeps_own_callers_) break;
      const uint32_t library = places[i].library;
      bool is_kept = false;
      if (library == FramePlace::kOwnCode)
        is_kept = std::exchange(seeks_own_code_, false) || keeps_own_callers_;
      if (library == FramePlace::kLandmark && !is_past_site) is_kept = seeks_own_code_ = true;
      if (is_kept) *out++ = places[i].frame;
    }
    return out;
  }

 private:
  StackExtent wanted_;
  StackExtent extent_ = StackExtent::kWhole;
  bool keeps_own_callers_ = false;
  bool seeks_own_code_ = true;
  size_t depth_ = 0;
  uint32_t stack_ = 0;                // Counts the stacks.
  std::vector<uint32_t> last_stack_;  // By library: the last stack that kept a frame of it.
};

// Consecutive wanted stacks, as far as they could be decoded without adding to the table.
struct StackNamer::Batch {
  std::vector<bool> is_decoded;
  std::vector<StackTable::Stack> stacks;  // Those that are.
  std::vector<FrameId> frames;            // Which these point into.
};

StackNamer::StackNamer(const reader::Chunk& chunk, const StackDetail& detail, FunctionNamer& namer,
                       StackTable& table)
    : chunk_(chunk),
      detail_(detail),
      namer_(namer),
      table_(table),
      ids_(chunk.pools().size() + 1, kNoId),
      functions_(chunk.pools().size(), kNoId) {}

// Stacks are wanted in no order of their places in the chunk, so each would miss the cache twice.
void StackNamer::prefetch(std::span<const Wanted> wanted, size_t next) const {
  constexpr size_t kCacheLine = 64;
  constexpr size_t kMostBytes = 9 * kCacheLine;
  const auto ahead = [&](size_t steps) {
    const reader::Slot slot = next + steps < wanted.size() ? wanted[next + steps].slot : reader::kNoSlot;
    return slot == reader::kNoSlot ? nullptr : &chunk_.pools()[slot];
  };
  __builtin_prefetch(ahead(8));
  if (const reader::Constant* constant = ahead(3)) {
    const size_t size = detail_.extent == StackExtent::kTopFrame ? kCacheLine : constant->size;
    for (size_t at = 0; at < std::min(size + kCacheLine, kMostBytes); at += kCacheLine)
      __builtin_prefetch(constant->data + at);
  }
}

bool StackNamer::is_truncated(const reader::Datum& stack_trace) const {
  return detail_.truncation && stack_trace["truncated"].boolean();
}

// Appends the frames that the filter keeps. For a frame whose place is unknown, it calls `learn` with the
// number of frames after that one. It gives up if the result is unknown too.
template <class Learn>
bool StackNamer::read_frames(const reader::Datum& stack_trace, FrameFilter& filter,
                             std::vector<FrameId>& frames, const Learn& learn) const {
  std::array<uint64_t, 32> room;
  std::array<FrameId, room.size()> kept;
  std::array<FramePlace, room.size()> places;
  const size_t step = detail_.extent == StackExtent::kTopFrame ? 1 : room.size();
  for (reader::FrameReader reader(stack_trace); reader.remaining() > 0 && !filter.is_done();) {
    const std::span<const uint64_t> keys = reader.next_place_keys(std::span(room).first(step));
    for (size_t first = 0, known = 0;; first = known++) {
      while (known < keys.size() && (places[known] = places_.find(keys[known])).frame != kNoId) ++known;
      const auto stretch = std::span(places).subspan(first, known - first);
      frames.insert(frames.end(), kept.data(), filter.keep(stretch, library_names_.size(), kept.data()));
      if (known == keys.size() || filter.is_done()) break;
      places[known] = learn(reader.remaining() + keys.size() - known - 1);
      if (places[known].frame == kNoId) return false;
    }
  }
  return true;
}

StackNamer::Batch StackNamer::decode(std::span<const Wanted> wanted) const {
  constexpr size_t kUsualDepth = 64;
  Batch batch{.is_decoded = std::vector<bool>(wanted.size())};
  batch.frames.reserve(kUsualDepth * wanted.size());
  std::vector<size_t> ends;
  FrameFilter filter(detail_.extent);
  for (size_t i = 0; i < wanted.size(); ++i) {
    prefetch(wanted, i);
    const size_t first = batch.frames.size();
    try {
      const reader::Datum stack_trace = reader::Datum::constant_in(chunk_, wanted[i].slot);
      const bool is_cut = is_truncated(stack_trace);
      filter.begin_stack(wanted[i].activity);
      if (read_frames(stack_trace, filter, batch.frames, [](size_t) { return FramePlace(); })) {
        batch.stacks.push_back(
            {{}, table_.hash_of_stack(std::span(batch.frames).subspan(first), is_cut), is_cut});
        batch.is_decoded[i] = true;
        ends.push_back(batch.frames.size());
      }
    } catch (const FormatError&) {
      // add() reads it again and reports the damage.
    }
    if (!batch.is_decoded[i]) batch.frames.resize(first);
  }
  for (size_t i = 0, begin = 0; i < ends.size(); begin = ends[i++])
    batch.stacks[i].frames = std::span(batch.frames).subspan(begin, ends[i] - begin);
  return batch;
}

uint32_t StackNamer::library_of(const ProfileFunction& function) {
  if (std::ranges::any_of(detail_.landmarks, [&](Landmark landmark) { return landmark(function); }))
    return FramePlace::kLandmark;
  if (function.owner == model::CodeOwner::kUser || detail_.extent != StackExtent::kOutline)
    return FramePlace::kOwnCode;
  // The owner is part of the name because a lambda's class is in its user's package, but is the JDK's code.
  return library_names_.add(static_cast<char>(function.owner) + std::string(name_of_library(function)));
}

uint32_t StackNamer::function_of(const reader::FrameReader& frame) {
  const reader::Slot slot = frame.method_slot();
  if (slot != reader::kNoSlot && functions_[slot] != kNoId) return functions_[slot];
  const uint32_t function = table_.add_function(namer_.function_of(frame));
  if (function == libraries_.size()) libraries_.push_back(library_of(table_.functions()[function]));
  if (slot != reader::kNoSlot) functions_[slot] = function;
  return function;
}

FramePlace StackNamer::add_place(const reader::FrameReader& frame) {
  const uint32_t function = function_of(frame);
  const FramePlace place{libraries_[function],
                         table_.add_frame(function, detail_.lines ? std::max(frame.line(), 0) : 0)};
  if (const uint64_t key = frame.place_key(); key != 0) places_.set(key, place);
  return place;
}

StackId StackNamer::add(Wanted wanted, FrameFilter& filter) {
  const reader::Datum stack_trace = reader::Datum::constant_in(chunk_, wanted.slot);
  bool is_cut = false;
  frames_.clear();
  try {
    filter.begin_stack(wanted.activity);
    reader::FrameReader frame(stack_trace);
    read_frames(stack_trace, filter, frames_, [&](size_t frames_after) {
      while (frame.remaining() > frames_after) frame.next();
      return add_place(frame);
    });
    is_cut = is_truncated(stack_trace);
  } catch (const FormatError& error) {
    chunk_.report_damage(error, "a stack trace is cut short");
  }
  return table_.add_stack(frames_, is_cut);
}

// In each round the threads decode batches while nothing is added, and then this thread adds their stacks.
// The first rounds are short, because they bring most of the new frames.
void StackNamer::read_wanted() {
  constexpr size_t kStacksInABatch = 512;
  constexpr size_t kMostBatchesInARound = 8;
  const std::vector<Wanted> all = std::exchange(wanted_, {});
  FrameFilter filter(detail_.extent);
  for (size_t done = 0; done < all.size();) {
    const size_t size = std::min(
        all.size() - done, std::clamp(done / 2, kStacksInABatch, kMostBatchesInARound * kStacksInABatch));
    const std::span<const Wanted> round = std::span(all).subspan(done, size);
    std::vector<Batch> batches;
    map_in_order(
        chunk_.tasks(), (size + kStacksInABatch - 1) / kStacksInABatch,
        [&](size_t i) {
          const size_t first = i * kStacksInABatch;
          return decode(round.subspan(first, std::min(kStacksInABatch, size - first)));
        },
        [&](Batch batch) { batches.push_back(std::move(batch)); });
    for (const Batch& batch : batches) {
      size_t next = 0;
      for (const bool is_decoded : batch.is_decoded) {
        const Wanted wanted = all[done++];
        StackId& id = ids_[index_of(wanted.slot)];
        if (is_decoded) {
          table_.prefetch_for_adding(batch.stacks, next);
          const StackTable::Stack& stack = batch.stacks[next++];
          id = table_.add_hashed_stack(stack.frames, stack.is_truncated, stack.hash);
        } else {
          id = add(wanted, filter);
        }
      }
    }
  }
}

}  // namespace jfr::analysis
