#include "views/profile/sample_collector.h"

#include <fmt/core.h>

namespace jfr {

SampleCollector::SampleCollector(std::optional<ProfileKind> kind, const StackDetail& detail)
    : detail_(detail) {
  for (const ProfileKind candidate : kProfileKinds) {
    if (kind && candidate != kind) continue;
    for (const SampleSource& source : sample_sources(candidate)) sources_.push_back(&source);
  }
}

SampleCollector::SampleCollector(std::span<const SampleSource> sources, const StackDetail& detail)
    : detail_(detail) {
  for (const SampleSource& source : sources) sources_.push_back(&source);
}

SampleCollector::Part SampleCollector::scan(const Chunk& chunk) const {
  Part part{0, {}, RecordedTime(chunk), chunk.origin()};
  for (; part.rank < sources_.size(); ++part.rank) {
    part.samples = read_samples(chunk, *sources_[part.rank], detail_);
    if (!part.samples.profile.stacks().empty()) break;
  }
  return part;
}

void SampleCollector::merge(Part part) {
  samples_.time.add(part.time);
  File& file = files_.try_emplace(part.origin.index, File{part.origin.name, part.rank}).first->second;
  file.rank = std::min(file.rank, part.rank);
  if (part.rank > rank_ || part.rank == sources_.size()) return;
  if (part.rank < rank_) {
    rank_ = part.rank;
    samples_.source = sources_[rank_];
    samples_.profile = {};
    samples_.heaviest = 0;
  }
  samples_.profile.add_all(std::move(part.samples.profile));
  samples_.heaviest = std::max(samples_.heaviest, part.samples.heaviest);
}

SampleSet SampleCollector::finish(Diagnostics& diagnostics) {
  for (const auto& [index, file] : files_) {
    samples_.files.push_back(file.name);
    if (file.rank > rank_ && file.rank < sources_.size() &&
        sources_[file.rank]->kind == samples_.source->kind) {
      diagnostics.warning(fmt::format("{} is left out: it has {}, which cannot be added to the others' {}",
                                      file.name, sources_[file.rank]->event_names(),
                                      samples_.source->event_names()));
    }
  }
  return std::move(samples_);
}

SampleSet SampleCollector::finish_and_explain(Diagnostics& diagnostics) {
  SampleSet samples = finish(diagnostics);
  if (samples.source == nullptr) return samples;

  const SampleSource& source = *samples.source;
  if (&source != sources_.front()) {
    diagnostics.note(fmt::format("{}: the {} profile comes from {}{}{}", describe_files(samples.files),
                                 samples.description().name, source.event_names(),
                                 source.caveat.empty() ? "" : "; ", source.caveat));
  }
  if (source.kind == ProfileKind::kAlloc && samples.is_dominated_by_one()) {
    diagnostics.warning(fmt::format(
        "{}: one sample holds over half of the weight; a thread's first can include what it allocated before "
        "the recording, which --from leaves out",
        describe_files(samples.files)));
  }
  return samples;
}

SampleSet collect_samples(Input& input, std::optional<ProfileKind> kind, const StackDetail& detail) {
  SampleCollector collector(kind, detail);
  input.for_each_chunk([&](const ChunkPtr& chunk) { return collector.scan(*chunk); },
                       [&](SampleCollector::Part part) { collector.merge(std::move(part)); });
  return collector.finish_and_explain(input.diagnostics());
}

void require_samples(const SampleSet& samples, std::optional<ProfileKind> kind) {
  if (samples.source != nullptr) return;
  const ProfileDescription& wanted = describe(kind.value_or(ProfileKind::kCpu));
  throw Error(fmt::format("found no {}samples in {}; widen the selection if you made one, or {}",
                          kind ? std::string(wanted.name) + ' ' : "", describe_files(samples.files),
                          wanted.how_to_record));
}

}  // namespace jfr
