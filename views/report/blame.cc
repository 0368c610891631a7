#include "views/report/blame.h"

#include "libformat/base/text/ascii.h"

namespace jfr {
namespace {

FrameId blamed_frame(const FrameTable& table, std::span<const FrameId> frames) {
  const auto is_constructor = [&](FrameId frame) {
    return table.function_of(frame).name.ends_with(".<init>");
  };
  if (const ProfileFunction& type = table.function_of(frames[0]); type.kind == FrameKind::kClass) {
    frames = frames.subspan(1);
    size_t skipped = 0;
    for (size_t i = 0; i + 1 < frames.size() && is_constructor(frames[i]); ++i) {
      if (table.function_of(frames[i]).class_name() == type.name) skipped = i + 1;
    }
    frames = frames.subspan(skipped);
  }
  const auto own = std::find_if(frames.begin(), frames.end(), [&](FrameId frame) {
    return table.function_of(frame).kind == FrameKind::kApplication;
  });
  return own == frames.end() ? frames[0] : *own;
}

}  // namespace

std::vector<Blame> blame_own_code(const Profile& profile, size_t limit) {
  const FrameTable& table = profile.table();
  const auto function = [&](FrameId frame) { return table.frames()[frame].function; };
  WeightTally<uint32_t> methods;
  std::map<uint32_t, WeightTally<FrameId>> lines;
  std::map<uint32_t, WeightTally<uint32_t>> innermost;
  for (const Profile::Stack& stack : profile.stacks()) {
    const FrameId frame = blamed_frame(table, stack.frames);
    methods.add(function(frame), stack.weight.total);
    lines[function(frame)].add(frame, stack.weight.total);
    innermost[function(frame)].add(function(stack.frames[0]), stack.weight.total);
  }
  std::vector<Blame> blames;
  for (const auto& [method, weight] : methods.ranked()) {
    if (blames.size() == limit || weight == 0) break;
    const auto [top, top_weight] = innermost[method].ranked().front();
    blames.push_back({table.label(lines[method].ranked().front().first), weight,
                      top == method ? "" : table.functions()[top].name, top_weight});
  }
  return blames;
}

std::string without_package(std::string_view name) {
  std::string_view rest = name;
  while (!rest.empty() && is_lower_char(rest[0])) {
    const size_t dot = rest.find_first_of(". ");
    if (dot == std::string_view::npos || rest[dot] == ' ') return std::string(name);
    rest.remove_prefix(dot + 1);
  }
  return std::string(rest.empty() ? name : rest);
}

}  // namespace jfr
