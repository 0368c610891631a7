#include "views/analysis/samples/sample_collector.h"

#include <fmt/core.h>

#include <algorithm>

#include "libformat/base/text/strings.h"
#include "views/analysis/samples/chunk_samples.h"
#include "views/analysis/samples/weight_text.h"

namespace jfr::analysis {
namespace {

// The JVM divides a throttle's rate among parts of a second, so a burst loses events well below the full
// rate.
bool reaches_throttle(uint32_t most_in_a_second, std::string_view throttle) {
  constexpr int64_t kPartsOfASecond = 5;
  const std::optional<settings::ThrottleRate> rate = settings::parse_throttle_rate(throttle);
  return rate && most_in_a_second > 0 &&
         WideNanos{most_in_a_second} * kPartsOfASecond * rate->period_nanos >=
             WideNanos{rate->count} * kNanosPerSecond;
}

std::vector<const model::SampleSource*> sources_for(const SampleRequest& request) {
  std::vector<const model::SampleSource*> sources;
  for (const model::ProfileKind kind : model::kProfileKinds) {
    const bool is_wanted = request.kinds.empty()
                               ? kind != model::ProfileKind::kNativeLeak
                               : std::count(request.kinds.begin(), request.kinds.end(), kind) > 0;
    if (!is_wanted) continue;
    // If several kinds are wanted, the event type narrows only the kinds that have a source of that type.
    const bool keeps_others = request.kinds.size() > 1;
    for (const model::SampleSource* source : model::choose_sources(kind, request.event_type, keeps_others))
      sources.push_back(source);
  }
  if (sources.empty()) throw Error(model::describe_unknown_samples(request.event_type, request.kinds));
  return sources;
}

// The rows of one event type among ChunkRows::rows.
struct RowsOfEvent {
  size_t kind;
  size_t first;
  size_t size;
  int64_t resolution;
};

// Adds up the waits of one chunk by thread and context.
class VisitCounter {
 public:
  void add(const Sample& row) {
    const uint64_t key =
        mix_hash(uint64_t{row.context} << 32 | row.thread) + static_cast<uint64_t>(row.activity);
    const uint32_t place = places_.insert(key, static_cast<uint32_t>(sums_.size()));
    if (place == sums_.size()) return sums_.push_back(row);
    sums_[place].weight += row.weight;
  }

  void tell(const SampleTables& tables, model::RestFinder& rests, double seconds) const {
    for (const Sample& sum : sums_) {
      const bool is_sampled = sum.activity == model::Activity::kInNative;
      rests.add(wait_in(tables, sum),
                {sum.thread, tables.contexts[sum.context].counterpart, sum.weight.events,
                 static_cast<double>(is_sampled ? sum.weight.nanos : sum.weight.total) / 1e9, is_sampled});
    }
    rests.end_chunk(seconds);
  }

