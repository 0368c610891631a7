// Turns the rows of a whole chunk into profiles: it weighs them, drops repeats, and names their constants.
#include <algorithm>
#include <set>

#include "libformat/model/sample_batches.h"
#include "libformat/model/stable_names.h"
#include "views/analysis/samples/chunk_names.h"
#include "views/analysis/samples/chunk_samples.h"

namespace jfr::analysis {

bool ChunkSamples::wants(model::ProfileKind kind) const {
  return std::ranges::any_of(sources_,
                             [&](const model::SampleSource* source) { return source->kind == kind; });
}

// async-profiler writes the same events for CPU time as for a counter, such as cache misses. Only the JVM's
// settings tell which it is, so the rows are taken once and merge() decides. Leaks come from `blocks`.
bool ChunkSamples::takes_rows(model::ProfileKind kind) const {
  return kind != model::ProfileKind::kNativeLeak &&
         !(kind == model::ProfileKind::kEvents && wants(model::ProfileKind::kCpu));
}

void ChunkSamples::weigh_held_samples() {
  if (std::ranges::none_of(streams_, &Stream::is_held)) return;
  times = held_.estimate(chunk_, settings);
  const auto find_stream = [&](model::Activity activity) {
    return std::ranges::find_if(
        streams_, [&](const Stream& stream) { return stream.is_held && stream.event->activity == activity; });
  };
  const auto java = find_stream(model::Activity::kRunning);
  const auto native = find_stream(model::Activity::kInNative);
  std::optional<Stream> for_wall;
  if (java != streams_.end()) {
    for_wall = *java;
    for_wall->is_for_wall = true;
    java->is_for_wall = false;
    if (wants(model::ProfileKind::kCpu)) held_.add_java_rows(model::ProfileKind::kCpu, java->rows);
  }
  const bool has_first_kind = request_.kinds.empty() && first_kind_seen_ == model::ProfileKind::kCpu;
  if (wants(model::ProfileKind::kWall) && !has_first_kind) {
    if (native != streams_.end()) held_.add_native_rows(native->rows);
    if (for_wall) {
      held_.add_java_rows(model::ProfileKind::kWall, for_wall->rows);
      streams_.insert(java, std::move(*for_wall));
    }
  }
  held_ = {};
}

// The samples of a batch lie evenly over its span. Those outside the selected time are left out.
void ChunkSamples::spread_batches() {
  constexpr int64_t kMostRowsOfABatch = 100;
  if (batches_.empty()) return;
  const model::SampleBatches spans(chunk_);
  for (const auto& [event, stream, batch] : std::exchange(batches_, {})) {
    SampleRows& rows = streams_[stream].rows;
    const int64_t count = std::min<int64_t>(batch.weight.total, INT32_MAX);
    const int64_t span = std::max<int64_t>(spans.span_of(chunk_.event_at(event)), 1);
    const auto samples_before = [&, start = batch.time](int64_t time) {
      const WideNanos passed = std::max<WideNanos>(WideNanos{time} - start, 0);
      return static_cast<int64_t>(std::min<WideNanos>((passed * (count - 1) + span - 1) / span, count));
    };
    const int64_t last = samples_before(range_.end);
    const int64_t row_count = std::min(span / rows.resolution(), kMostRowsOfABatch / 2) * 2 + 1;
    for (int64_t first = samples_before(range_.start); first < last;) {
      const int64_t taken = std::min((count + row_count - 1) / row_count, last - first);
      Sample row = batch;
      row.time = saturate_nanos(batch.time + WideNanos{span} * first / (count - 1));
      row.weight = Weight::of_sample(taken);
      rows.add(row);
      first += taken;
    }
  }
}

// A pinned virtual thread that reads a socket or sleeps also parks, and the JVM records both.
void ChunkSamples::drop_inner_waits() {
  struct Outer {
    reader::Slot thread;
    int64_t start;
    int64_t end;
    auto operator<=>(const Outer&) const = default;
  };
  std::vector<Outer> outers;
  for (const Stream& stream : streams_) {
    if (stream.event->activity < model::Activity::kSleep) continue;
    for (const Sample& wait : stream.long_waits) outers.push_back({wait.thread, wait.time, wait.end()});
  }
  std::sort(outers.begin(), outers.end());
  for (Stream& stream : streams_) {
    if (stream.event->activity != model::Activity::kSignal) continue;
    std::erase_if(stream.long_waits, [&](const Sample& wait) {
      const auto after =
          std::upper_bound(outers.begin(), outers.end(), Outer{wait.thread, wait.time, INT64_MAX});
      return wait.thread != reader::kNoSlot && after != outers.begin() && after[-1].thread == wait.thread &&
             after[-1].end >= wait.end();
    });
  }
}

// The JVM records an Error three times: as an error, and as an exception from each of two constructors.
void ChunkSamples::drop_repeated_errors(ChunkNames& names) {
  std::set<reader::Slot> errors;
  for (const Stream& stream : streams_) {
    if (!stream.type->is_jdk_event("JavaErrorThrow")) continue;
    for (const Sample& row : stream.rows.rows()) errors.insert(row.subject);
  }
  KeyMap verdicts;
  for (Stream& stream : streams_) {
    if (!stream.type->is_jdk_event("JavaExceptionThrow")) continue;
    for (const Sample& row : stream.rows.take()) {
      if (verdicts.find(row.stack) == KeyMap::kAbsent)
        verdicts.insert(row.stack, names.starts_in_error(row.stack) ? 1 : 0);
      if (!errors.contains(row.subject) && verdicts.find(row.stack) == 0) stream.rows.add(row);
    }
  }
}

void ChunkSamples::mark_harmless_throws(ChunkNames& names) {
  KeyMap verdicts;
  for (Stream& stream : streams_) {
    if (stream.event->activity != model::Activity::kThrowing) continue;
    for (Sample& row : stream.rows.take()) {
      if (verdicts.find(row.stack) == KeyMap::kAbsent)
        verdicts.insert(row.stack, names.is_harmless_throw(row.stack) ? 1 : 0);
      row.is_idle = verdicts.find(row.stack) == 1;
      stream.rows.add(row);
    }
  }
}

void ChunkSamples::add_contexts(ChunkNames& names) {
  const bool wants_wall =
      std::count(request_.kinds.begin(), request_.kinds.end(), model::ProfileKind::kWall) > 0;
  for (Stream& stream : streams_) {
    const model::Activity recorded = stream.event->activity;
    if (!model::is_wait(recorded) && !(recorded == model::Activity::kInNative && wants_wall)) continue;
    const bool is_park = stream.type->is_jdk_event("ThreadPark");
    std::vector<Sample> rows = std::exchange(stream.long_waits, {});
    rows.insert(rows.begin(), stream.rows.rows().begin(), stream.rows.rows().end());
    if (request_.on_chunk) stream.rows = exact_rows();
    std::map<std::tuple<reader::Slot, reader::Slot, uint32_t>, std::pair<model::Activity, uint32_t>> known;
    for (Sample& row : rows) {
      const auto [entry, is_new] = known.try_emplace({row.stack, row.subject, row.context});
      if (is_new) {
        WaitContext context = peers_.context_of(row.stack, row.context);
        context.shape = names.shape_of(row.stack);
        const bool has_class = is_park && row.subject < chunk_.pools().size();
        entry->second = {
            has_class ? model::activity_of_park(tables.classes[names.subject(row.subject)]) : recorded,
            tables.contexts.add(std::move(context))};
      }
      std::tie(row.activity, row.context) = entry->second;
    }
    stream.rows.assign(std::move(rows));
  }
}

bool ChunkSamples::has_samples(const model::SampleSource& source) const {
  return std::any_of(streams_.begin(), streams_.end(), [&](const Stream& stream) {
    if (source.needs_first_event)
      return stream.event == source.events.front() &&
             (!stream.by_second.empty() || !stream.rows.rows().empty());
    const std::vector<Sample>& rows = stream.rows.rows();
    return stream.feeds(source) && std::any_of(rows.begin(), rows.end(), [&](const Sample& row) {
             return source.accepts(row.activity);
           });
  });
}

void ChunkSamples::name(Sample& row, bool has_subject, ChunkNames& names) {
  const size_t pooled = chunk_.pools().size();
  row.stack = names.stacks().id_of(row.stack);
  const reader::Slot thread = std::exchange(row.thread, names.thread(row.thread));
  if (request_.on_chunk && tables.threads[row.thread].id == 0 &&
      (row.activity <= model::Activity::kInNative ||
       (model::is_wait(row.activity) && ChunkRows::has_exact_time(row))))
    nameless_threads[row.time] = model::thread_id(reader::Datum::constant_in(chunk_, thread));
  if (row.owner != reader::kNoSlot) row.owner = names.thread(row.owner);
  if (row.subject != reader::kNoSlot && row.subject >= pooled) {
    row.subject = tables.classes.add(inline_[static_cast<uint32_t>(row.subject - pooled)]);
  } else if (has_subject) {
    row.subject = names.subject(row.subject);
  }
}

void ChunkSamples::take_rows_of(const model::SampleSource& source, ChunkNames& names) {
  Found& best = found[static_cast<size_t>(source.kind)];
  best.source = &source;
  // A pass that reads outlines takes its running code from the CPU profile. Of the wall-clock samples of
  // running threads it needs only the times.
  const bool wants_only_times =
      source.kind == model::ProfileKind::kWall && request_.detail.extent == StackExtent::kOutline;
  const bool keeps_stacks_apart = request_.detail.extent == StackExtent::kWhole && request_.detail.lines;
  const auto stack_of = [&](const Sample& row) {
    return wants_only_times && row.activity <= model::Activity::kRunning ? reader::kNoSlot : row.stack;
  };
  for (Stream& stream : streams_) {
    if (!stream.feeds(source)) continue;
    best.is_in_nanoseconds |= stream.is_held && source.kind == model::ProfileKind::kWall && times.has_wall;
    const auto busiest = std::max_element(stream.by_second.begin(), stream.by_second.end());
    const bool is_needed_later =
        !request_.kinds.empty() && std::ranges::any_of(sources_, [&](const auto* other) {
          return other->kind > source.kind && takes_rows(other->kind) && stream.feeds(*other);
        });
    std::vector<RowsOfPart> parts = is_needed_later ? stream.later_rows : std::move(stream.later_rows);
    parts.insert(parts.begin(),
                 {is_needed_later ? stream.rows.rows() : stream.rows.take(), stream.rows.resolution()});
    size_t size = 0;
    for (auto& [rows, resolution] : parts) {
      std::erase_if(rows, [&](const Sample& row) {
        if (source.accepts(row.activity)) {
          names.stacks().want(stack_of(row), row.activity);
          return false;
        }
        if (source.kind == model::ProfileKind::kCpu) best.left_out += row.weight;
        return true;
      });
      size += rows.size();
    }
    names.stacks().read_wanted();
    SampleRows joined = stream.rows.without_rows();
    joined.reserve(size);
    for (RowsOfPart& part : parts) {
      std::vector<Sample> rows = std::move(part.rows);
      for (Sample& row : rows) {
        row.stack = stack_of(row);
        name(row, stream.fields.subject != reader::kNoField, names);
      }
      joined.coarsen_to(part.resolution);
      // Distinct stacks stay distinct if they keep all frames and lines, so then few rows have become alike.
      if (keeps_stacks_apart) {
        joined.add_joined(rows, part.resolution);
      } else {
        joined.add(rows);
      }
    }
    best.resolution = std::max(best.resolution, joined.resolution());
    best.events.push_back(
        {stream.event, joined.take(), joined.resolution(), stream.by_second.empty() ? 0 : *busiest});
  }
}

void ChunkSamples::read_put_off_events() {
  has_all_parts_ = true;
  for (const auto& [begin, tag] : std::exchange(put_off_, {})) {
    if (streams_[tag].first_kind > first_kind_seen_) continue;
    try {
      read(chunk_.event_at(begin), tag);
    } catch (const FormatError& error) {
      chunk_.report_damage(error, "a sample is left out");
    }
  }
  for (Stream& stream : streams_) stream.flush();
}

void ChunkSamples::finish() {
  read_put_off_events();
  spread_batches();
  weigh_held_samples();
  const auto has_events = [](const Stream& stream) {
    return !stream.rows.rows().empty() || !stream.long_waits.empty();
  };
  if (std::none_of(streams_.begin(), streams_.end(), has_events)) return;
  ChunkNames names(chunk_, request_.detail, tables);
  drop_inner_waits();
  drop_repeated_errors(names);
  if (request_.sets_harmless_throws_apart) mark_harmless_throws(names);
  add_contexts(names);
  for (const model::SampleSource* source : sources_) {
    if (!takes_rows(source->kind) || found[static_cast<size_t>(source->kind)].source != nullptr ||
        !has_samples(*source))
      continue;
    take_rows_of(*source, names);
    if (request_.kinds.empty()) break;
  }
  std::stable_sort(blocks.begin(), blocks.end(),
                   [](const auto& a, const auto& b) { return a.sample.time < b.sample.time; });
  for (const NativeBlock& block : blocks) names.stacks().want(block.sample.stack, block.sample.activity);
  names.stacks().read_wanted();
  for (NativeBlock& block : blocks) name(block.sample, false, names);
  streams_.clear();
}

}  // namespace jfr::analysis
