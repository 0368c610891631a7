// Reads the sample events of a chunk's parts into rows, and joins the parts.
#include "views/analysis/samples/chunk_samples.h"

#include <algorithm>

#include "libformat/model/sample_batches.h"

namespace jfr::analysis {
namespace {

constexpr size_t kSettingTag = SIZE_MAX;
constexpr size_t kCpuReadingTag = SIZE_MAX - 1;
constexpr size_t kLostSamplesTag = SIZE_MAX - 2;
constexpr size_t kCountedSeconds = 1024;

SampleRows rows_of_a_chunk(const SampleRequest& request, model::Activity activity) {
  if (!request.on_chunk) return SampleRows(request.resolution, request.budget);
  return activity <= model::Activity::kInNative
             ? ChunkSamples::exact_rows()
             : SampleRows(std::min(request.resolution, ChunkRows::kStep), 5 * request.budget);
}

}  // namespace

ChunkSamples::ChunkSamples(const reader::Chunk& chunk, Bindings& bindings, const SampleRequest& request,
                           std::span<const model::SampleSource* const> sources)
    : tasks(chunk.tasks()),
      jvm(chunk.jvm().index()),
      seconds(RecordedTime(chunk).seconds()),
      chunk_(chunk),
      bindings_(bindings),
      request_(request),
      sources_(sources),
      range_(chunk.selected_range()) {
  wants_leaks_ = std::count(request.kinds.begin(), request.kinds.end(), model::ProfileKind::kNativeLeak) > 0;
  const bool estimates_times =
      std::ranges::any_of(sources, [](auto* source) { return source->kind <= model::ProfileKind::kWall; }) &&
      model::may_be_sampled_by_jdk(chunk.metadata());
  for (const reader::Type& type : chunk.metadata().types()) {
    if (estimates_times && model::CpuReadings::wants(type)) bindings.bind(type, kCpuReadingTag, Reach::kAll);
    if (model::RecordedSettings::is_setting(type)) bindings.bind(type, kSettingTag, Reach::kAll);
    if (type.is_jdk_event("CPUTimeSamplesLost")) bindings.bind(type, kLostSamplesTag);
    const model::SampleEvent* event = model::find_sample_event(type);
    if (event == nullptr) continue;
    const auto user =
        std::find_if(sources.begin(), sources.end(), [&](auto* source) { return source->includes(event); });
    const bool is_held =
        estimates_times && (type.is_jdk_event("ExecutionSample") || type.is_jdk_event("NativeMethodSample"));
    if (user == sources.end() && !is_held) continue;
    // Any thread may free a block, and one that is freed after the range did not leak.
    bindings.bind(type, streams_.size(),
                  event->activity == model::Activity::kFreeing || is_held ? Reach::kAll : Reach::kWeighed);
    const int extra = type.find_field("address");
    streams_.push_back({&type, event, model::SampleFields(type, *event),
                        is_held ? model::ProfileKind::kCpu : (*user)->kind,
                        extra != reader::kNoField && type.field(extra).is_varint() ? extra : reader::kNoField,
                        WaitPeers::Fields(type, event->activity), rows_of_a_chunk(request, event->activity)});
    streams_.back().is_held = is_held;
  }
}

// If only the first kind that has samples is wanted, the later kinds need not be read once it has one.
void ChunkSamples::note_kind(model::ProfileKind kind) {
  if (kind >= first_kind_seen_) return;
  first_kind_seen_ = kind;
  for (const Stream& stream : streams_) {
    if (request_.kinds.empty() && stream.first_kind > kind) bindings_.release(*stream.type);
  }
}

// kNoSlot unless the field refers to a constant that exists.
[[gnu::always_inline]] inline reader::Slot ChunkSamples::slot_in(const reader::EventRecord& event,
                                                                 int field) const {
  if (field == reader::kNoField) return reader::kNoSlot;
  const reader::Field& described = event.type->field(field);
  if (!described.is_pooled || described.is_array) return reader::kNoSlot;
  return chunk_.pools().find(*described.type, field < numbers_read_ ? numbers_[field] : event.varint(field));
}

model::Activity ChunkSamples::state_of(const reader::EventRecord& event, int field) {
  const reader::Slot slot = slot_in(event, field);
  if (const uint32_t known = states_.find(slot); known != KeyMap::kAbsent)
    return static_cast<model::Activity>(known);
  const model::Activity activity = model::activity_of_state(event.fields()[field].string().value_or(""));
  if (slot != reader::kNoSlot) states_.insert(slot, static_cast<uint32_t>(activity));
  return activity;
}

uint32_t ChunkSamples::subject_of(const reader::EventRecord& event, int field) {
  if (field == reader::kNoField || event.type->field(field).is_pooled) return slot_in(event, field);
  const std::optional<std::string> text = event.fields()[field].string();
  return text ? static_cast<uint32_t>(chunk_.pools().size()) + inline_.add(*text) : reader::kNoSlot;
}

void ChunkSamples::read_first_sample(const reader::EventRecord& event, size_t tag, int64_t bytes_before) {
  if (tag >= kLostSamplesTag) [[unlikely]] {
    if (tag == kSettingTag) return settings.read(event);
    if (tag == kCpuReadingTag) return held_.read_cpu(event);
    samples_lost += std::clamp<int64_t>(event.fields()["lostSamples"].integer(), 0, INT32_MAX);
    return;
  }
  Stream& stream = streams_[tag];
  if (request_.kinds.empty() && !stream.is_held) {
    if (stream.first_kind > first_kind_seen_) return;
    if (stream.first_kind <= model::ProfileKind::kAlloc) {
      if (bytes_before == 0) note_kind(stream.first_kind);  // Otherwise no weight may be left.
    } else if (!has_all_parts_) {
      return put_off_.push_back({event.begin, tag});
    }
  }
  const model::SampleFields& fields = stream.fields;
  Cursor cursor = event.payload;
  numbers_read_ = std::min<int>(event.type->leading_varints, numbers_.size());
  for (int i = 0; i < numbers_read_; ++i) numbers_[i] = cursor.varint();
  const bool has_read_weight = fields.has_plain_weight && fields.weight < numbers_read_;
  const int64_t weight = has_read_weight ? std::max<int64_t>(static_cast<int64_t>(numbers_[fields.weight]), 0)
                                         : fields.weight_of(event);
  const bool has_read_start = event.type->start_time_field == 0 && numbers_read_ > 0;
  Sample sample{
      .time =
          chunk_.clock().instant(has_read_start ? static_cast<int64_t>(numbers_[0]) : event.ticks().start),
      .weight = Weight::of_sample(weight - bytes_before),
      .stack = slot_in(event, event.type->stack_trace_field),
      .thread = slot_in(event, fields.thread),
      .subject = subject_of(event, fields.subject),
      .activity = fields.state == reader::kNoField ? stream.event->activity : state_of(event, fields.state)};
  if (stream.is_held) {
    const bool is_selected = chunk_.selects(event);
    if (is_selected && sample.activity == model::Activity::kRunning) note_kind(model::ProfileKind::kCpu);
    return held_.add({sample.time, sample.stack, sample.thread, sample.activity, is_selected});
  }
  if (weight > 1 && sample.activity <= model::Activity::kAsleep &&
      model::SampleBatches::is_batch(*event.type))
    return batches_.push_back({event.begin, tag, sample});
  if (bytes_before > 0 && bytes_before == weight) return;
  if (sample.activity >= model::Activity::kThrowing) {
    stream.by_second.resize(kCountedSeconds);
    ++stream.by_second[static_cast<uint64_t>(sample.time / kNanosPerSecond) % kCountedSeconds];
    if (model::is_wait(sample.activity)) return add_wait(stream, event, sample);
  } else if (wants_leaks_ && stream.extra_field != reader::kNoField) {
    blocks.push_back({event.varint(stream.extra_field), sample});
  }
  stream.add(sample);
}

void ChunkSamples::add_wait(Stream& stream, const reader::EventRecord& event, Sample sample) {
  sample.owner = slot_in(event, stream.fields.owner);
  sample.context = peers_.add(event, stream.peer_fields, sample,
                              request_.on_chunk && sample.weight.total >= kNanosPerMilli);
  if (sample.time < range_.start || sample.end() > range_.end) {
    const int64_t end = std::min(sample.end(), range_.end);
    sample.time = std::max(sample.time, range_.start);
    sample.weight = Weight::of_sample(std::max<int64_t>(saturate_nanos(WideNanos{end} - sample.time), 0));
  }
  if (sample.weight.total >= kNanosPerMilli) return stream.long_waits.push_back(sample);
  stream.add(sample);
}

void ChunkSamples::end(const EventCounts& /*counts*/) {
  for (Stream& stream : streams_) stream.flush();
}

void ChunkSamples::add_parts(std::span<const std::unique_ptr<PartReader>> later) {
  for (size_t i = 0; i < streams_.size(); ++i) {
    if (streams_[i].keeps_parts_apart()) continue;
    size_t rows = streams_[i].rows.rows().size();
    size_t long_waits = streams_[i].long_waits.size();
    for (const auto& part : later) {
      const Stream& other = static_cast<ChunkSamples&>(*part).streams_[i];
      rows += other.rows.rows().size();
      long_waits += other.long_waits.size();
    }
    streams_[i].rows.reserve(rows);
    streams_[i].long_waits.reserve(long_waits + rows);  // add_contexts() puts the rows there too.
  }
  for (const auto& part : later) add(static_cast<ChunkSamples&>(*part));
}

void ChunkSamples::add(ChunkSamples& later) {
  const size_t pooled = chunk_.pools().size();
  const std::vector<uint32_t> peers = peers_.add(std::move(later.peers_));
  const auto renumber = [&](Sample row) {
    if (row.context != kNoId) row.context = peers[row.context];
    if (row.subject != reader::kNoSlot && row.subject >= pooled)
      row.subject = static_cast<uint32_t>(pooled) +
                    inline_.add(later.inline_[static_cast<uint32_t>(row.subject - pooled)]);
    return row;
  };
  for (size_t i = 0; i < streams_.size(); ++i) {
    Stream& stream = streams_[i];
    Stream& other = later.streams_[i];
    std::vector<Sample> rows = other.rows.take();
    std::ranges::transform(rows, rows.begin(), renumber);
    if (stream.keeps_parts_apart()) {
      stream.later_rows.push_back({std::move(rows), other.rows.resolution()});
    } else {
      stream.rows.coarsen_to(other.rows.resolution());
      stream.rows.add_joined(rows, other.rows.resolution());
    }
    for (const Sample& row : std::exchange(other.long_waits, {})) stream.long_waits.push_back(renumber(row));
    stream.by_second.resize(std::max(stream.by_second.size(), other.by_second.size()));
    for (size_t j = 0; j < other.by_second.size(); ++j) stream.by_second[j] += other.by_second[j];
  }
  blocks.insert(blocks.end(), later.blocks.begin(), later.blocks.end());
  settings.add(later.settings);
  held_.add(later.held_);
  batches_.insert(batches_.end(), later.batches_.begin(), later.batches_.end());
  samples_lost += later.samples_lost;
  first_kind_seen_ = std::min(first_kind_seen_, later.first_kind_seen_);
  if (first_kind_seen_ > model::ProfileKind::kAlloc)
    put_off_.insert(put_off_.end(), later.put_off_.begin(), later.put_off_.end());
}

}  // namespace jfr::analysis
