#include "libformat/privacy/scrub/scrub.h"

#include <fmt/core.h>

#include <algorithm>

#include "libformat/base/text/strings.h"
#include "libformat/privacy/scrub/typo_guard.h"
#include "libformat/privacy/scrub/unread_bytes.h"
#include "libformat/reader/chunk_parts.h"
#include "libformat/reader/datum.h"

namespace jfr::privacy {
namespace {

struct EventCounts {
  std::vector<ScrubReport::Events> by_type;  // By type index.
  uint64_t undeclared = 0;
  std::set<std::string> matched_thread_globs;
};

// The copy of some of a chunk's events.
struct ScrubbedPart {
  std::unique_ptr<ChunkRedactor> redactor;
  writer::ChunkCopier copier;
  EventCounts counts;

  // See ChunkRedactor::take_over() for the result.
  bool append(ScrubbedPart& later) {
    copier.append(later.copier);
    for (size_t i = 0; i < counts.by_type.size(); ++i) counts.by_type[i].add(later.counts.by_type[i]);
    counts.undeclared += later.counts.undeclared;
    counts.matched_thread_globs.merge(later.counts.matched_thread_globs);
    return redactor == nullptr || redactor->take_over(*later.redactor);
  }
};

struct ScrubbedChunk {
  writer::CopiedChunk copy;
  EventCounts counts;
  RedactionTally redactions;
};

[[noreturn]] void refuse_typo(std::string_view item, std::string_view intended) {
  throw Error(fmt::format(
      "'{}' excludes nothing; did you mean '{}'? Its events would have stayed, so nothing was written", item,
      intended));
}

// Reports the filter items that matched nothing.
class FilterAudit {
 public:
  explicit FilterAudit(const ScrubRequest& request) : request_(request), by_type_(request.filters.by_type) {
    for (const ThrottleRule& rule : request.throttles) by_type_.push_back({rule.events, false});
  }

  void note_types(const reader::Metadata& metadata) {
    for (ScrubFilters::ByType& rule : by_type_) rule.filter.observe(metadata);
  }
  void note_type_with_events(const reader::Type& type) { typos_.note_type_with_events(type); }
  void note_matched_threads(std::set<std::string>& globs) { matched_thread_globs_.merge(globs); }

  void refuse_typos() const {
    for (const auto& [filter, excludes] : by_type_) {
      if (!excludes) continue;
      for (const std::string& item : filter.unmatched_items()) {
        if (const std::optional<std::string> intended = typos_.intended_by(item, filter.subject())) {
          refuse_typo(item, *intended);
        }
      }
    }
  }

  void warn(Diagnostics& diagnostics) const {
    for (const ScrubFilters::ByType& rule : by_type_) {
      for (const std::string& item : rule.filter.unmatched_items())
        diagnostics.warning(rule.filter.describe_unmatched(item));
    }
    for (const ScrubFilters::ByThread& rule : request_.filters.by_thread) {
      for (const std::string& glob : rule.globs) {
        if (!matched_thread_globs_.contains(glob))
          diagnostics.warning(fmt::format("no event's thread matches '{}'", glob));
      }
    }
  }

