#include "views/samples/samples_by_jvm.h"

#include "views/samples/blame.h"

namespace jfr {

SamplesByJvm::SamplesByJvm(const Samples& all) : all_(all) {
  std::vector<Share*> by_thread(all.threads.size());
  for (uint32_t thread = 0; thread < by_thread.size(); ++thread) {
    by_thread[thread] = &shares_[all.threads[thread].jvm];
    by_thread[thread]->threads.push_back(thread);
  }
  for (size_t kind = 0; kind < all.profiles.size(); ++kind) {
    for (const std::vector<Sample>* rows : {&all.profiles[kind].rows, &all.profiles[kind].idle_rows}) {
      for (const Sample& row : *rows) by_thread[row.thread]->rows[kind].push_back(&row);
    }
  }
}

Samples SamplesByJvm::of_jvm(size_t jvm) const {
  static const Share no_share;
  const Share& share = shares_.contains(jvm) ? shares_.at(jvm) : no_share;
  Samples own;
  KeyMap threads;
  KeyMap classes;
  KeyMap frames;
  KeyMap stacks;
  const auto renumber = [](uint32_t id, KeyMap& known, const auto& add) {
    const uint32_t found = known.find(id);
    return id == kNoId || found != kNoId ? found : known.insert(id, add(id));
  };
  const auto add_class = [&](uint32_t id) { return own.classes.add(all_.classes[id]); };
  const auto add_frame = [&](FrameId id) {
    return own.stacks.add_frame(own.stacks.add_function(all_.stacks.function_of(id)),
                                all_.stacks.frames()[id].line);
  };
  const auto add_stack = [&](StackId id) {
    std::vector<FrameId> stack(all_.stacks.frames_of(id).begin(), all_.stacks.frames_of(id).end());
    for (FrameId& frame : stack) frame = renumber(frame, frames, add_frame);
    return own.stacks.add_stack(stack, all_.stacks.stacks()[id].is_truncated);
  };
  for (const uint32_t thread : share.threads) threads.insert(thread, own.threads.add(all_.threads[thread]));
  for (size_t kind = 0; kind < own.profiles.size(); ++kind) {
    const Profile& whole = all_.profiles[kind];
    Profile& profile = own.profiles[kind];
    profile = {whole.kind, whole.source, whole.unit, whole.period_nanos, whole.resolution};
    profile.is_by_wall_clock = whole.is_by_wall_clock;
    profile.is_estimated = whole.is_estimated;
    std::vector<Sample> rows;
    for (const Sample* original : share.rows[kind]) {
      Sample& row = rows.emplace_back(*original);
      row.stack = renumber(row.stack, stacks, add_stack);
      row.subject = renumber(row.subject, classes, add_class);
      row.thread = threads.find(row.thread);
      row.owner = threads.find(row.owner);
    }
    profile.set_rows(std::move(rows));
  }
  if (all_.cpu_by_jvm.contains(jvm)) own.cpu_by_jvm[jvm] = all_.cpu_by_jvm.at(jvm);
  note_charged_frames(own);
  return own;
}

}  // namespace jfr
