#include "views/convert/rows/stack_rows.h"

#include <algorithm>

#include "libformat/model/stable_names.h"
#include "libformat/reader/names.h"

namespace jfr::convert {
namespace {

uint64_t fnv1a(std::string_view text) {
  uint64_t hash = 0xCBF29CE484222325;
  for (const char c : text) hash = (hash ^ static_cast<uint8_t>(c)) * 0x100000001B3;
  return hash;
}

uint64_t split_mix(uint64_t value) {
  value += 0x9E3779B97F4A7C15;
  value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9;
  value = (value ^ value >> 27) * 0x94D049BB133111EB;
  return value ^ value >> 31;
}

// Stored ids come from names as the JDK's tool reads them, where an emoji that the JVM wrote is two U+FFFD.
std::string name_in_id(const reader::Datum& method, std::string_view name) {
  const auto reads_alike = [](char c) { return c > 0 && c < 0x7F && c != '?'; };
  if (std::ranges::all_of(name, reads_alike)) return std::string(name);
  std::string own = method["name"].string(reader::ModifiedUtf8::kReplace).value_or("null");
  if (method["name"].string() == name) return own;
  return model::without_addresses(
             reader::binary_class_name(method["type"], reader::ModifiedUtf8::kReplace).value_or("")) +
         '.' + own;
}

// Producers write 0 or -1 where there is none.
int32_t known_line(const reader::FrameReader& frame) { return std::max(frame.line(), 0); }

}  // namespace

std::vector<RowColumn> stack_columns() {
  return {{"stackTrace", values::ScalarKind::kStackTrace},
          {.name = "methods", .kind = values::ScalarKind::kText, .is_repeated = true},
          {.name = "lines", .kind = values::ScalarKind::kInteger, .is_repeated = true}};
}

uint32_t StackReader::method_of(const reader::FrameReader& frame) {
  const reader::Slot slot = frame.method_slot();
  if (const uint32_t known = methods_by_slot_.find(slot); known != KeyMap::kAbsent) return known;
  const uint32_t method = methods_.add(namer_.function_of(frame).name);
  if (method == method_hashes_.size())
    method_hashes_.push_back(fnv1a(name_in_id(frame.method(), methods_[method])));
  if (slot != reader::kNoSlot) methods_by_slot_.insert(slot, method);
  return method;
}

[[gnu::always_inline]] inline StackReader::Place StackReader::place_of(const reader::FrameReader& frame) {
  const uint64_t key = frame.place_key();
  if (const Place known = places_.find(key); known.method != analysis::kNoId) return known;
  const Place place{method_of(frame), known_line(frame)};
  if (key != 0) places_.set(key, place);
  return place;
}

int64_t StackReader::id_of(const reader::Datum& trace) {
  uint64_t id = 0;
  reader::FrameReader frames(trace);
  for (size_t depth = 0; depth < depth_ && frames.next(); ++depth) {
    const auto [method, line] = place_of(frames);
    id = split_mix(id ^ split_mix(method_hashes_[method] ^ static_cast<uint64_t>(line)));
  }
  return static_cast<int64_t>(id);
}

RowBatch StackReader::take_rows(std::span<const IdentifiedStack>& stacks) && {
  constexpr size_t kMostFrames = size_t{1} << 19;
  constexpr size_t kMostText = size_t{16} << 20;
  RowBatch batch;
  batch.columns.resize(3);
  RowValues& methods = batch.columns[1];
  RowValues& lines = batch.columns[2];
  size_t expected = 0;
  for (const IdentifiedStack& stack : stacks)
    expected += std::min(reader::FrameReader(stack.trace).remaining(), depth_);
  methods.cells.reserve(std::min(expected, kMostFrames));
  lines.cells.reserve(methods.cells.capacity());
  for (; !stacks.empty() && methods.cells.size() < kMostFrames && methods_.bytes() < kMostText;
       stacks = stacks.subspan(1), ++batch.rows) {
    batch.columns[0].cells.push_back(RowCell::of(stacks.front().id));
    reader::FrameReader frames(stacks.front().trace);
    for (size_t depth = 0; depth < depth_ && frames.next(); ++depth) {
      const auto [method, line] = place_of(frames);
      methods.cells.push_back(RowCell::of(method));
      lines.cells.push_back(RowCell::of(line));
    }
    methods.ends.push_back(methods.cells.size());
  }
  lines.ends = methods.ends;
  methods.texts = std::move(methods_);
  return batch;
}

}  // namespace jfr::convert
