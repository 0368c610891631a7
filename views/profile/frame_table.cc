#include "views/profile/frame_table.h"

namespace jfr {
namespace {

uint64_t hash_function(const ProfileFunction& function) {
  return hash_text(mix_hash(hash_seed() + static_cast<uint64_t>(function.kind)), function.name);
}

}  // namespace

uint32_t FrameTable::add_function(ProfileFunction function) {
  const uint64_t hash = hash_function(function);
  return add_hashed_function(std::move(function), hash);
}

uint32_t FrameTable::add_hashed_function(ProfileFunction&& function, uint64_t hash) {
  const auto next = static_cast<uint32_t>(functions_.size());
  for (uint64_t key = hash;; ++key) {  // Two functions with one hash take neighbouring keys.
    const uint32_t id = function_ids_.insert(key, next);
    if (id == next) break;
    if (functions_[id].kind == function.kind && functions_[id].name == function.name) return id;
  }
  functions_.push_back(std::move(function));
  frames_without_line_.push_back(kNoFrame);
  function_hashes_.push_back(hash);
  return next;
}

FrameId FrameTable::add_frame(uint32_t function, int32_t line) {
  const auto next = static_cast<FrameId>(frames_.size());
  if (line == 0 && frames_without_line_[function] == kNoFrame) frames_without_line_[function] = next;
  const FrameId id =
      line == 0 ? frames_without_line_[function]
                : frames_with_line_.insert(uint64_t{function} << 32 | static_cast<uint32_t>(line), next);
  if (id == next) {
    frames_.push_back({function, line});
    frame_hashes_.push_back(mix_hash(function_hashes_[function] + static_cast<uint32_t>(line)));
  }
  return id;
}

std::vector<FrameId> FrameTable::add_all(FrameTable other) {
  std::vector<uint32_t> functions(other.functions_.size());
  for (size_t i = 0; i < functions.size(); ++i) {
    functions[i] = add_hashed_function(std::move(other.functions_[i]), other.function_hashes_[i]);
  }
  std::vector<FrameId> ids;
  ids.reserve(other.frames_.size());
  for (const Frame& frame : other.frames_) ids.push_back(add_frame(functions[frame.function], frame.line));
  return ids;
}

std::string frame_label(const ProfileFunction& function, int32_t line) {
  return line > 0 ? function.name + ':' + std::to_string(line) : function.name;
}

}  // namespace jfr