 private:
  const ScrubRequest& request_;
  std::vector<ScrubFilters::ByType> by_type_;
  std::set<std::string> matched_thread_globs_;
  TypoGuard typos_;
};

bool has_type_exclusion(const ScrubFilters& filters) {
  return std::any_of(filters.by_type.begin(), filters.by_type.end(),
                     [](const ScrubFilters::ByType& rule) { return rule.excludes; });
}

void refuse_typos_beforehand(input::Input& input, const ScrubRequest& request) {
  FilterAudit audit(request);
  input.for_each_chunk(
      [](const reader::ChunkPtr& chunk) {
        reader::TypeSet with_events(chunk->metadata());
        chunk->for_each_event_ignoring_selection(
            reader::TypeSet::all_events(chunk->metadata()), chunk->body(),
            [&](const reader::EventRecord& event) { with_events.add(*event.type); });
        return std::pair(chunk->shared_metadata(), std::move(with_events));
      },
      [&](const auto& census) {
        audit.note_types(*census.first);
        for (const reader::Type& type : census.first->types()) {
          if (census.second.contains(type)) audit.note_type_with_events(type);
        }
      });
  audit.refuse_typos();
}

bool has_thread_exclusion(const ScrubFilters& filters) {
  return std::any_of(filters.by_thread.begin(), filters.by_thread.end(),
                     [](const ScrubFilters::ByThread& rule) { return rule.excludes; });
}

ThreadNameSet thread_names_in(const reader::Chunk& chunk) {
  ThreadNameSet names;
  for (const reader::Type& type : chunk.metadata().types()) {
    if (type.role != reader::Role::kThread) continue;
    chunk.pools().for_each(type, [&](reader::Slot slot) {
      const std::string name = reader::Datum::constant_in(chunk, slot)["javaName"].string().value_or("");
      if (!name.empty() && name != kRedacted) names.insert(name);
    });
  }
  return names;
}

// Other threads' events and thread dumps name an excluded thread too, so its name must be known beforehand.
ThreadNameSet find_excluded_threads(input::Input& input, const ScrubFilters& filters) {
  ThreadNameSet excluded;
  if (!has_thread_exclusion(filters)) return excluded;
  ThreadNameSet all;
  input.for_each_chunk([](const reader::ChunkPtr& chunk) { return thread_names_in(*chunk); },
                       [&](ThreadNameSet names) { all.merge(names); });
  for (const ScrubFilters::ByThread& rule : filters.by_thread) {
    if (!rule.excludes) continue;
    for (const std::string& glob : rule.globs) {
      bool has_matched = false;
      for (const std::string& name : all) {
        if (!matches_glob(glob, name)) continue;
        excluded.insert(name);
        has_matched = true;
      }
      if (has_matched) continue;
      if (const auto intended = TypoGuard::thread_intended_by(glob, all)) refuse_typo(glob, *intended);
    }
  }
  return excluded;
}

class Scrubber {
 public:
  Scrubber(input::Input& input, const ScrubRequest& request, Output* out)
      : input_(input), request_(request), audit_(request) {
    if (out != nullptr) sequence_.emplace(*out);
    ThreadNameSet excluded = find_excluded_threads(input, request.filters);
    if (request.secrets != nullptr) {
      SecretSurvey survey =
          request.survey != nullptr ? *request.survey : survey_secrets(input, *request.secrets);
      redactor_.emplace(request.secrets, std::move(survey.spellings), std::move(excluded));
      if (request.rewrites_code_names) redactor_->rewrite_code_names();
      examples_ = std::move(survey.examples);
    } else if (!excluded.empty()) {
      redactor_.emplace(nullptr, SecretSpellings(), std::move(excluded));
    }
    input::apply_selection(request.selection, input);
    if (!request.throttles.empty()) throttle_plan_.emplace(input, request.filters, request.throttles);
  }

  ScrubReport run() {
    input_.for_each_chunk([this](const reader::ChunkPtr& chunk) { return scrub_chunk(chunk); },
                          [this](ScrubbedChunk chunk) { merge(chunk); }, input::LastMerges::kOnAnyThread);
    if (metadata_ == nullptr) throw Error("no part of the recording lies in the selection");
    audit_.refuse_typos();
    audit_.warn(input_.diagnostics());
    if (undeclared_events_ > 0 && sequence_) {
      input_.diagnostics().warning(fmt::format(
          "{} of the events cannot be copied, since their types are not declared", undeclared_events_));
    }
    return std::move(report_);
  }

 private:
  ScrubbedPart scrub_part(const reader::ChunkPtr& chunk, reader::RecordRange records) const {
    const reader::Metadata& metadata = chunk->metadata();
    EventFilter filter(request_.filters, *chunk);
    std::optional<ChunkThrottle> throttle;
    if (throttle_plan_) throttle.emplace(*throttle_plan_, *chunk, filter);
    std::unique_ptr<ChunkRedactor> redactor;
    if (redactor_) redactor = std::make_unique<ChunkRedactor>(*chunk, *redactor_, !sequence_);
    if (const auto examples = examples_.find(chunk->index()); redactor && examples != examples_.end())
      redactor->pass_over_clean_types(examples->second);
    writer::ChunkCopier copier(chunk, redactor.get());

    EventCounts counts{std::vector<ScrubReport::Events>(metadata.types().size())};
    chunk->for_each_record(records, [&](reader::Record& record) {
      if (record.type_id <= reader::kCheckpointTypeId) return;
      const reader::Type* type = metadata.find(record.type_id);
      if (type == nullptr || !type->is_event) {
        ++counts.undeclared;
        return;
      }
      bool is_kept = filter.keeps(record, *type);
      if (is_kept && throttle && throttle->concerns(*type)) {
        is_kept = throttle->copy(record, *type, copier);
      } else if (is_kept) {
        copier.keep(record, *type);
        if (filter.goes_by_type_alone())
          counts.by_type[type->index].total += copier.keep_alike(record, *type, records);
      }
      ++counts.by_type[type->index].total;
      if (!is_kept) ++counts.by_type[type->index].removed;
    });
    if (throttle) throttle->record_rates(copier);
    counts.matched_thread_globs = filter.matched_globs();
    return {std::move(redactor), std::move(copier), std::move(counts)};
  }