 private:
  KeyMap places_;
  std::vector<Sample> sums_;
};

}  // namespace

SampleCollector::SampleCollector(SampleRequest request)
    : request_(std::move(request)),
      sources_(sources_for(request_)),
      rows_(model::kProfileKinds.size(), SampleRows(request_.resolution, request_.budget)) {
  samples_.stacks.tells_owners_apart = request_.on_chunk != nullptr;
  if (const StackDetail& detail = request_.detail; detail.extent == StackExtent::kOutline)
    samples_.stacks.outline_landmarks.emplace(detail.landmarks.begin(), detail.landmarks.end());
  for (const model::ProfileKind kind : model::kProfileKinds)
    samples_.profiles[static_cast<size_t>(kind)] = {.kind = kind, .unit = model::describe(kind).unit};
}

std::unique_ptr<PartReader> SampleCollector::begin_part(const reader::Chunk& chunk,
                                                        Bindings& bindings) const {
  return std::make_unique<ChunkSamples>(chunk, bindings, request_, sources_);
}

void SampleCollector::end_chunk(const reader::Chunk& /*chunk*/, PartReaders& parts) const {
  auto& whole = static_cast<ChunkSamples&>(*parts.front());
  whole.add_parts(std::span(parts).subspan(1));
  parts.resize(1);
  whole.finish();
}

// Returns whether the source is the JVM's best so far. If it beats an earlier one, that one's rows are
// dropped.
bool SampleCollector::choose_source(const model::SampleSource& source, ChunkRows& chunk) {
  const size_t jvm = chunk.jvm;
  const auto kind = static_cast<size_t>(source.kind);
  const model::SampleSource*& best = jvms_[jvm].sources[kind];
  if (best != nullptr && &source >= best) return &source == best;
  if (std::exchange(best, &source) == nullptr) return true;
  jvms_[jvm].left_out[kind] = {};
  chunk.replaced.push_back(source.kind);
  for (const Sample& row : rows_[kind].take()) {
    if (samples_.threads[row.thread].jvm != jvm) rows_[kind].add(row);
  }
  return true;
}

// Returns the factor for the weights of new rows. A profile counts samples as long as they all have the same
// period, and is converted to nanoseconds when another period appears.
// `period` is 1 for weights that are nanoseconds already, and 0 if it is unknown.
int64_t SampleCollector::factor_for(const model::SampleSource& source, int64_t period) {
  Profile& profile = samples_.profiles[static_cast<size_t>(source.kind)];
  SampleRows& rows = rows_[static_cast<size_t>(source.kind)];
  if (source.kind > model::ProfileKind::kWall) return 1;
  if (rows.rows().empty()) {
    profile.unit = period == 1 ? model::WeightUnit::kNanoseconds : model::WeightUnit::kSamples;
    profile.period_nanos = 0;
  }
  if (profile.unit == model::WeightUnit::kSamples) {
    if (profile.period_nanos == 0 && period != 1) profile.period_nanos = period;
    if (period == 0 || period == profile.period_nanos) return 1;
    for (Sample& row : rows.take()) {
      row.weight.scale(profile.period_nanos > 0 ? profile.period_nanos : model::kUsualPeriodNanos);
      rows.add(row);
    }
    profile.unit = model::WeightUnit::kNanoseconds;
    profile.period_nanos = 0;
  }
  return period > 0 ? period : model::kUsualPeriodNanos;
}

void SampleCollector::merge(PartReader& reader) {
  auto& chunk = static_cast<ChunkSamples&>(reader);
  OfJvm& jvm = jvms_[chunk.jvm];
  jvm.settings.add(chunk.settings);
  samples_.settings.add(chunk.settings);
  samples_lost_ += chunk.samples_lost;
  jvm.cpu += chunk.times.cpu;
  jvm.has_estimated_cpu |= chunk.times.has_cpu;

  const std::vector<StackId> stacks = samples_.stacks.add_all(std::move(chunk.tables.stacks));
  const std::vector<uint32_t> threads = samples_.threads.add_all(std::move(chunk.tables.threads));
  const std::vector<uint32_t> classes = samples_.classes.add_all(std::move(chunk.tables.classes));
  // A JVM may read any number of files, so only its first peers keep their names.
  constexpr size_t kMostPeers = 1000;
  std::vector<uint32_t> contexts;
  for (uint32_t id = 0; id < chunk.tables.contexts.size(); ++id) {
    WaitContext context = chunk.tables.contexts[id];
    if (jvm.peers.size() < kMostPeers) jvm.peers.insert(context.peer);
    if (!jvm.peers.contains(context.peer)) context.peer.clear();
    contexts.push_back(samples_.contexts.add(std::move(context)));
  }
  ChunkRows taken{chunk.jvm, samples_, samples_.rests[chunk.jvm], std::move(chunk.nameless_threads)};
  std::vector<RowsOfEvent> stretches;
  VisitCounter visits;
  const auto renumber = [&](Sample& row) {
    if (row.context != kNoId) row.context = contexts[row.context];
    row.stack = stacks[row.stack];
    row.thread = threads[row.thread];
    if (row.subject != kNoId) row.subject = classes[row.subject];
    if (row.owner != kNoId) row.owner = threads[row.owner];
  };
  for (ChunkSamples::Found& found : chunk.found) {
    const model::SampleSource* source = found.source == nullptr ? nullptr : found.source->under(jvm.settings);
    if (source == nullptr || !choose_source(*source, taken)) continue;
    if (source->kind == model::ProfileKind::kLive) {
      jvm.survivors = std::move(found.events.front().rows);
      std::ranges::for_each(jvm.survivors, renumber);
      continue;
    }
    const auto kind = static_cast<size_t>(source->kind);
    const int64_t period =
        found.is_in_nanoseconds || source->weighs_time() ? 1 : source->period_nanos(jvm.settings);
    const int64_t factor = factor_for(*source, period);
    jvm.has_estimated_wall |= found.is_in_nanoseconds;
    // The wait profile includes the waits for locks, which must not be counted twice.
    const bool is_first_of_waits =
        source->kind != model::ProfileKind::kLock ||
        chunk.found[static_cast<size_t>(model::ProfileKind::kWait)].source == nullptr;
    jvm.left_out[kind] += found.left_out;
    rows_[kind].coarsen_to(found.resolution);
    for (ChunkSamples::Found::OfEvent& of_event : found.events) {
      const std::string_view throttle = jvm.settings.throttle(of_event.event->name);
      const bool is_throttled = reaches_throttle(of_event.most_in_a_second, throttle);
      if (is_throttled) throttled_[of_event.event->name] = throttle;
      std::vector<Sample> rows = std::move(of_event.rows);
      for (Sample& row : rows) {
        renumber(row);
        if (source->kind <= model::ProfileKind::kWall && row.weight.nanos == 0)
          row.weight.nanos =
              saturate_nanos(WideNanos{row.weight.total} * (period > 0 ? period : model::kUsualPeriodNanos));
        if (factor != 1) row.weight.scale(factor);
        row.is_throttled = is_throttled || of_event.event->is_thinned;
        if (row.context != kNoId && is_first_of_waits) visits.add(row);
      }
      std::vector<Sample>& all = taken.rows[kind];
      stretches.push_back({kind, all.size(), rows.size(), of_event.resolution});
      if (all.empty()) all.swap(rows);
      all.insert(all.end(), rows.begin(), rows.end());
    }
  }
  visits.tell(samples_, samples_.rests[chunk.jvm], chunk.seconds);
  // Another thread can store the rows while the observer reads them.
  OrderedTasks<bool> storing(chunk.tasks);
  storing.push([&] {
    for (const auto& [kind, first, size, resolution] : stretches) {
      // Memory that is only reserved costs nothing, whereas growing would hold the rows twice.
      if (request_.budget != SIZE_MAX && rows_[kind].rows().size() + size > request_.budget / 16)
        rows_[kind].reserve(8 * request_.budget);
      rows_[kind].add_joined(std::span(taken.rows[kind]).subspan(first, size), resolution);
    }
    return true;
  });
  if (request_.on_chunk) request_.on_chunk(taken);
  storing.pop();
  for (NativeBlock& block : chunk.blocks) {
    if (block.sample.activity == model::Activity::kFreeing) {
      jvm.has_frees = true;
      jvm.live_blocks.erase(block.address);
    } else {
      renumber(block.sample);
      jvm.live_blocks[block.address] = block.sample;
    }
  }
  limit_rows();
}

// All profiles together may have twice the budget of one. Past that, the largest get coarser first.
void SampleCollector::limit_rows() {
  const auto sum_of_sizes = [&](size_t most_of_each) {
    size_t sum = 0;
    for (const SampleRows& rows : rows_) sum += std::min(rows.size(), most_of_each);
    return sum;
  };
  const size_t budget = request_.budget;
  if (request_.resolution == SampleRows::kTimeless || sum_of_sizes(SIZE_MAX) <= budget) return;
  for (SampleRows& rows : rows_) {
    const size_t others = sum_of_sizes(rows.size()) - rows.size();
    rows.set_budget(2 * budget - std::clamp(others, budget, 2 * budget - budget / 4));
    rows.pack();
  }
}

void SampleCollector::explain(Profile& profile) const {
  const auto kind = static_cast<size_t>(profile.kind);
  const auto note = [&](std::string text) {
    if (std::count(profile.notes.begin(), profile.notes.end(), text) == 0)
      profile.notes.push_back(std::move(text));
  };
  const std::string_view name = profile.description().name;
  Weight asleep;
  const bool sources_differ = std::any_of(jvms_.begin(), jvms_.end(), [&](const auto& entry) {
    return entry.second.sources[kind] != nullptr && entry.second.sources[kind] != profile.source;
  });
  const bool is_surprise = request_.kinds.empty() && profile.kind != model::ProfileKind::kCpu;
  for (const auto& [index, jvm] : jvms_) {
    const model::SampleSource* source = jvm.sources[kind];
    if (source == nullptr) continue;
    asleep += jvm.left_out[kind];
    if (profile.kind == model::ProfileKind::kEvents) {
      note(jvm.note_on_event);
    } else if (profile.kind == model::ProfileKind::kCpu && jvm.is_cpu_by_wall_clock) {
      profile.is_by_wall_clock = true;
      note(fmt::format("the cpu profile is the running threads among the wall-clock samples of {}",
                       source->event_names()));
    } else if (!source->is_usual() || sources_differ || is_surprise) {
      note(fmt::format("{}the {} profile comes from {}{}{}", sources_differ ? "for some JVMs " : "", name,
                       source->event_names(), source->caveat.empty() ? "" : "; ", source->caveat));
    }
    if (profile.kind == model::ProfileKind::kWall && jvm.has_estimated_wall) {
      note("the JVM samples its threads in turn, so each sample weighs the nanoseconds that it stands for");
    } else if (profile.unit != profile.description().unit && !source->weighs_time()) {
      note("the samples were taken at different periods, so each weighs its period in nanoseconds");
    }
  }
  if (asleep.total > 0) note(note_on_left_out(*profile.source, asleep.total));
  if (profile.source->weighs_time() && samples_lost_ > 0)
    note(fmt::format("the JVM lost {}, so the total is a lower bound",
                     count_text(samples_lost_, "CPU-time sample")));
  if (const int64_t bytes = samples_.coverage.bytes_before_recording;
      profile.kind == model::ProfileKind::kAlloc && bytes > 0)
    note(note_on_left_out(*profile.source, bytes));
  for (const auto& [event, rate] : throttled_) {
    if (!profile.is_lower_bound || profile.source->event_names().find(event) == std::string::npos) continue;
    note(
        fmt::format("{0} was throttled to {1}, so its total is a lower bound; `jfr configure "
                    "{0}#throttle=off` makes settings that record them all",
                    event, rate));
  }
  if (profile.source->events.front()->is_thinned)
    note(fmt::format("{} records only some of them, so its total is a lower bound",
                     profile.source->event_names()));
  if (profile.kind == model::ProfileKind::kWait || profile.kind == model::ProfileKind::kLock)
    note(std::string(model::kUnrecordedWaits));
}

void SampleCollector::judge_waits(std::span<Sample> rows) const {
  KeyMap places;
  std::vector<model::RestFinder::Verdict> verdicts;
  for (Sample& row : rows) {
    if (row.context == kNoId) continue;
    const size_t jvm = samples_.threads[row.thread].jvm;
    const uint64_t key = mix_hash(uint64_t{row.context} << 8 | static_cast<uint64_t>(row.activity)) + jvm;
    const uint32_t place = places.insert(key, static_cast<uint32_t>(verdicts.size()));
    if (place == verdicts.size()) verdicts.push_back(samples_.rests.at(jvm).judge(wait_in(samples_, row)));
    row.is_idle = verdicts[place].is_rest;
    if (model::is_wait(row.activity)) row.activity = verdicts[place].activity;
  }
}

void SampleCollector::end_jvm(size_t index, OfJvm& jvm) {
  constexpr auto kLeaks = static_cast<size_t>(model::ProfileKind::kNativeLeak);
  constexpr auto kCpu = static_cast<size_t>(model::ProfileKind::kCpu);
  if (std::exchange(jvm.has_ended, true)) return;
  for (const Sample& row : std::exchange(jvm.survivors, {}))
    rows_[static_cast<size_t>(model::ProfileKind::kLive)].add(row);
  const model::SampleSource* cpu = jvm.sources[kCpu];
  if (jvm.has_estimated_cpu && (cpu == nullptr || cpu->is_usual())) {
    samples_.cpu_by_jvm[index] = jvm.cpu;
    samples_.profiles[kCpu].is_estimated = true;
  }
  samples_.profiles[static_cast<size_t>(model::ProfileKind::kWall)].is_estimated |= jvm.has_estimated_wall;
  if (jvm.has_frees) {
    jvm.sources[kLeaks] = model::sample_sources(model::ProfileKind::kNativeLeak).data();
    for (const auto& [address, block] : jvm.live_blocks) rows_[kLeaks].add(block);
  }
  samples_.sources_by_jvm[index] = jvm.sources;
  samples_.rests[index].settle();
  jvm.is_cpu_by_wall_clock = cpu != nullptr && cpu->is_by_wall_clock(jvm.settings);
  if (jvm.sources[static_cast<size_t>(model::ProfileKind::kEvents)] != nullptr)
    jvm.note_on_event = note_on_counted_event(jvm.settings);
  jvm.settings = {};
  jvm.live_blocks.clear();
  jvm.peers.clear();
}

Samples& SampleCollector::end_jvms(const std::set<size_t>& jvms) {
  for (const size_t index : jvms) end_jvm(index, jvms_.at(index));
  const uint32_t no_thread = samples_.threads.add({.jvm = SIZE_MAX});
  for (SampleRows& rows : rows_) {
    std::vector<Sample> all = rows.take();
    for (Sample& row : all) {
      if (row.thread == no_thread || !jvms.contains(samples_.threads[row.thread].jvm)) continue;
      if (row.context != kNoId) judge_waits({&row, 1});
      row.thread = no_thread;
      row.owner = row.context = kNoId;
    }
    rows.assign(std::move(all));
  }
  return samples_;
}

Samples SampleCollector::finish(Coverage coverage) {
  samples_.coverage = std::move(coverage);
  for (auto& [index, jvm] : jvms_) end_jvm(index, jvm);
  bool has_earlier = false;
  for (Profile& profile : samples_.profiles) {
    const auto kind = static_cast<size_t>(profile.kind);
    if (has_earlier && request_.kinds.empty()) break;
    profile.resolution = rows_[kind].resolution();
    std::vector<Sample> rows = rows_[kind].take();
    judge_waits(rows);
    profile.set_rows(std::move(rows));
    if (profile.rows.empty()) continue;
    for (const auto& [index, jvm] : jvms_) {
      const model::SampleSource* source = jvm.sources[kind];
      if (source != nullptr && (profile.source == nullptr || source < profile.source))
        profile.source = source;
    }
    explain(profile);
    has_earlier = true;
  }
  return std::move(samples_);
}

Samples collect_samples(input::Input& input, const SampleRequest& request, std::vector<Consumer*> others) {
  SampleCollector collector(request);
  others.push_back(&collector);
  Samples samples = collector.finish(scan(input, others));
  if (const Profile* profile = samples.first_profile()) {
    for (const std::string& note : profile->notes)
      input.diagnostics().note(fmt::format("{}: {}", describe_files(samples.coverage.files), note));
  }
  return samples;
}

const Profile& require_profile(const Samples& samples, const SampleRequest& request) {
  if (const Profile* profile = samples.first_profile()) return *profile;
  const model::ProfileKind kind = request.kinds.empty() ? model::ProfileKind::kCpu : request.kinds.front();
  const std::string what = !request.event_type.empty() ? request.event_type + " events"
                           : request.kinds.empty()     ? "samples"
                                                       : std::string(model::describe(kind).name) + " samples";
  throw Error(fmt::format("found no {} in {}; widen the selection if you made one; otherwise {}", what,
                          describe_files(samples.coverage.files),
                          model::advise_on_missing(kind, samples.settings)));
}

}  // namespace jfr::analysis
