#include "views/present/html/page_paths.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "libformat/model/authored_names.h"
#include "views/analysis/samples/blame.h"

namespace jfr::present {
namespace {

constexpr analysis::FrameId kNoFollower = analysis::kNoId - 1;
// These are as in assets/flame/paths.js.
constexpr size_t kMostFollowers = 64;
constexpr uint32_t kFarRank = 15;
constexpr analysis::FrameKind kThreadFrame{static_cast<uint8_t>(analysis::FrameKind::kLibrary) + 1};
constexpr analysis::FrameKind kClassFrame{static_cast<uint8_t>(analysis::FrameKind::kLibrary) + 2};
constexpr analysis::FrameKind kMarkerFrame{static_cast<uint8_t>(analysis::FrameKind::kLibrary) + 3};

bool is_charged(const analysis::Sample& row) {
  return model::is_wait(row.activity) || row.activity == model::Activity::kThrowing;
}

}  // namespace

PagePaths::PagePaths(const analysis::SampleTables& tables, bool by_thread, TaskPool& tasks)
    : by_thread_(by_thread), encoding_(tasks) {
  switch_to(tables);
}

void PagePaths::switch_to(const analysis::SampleTables& tables) {
  if (!queued_.empty()) write_queued();
  tables_ = &tables;
  frames_.assign(tables.stacks.frames().size(), {});
  classes_.assign(tables.classes.size(), analysis::kNoId);
  paths_ = analysis::StackVariants(tables.stacks.stacks().size());
}

analysis::FrameId PagePaths::label(std::string text, analysis::FrameKind kind) {
  return names_.add_frame(names_.add_function({std::move(text), kind}), 0);
}

uint32_t PagePaths::name_function(const std::string& raw_name, analysis::FrameKind kind) {
  if (const auto known = raw_names_.find(raw_name); known != raw_names_.end()) return known->second;
  const uint32_t function = names_.add_function({model::authored_name(raw_name), kind});
  if (names_.functions()[function].name != raw_name) raw_names_.emplace(raw_name, function);
  return function;
}

[[gnu::always_inline]] inline const PagePaths::NamedFrame& PagePaths::name_frame(analysis::FrameId frame) {
  NamedFrame& named = frames_[frame];
  if (named.frame == analysis::kNoId) [[unlikely]] {
    const auto [raw_function, line] = tables_->stacks.frames()[frame];
    const analysis::ProfileFunction& raw = tables_->stacks.functions()[raw_function];
    const uint32_t function = name_function(raw.name, raw.kind);
    named = {names_.add_frame(function, line), function, raw_function};
  }
  return named;
}

// Appends the frames of the row's path, and then kNoId.
void PagePaths::spell_path(const analysis::Sample& row, std::vector<analysis::FrameId>& paths) {
  const std::span<const analysis::FrameId> frames = tables_->stacks.frames_of(row.stack);
  if (by_thread_) paths.push_back(label('[' + tables_->threads[row.thread].name + ']', kThreadFrame));
  if (frames.empty() || tables_->stacks.stacks()[row.stack].is_truncated)
    paths.push_back(label(std::string(frames.empty() ? analysis::kNoStackLabel : analysis::kTruncatedLabel),
                          kMarkerFrame));
  const auto charged =
      is_charged(row) ? std::ranges::find(frames, analysis::charged_frame(*tables_, row)) : frames.end();
  const size_t up_to_charged = charged == frames.end() ? 0 : 1 + (charged - frames.begin());
  auto charged_depth = static_cast<int64_t>(up_to_charged);
  paths.resize(paths.size() + frames.size());
  auto end = paths.end() - static_cast<ptrdiff_t>(frames.size());
  NamedFrame caller{.function = analysis::kNoId};
  for (size_t i = frames.size(); i-- > 0;) {
    const NamedFrame frame = name_frame(frames[i]);
    const bool replaces_bridge =
        frame.function == caller.function && frame.raw_function != caller.raw_function;
    if (replaces_bridge) [[unlikely]] {
      --end;
      if (i + 1 < up_to_charged) --charged_depth;
    }
    *end++ = frame.frame;
    caller = frame;
  }
  paths.erase(end, paths.end());
  charged_.add(charged_depth);
  if (row.subject != analysis::kNoId) {
    if (classes_[row.subject] == analysis::kNoId)
      classes_[row.subject] = names_.add_frame(name_function(tables_->classes[row.subject], kClassFrame), 0);
    paths.push_back(classes_[row.subject]);
  }
  paths.push_back(analysis::kNoId);
}

// `moved` has just left `latest_`. The search moves each frame that it passes down by one.
uint32_t PagePaths::rank_among_earlier(size_t before, analysis::FrameId frame, analysis::FrameId moved) {
  std::vector<analysis::FrameId>& earlier = earlier_[before];
  for (uint32_t place = 0; place < earlier.size(); ++place) {
    std::swap(moved, earlier[place]);
    if (moved != frame) continue;
    const uint32_t rank = kInlineFollowers + place + 1;
    if (rank >= kFarRank) literals_.add(rank);
    return std::min(rank, kFarRank);
  }
  if (moved != kNoFollower && kInlineFollowers + earlier.size() < kMostFollowers) earlier.push_back(moved);
  literals_.add(static_cast<uint32_t>(frame + 1));
  return 0;
}

// `frames` is the number of frames that have names so far.
void PagePaths::encode(std::span<const analysis::FrameId> paths, size_t frames) {
  latest_.resize(frames + 1, {kNoFollower, kNoFollower, kNoFollower, kNoFollower});
  earlier_.resize(latest_.size());
  uint32_t before = 0;
  for (const analysis::FrameId frame : paths) {
    // Moves the frame to the front without a branch, since the CPU could not predict its rank.
    auto& latest = latest_[before];
    const auto [first, second, third, fourth] = latest;
    const uint32_t past_first = first != frame ? 1 : 0;
    const uint32_t past_second = past_first & (second != frame ? 1 : 0);
    const uint32_t past_third = past_second & (third != frame ? 1 : 0);
    latest = {frame, latest[1 - past_first], latest[2 - past_second], latest[3 - past_third]};
    const bool is_past_all = (past_third & (fourth != frame ? 1 : 0)) != 0;
    const uint32_t rank =
        is_past_all ? rank_among_earlier(before, frame, fourth) : 1 + past_first + past_second + past_third;
    if (++rank_count_ % 2 == 0) ranks_.add_byte(static_cast<uint8_t>(last_rank_ | rank << 4));
    last_rank_ = rank;
    before = frame + 1;
  }
}

// Another thread encodes these paths while this one goes on to spell the next.
void PagePaths::write_queued() {
  constexpr size_t kLookAhead = 4;
  constexpr size_t kUsualDepth = 68;
  const analysis::StackTable& stacks = tables_->stacks;
  std::vector<analysis::FrameId> paths;
  paths.reserve(kUsualDepth * queued_.size());
  for (size_t i = 0; i < queued_.size(); ++i) {
    if (i + 2 * kLookAhead < queued_.size()) {
      __builtin_prefetch(&stacks.stacks()[queued_[i + 2 * kLookAhead].stack]);
      stacks.prefetch(queued_[i + kLookAhead].stack);
    }
    spell_path(queued_[i], paths);
  }
  queued_.clear();
  if (!encoding_.empty()) encoding_.pop();
  encoding_.push([this, paths = std::move(paths), frames = names_.frames().size()] {
    encode(paths, frames);
    return true;
  });
}

uint32_t PagePaths::add(const analysis::Sample& row) {
  constexpr size_t kMostQueued = 2048;
  const uint64_t thread = by_thread_ ? row.thread : 0;
  const uint32_t ends = ends_.insert(thread << 32 | row.subject, static_cast<uint32_t>(ends_.size()));
  const uint32_t path = paths_.insert(row.stack, 2 * ends + (is_charged(row) ? 1 : 0), count_);
  if (path < count_) return path;
  queued_.push_back(row);
  if (queued_.size() == kMostQueued) write_queued();
  return count_++;
}

nlohmann::json PagePaths::take() {
  write_queued();
  encoding_.pop();
  if (rank_count_ % 2 == 1) ranks_.add_byte(static_cast<uint8_t>(last_rank_));
  nlohmann::json names = nlohmann::json::array();
  PageColumn kinds;
  for (const analysis::ProfileFunction& function : names_.functions()) {
    names.push_back(function.name);
    kinds.add(static_cast<int64_t>(function.kind));
  }
  PageColumn functions;
  PageColumn lines;
  for (const analysis::StackTable::Frame& frame : names_.frames()) {
    functions.add(frame.function);
    lines.add(std::max(frame.line, 0));
  }
  nlohmann::json raw_names = nlohmann::json::array();
  for (const auto& [name, function] : raw_names_) raw_names.push_back({function, name});
  return {{"rawNames", std::move(raw_names)}, {"names", std::move(names)}, {"kinds", kinds.take()},
          {"functions", functions.take()},    {"lines", lines.take()},     {"count", count_},
          {"ranks", ranks_.take()},           {"rankCount", rank_count_},  {"literals", literals_.take()},
          {"charged", charged_.take()}};
}

}  // namespace jfr::present