  ScrubbedPart scrub_events(const reader::ChunkPtr& chunk) const {
    // A throttle chooses among all the events of a chunk.
    if (throttle_plan_) return scrub_part(chunk, chunk->body());
    std::vector<ScrubbedPart> parts =
        reader::scan_in_parts(*chunk, writer::least_rewritten_part(*chunk),
                              [&](reader::RecordRange records) { return scrub_part(chunk, records); });
    for (size_t i = 1; i < parts.size(); ++i) {
      if (!parts.front().append(parts[i])) return scrub_part(chunk, chunk->body());
    }
    return std::move(parts.front());
  }

  ScrubbedChunk scrub_chunk(const reader::ChunkPtr& chunk) const {
    ScrubbedPart whole = scrub_events(chunk);
    ScrubbedChunk result{whole.copier.finish(), std::move(whole.counts)};
    if (whole.redactor == nullptr) return result;
    // A check without filters is about the input itself, so constants that no event uses count too.
    const bool is_unfiltered = request_.filters.by_type.empty() && request_.filters.by_thread.empty() &&
                               !throttle_plan_ && request_.selection.empty();
    if (!sequence_ && is_unfiltered) whole.redactor->count_unreached(whole.copier.reachability());
    result.redactions = whole.redactor->take_tally();
    if (!sequence_) check_unread_bytes(*chunk, *redactor_, result.redactions);
    return result;
  }

  void merge(ScrubbedChunk& chunk) {
    if (const auto& metadata = chunk.copy.source->shared_metadata(); metadata != metadata_) {
      metadata_ = metadata;
      audit_.note_types(*metadata_);
      if (redactor_) redacted_metadata_ = redact_metadata(*metadata_, *redactor_, report_.redactions);
    }
    for (const reader::Type& type : metadata_->types()) {
      const ScrubReport::Events& events = chunk.counts.by_type[type.index];
      if (events.total == 0) continue;
      report_.events[std::string(type.name)].add(events);
      audit_.note_type_with_events(type);
    }
    audit_.note_matched_threads(chunk.counts.matched_thread_globs);
    undeclared_events_ += chunk.counts.undeclared;
    report_.redactions.add(chunk.redactions);
    if (sequence_)
      sequence_->write(chunk.copy, redacted_metadata_ ? writer::bytes_of_encoded(*redacted_metadata_)
                                                      : metadata_->bytes());
    if (request_.on_copied) request_.on_copied(*chunk.copy.source);
  }

  input::Input& input_;
  const ScrubRequest& request_;
  std::optional<TextRedactor> redactor_;
  std::map<size_t, ExampleEvents> examples_;
  std::optional<ThrottlePlan> throttle_plan_;
  std::optional<writer::ChunkSequence> sequence_;

  FilterAudit audit_;
  ScrubReport report_;
  uint64_t undeclared_events_ = 0;
  std::shared_ptr<const reader::Metadata> metadata_;  // Of the last chunk.
  std::optional<std::string> redacted_metadata_;
};

}  // namespace

ScrubReport scrub(input::Input& input, const ScrubRequest& request, Output* out) {
  const bool checks_first = request.checks_first && has_type_exclusion(request.filters);
  if (checks_first || request.secrets != nullptr || !request.throttles.empty() ||
      has_thread_exclusion(request.filters))
    input.expect_second_pass();
  // A check reads every copy of a chunk, since a secret that was redacted in one may still be in another.
  if (out == nullptr) input.keep_repeats();
  if (checks_first) refuse_typos_beforehand(input, request);
  return Scrubber(input, request, out).run();
}

}  // namespace jfr::privacy
