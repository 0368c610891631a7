#include "views/html/page_size.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "views/samples/weight_text.h"

namespace jfr {
namespace {

// By stack, its samples in all profiles.
std::vector<int64_t> count_uses(const Samples& samples) {
  std::vector<int64_t> uses(samples.stacks.stacks().size());
  for (const Profile& profile : samples.profiles) {
    for (const std::vector<Sample>* rows : {&profile.rows, &profile.idle_rows}) {
      for (const Sample& row : *rows) uses[row.stack] += row.weight.events;
    }
  }
  return uses;
}

// Somewhat more than real recordings take, with base64.
size_t estimate_bytes(const Samples& samples) {
  constexpr size_t kFramesInAByte = 2;
  constexpr size_t kBytesOfARow = 9;
  constexpr size_t kBytesOfAWait = 16;
  const std::vector<int64_t> uses = count_uses(samples);
  size_t frames = 0;
  for (StackId stack = 0; stack < uses.size(); ++stack)
    frames += uses[stack] > 0 ? samples.stacks.frames_of(stack).size() : 0;
  size_t bytes = frames / kFramesInAByte;
  for (const Profile& profile : samples.profiles) {
    const bool has_waits = profile.description().unit == WeightUnit::kNanoseconds;
    bytes += (profile.rows.size() + profile.idle_rows.size()) * (has_waits ? kBytesOfAWait : kBytesOfARow);
  }
  return bytes;
}

void replace_stacks(Profile& profile, const std::vector<StackId>& replacements, size_t budget) {
  SampleRows merged(profile.resolution, budget);
  for (std::vector<Sample>* rows : {&profile.rows, &profile.idle_rows}) {
    for (Sample& row : std::exchange(*rows, {})) {
      row.stack = replacements[row.stack];
      merged.add(row);
    }
  }
  profile.resolution = merged.resolution();
  for (const Sample& row : merged.rows())
    (row.is_idle && profile.kind == ProfileKind::kWait ? profile.idle_rows : profile.rows).push_back(row);
}

}  // namespace

bool fits_a_page(const Samples& samples, size_t most_bytes) { return estimate_bytes(samples) <= most_bytes; }

std::optional<std::string> shorten_rare_stacks(Samples& samples, size_t most_bytes) {
  if (fits_a_page(samples, most_bytes)) return std::nullopt;
  StackTable& stacks = samples.stacks;
  const std::vector<int64_t> uses = count_uses(samples);
  std::vector<StackId> by_use(uses.size());
  std::iota(by_use.begin(), by_use.end(), 0);
  std::stable_sort(by_use.begin(), by_use.end(), [&](StackId a, StackId b) { return uses[a] > uses[b]; });

  // Each round halves the frames of the stacks that stay whole, the depth of the others, and the rows.
  for (size_t depth = 16, whole_frames = most_bytes, budget = kRowsOfAPage;;
       depth /= 2, whole_frames /= 2, budget /= 2) {
    std::vector<StackId> replacements(stacks.stacks().size());
    std::iota(replacements.begin(), replacements.end(), 0);
    int64_t shortened = 0;
    size_t frames = 0;
    for (StackId i = 0; i < replacements.size(); ++i) {
      // After those of the recording come the stacks that earlier rounds made.
      const StackId stack = i < by_use.size() ? by_use[i] : i;
      const std::span<const FrameId> whole = stacks.frames_of(stack);
      frames += whole.size();
      if ((frames <= whole_frames && i < by_use.size()) || whole.size() <= depth) continue;
      replacements[stack] = stacks.add_stack(whole.first(depth), true);
      shortened += i < by_use.size() ? uses[stack] : 0;
    }
    for (Profile& profile : samples.profiles) replace_stacks(profile, replacements, budget);
    if (depth > 1 && !fits_a_page(samples, most_bytes)) continue;
    if (shortened == 0) return std::nullopt;
    return fmt::format(
        "to keep the page small, {} with rare stacks keep only their innermost {}, under {}; totals and self "
        "weights "
        "are exact, and a page of fewer seconds or threads has whole stacks",
        count_text(shortened, "sample"), count_text(static_cast<int64_t>(depth), "frame"), kTruncatedLabel);
  }
}

}  // namespace jfr
