#include "views/export/pprof.h"

#include <algorithm>
#include <protozero/pbf_writer.hpp>

#include "libformat/base/files/compressed_output.h"
#include "views/profile/weight_text.h"

namespace jfr {
namespace {

// The field numbers of pprof's profile.proto.
namespace pb {
enum Profile : protozero::pbf_tag_type {
  kSampleType = 1,
  kSample = 2,
  kMapping = 3,
  kLocation = 4,
  kFunction = 5,
  kStringTable = 6,
  kTimeNanos = 9,
  kDurationNanos = 10,
  kComment = 13,
  kDefaultSampleType = 14,
};
enum ValueType : protozero::pbf_tag_type { kType = 1, kUnit = 2 };
enum Sample : protozero::pbf_tag_type { kLocationIds = 1, kValues = 2, kLabel = 3 };
enum Label : protozero::pbf_tag_type { kLabelKey = 1, kLabelText = 2 };
enum Mapping : protozero::pbf_tag_type { kMappingId = 1, kMappingFile = 5, kHasFunctions = 7 };
enum Location : protozero::pbf_tag_type { kLocationId = 1, kLocationMapping = 2, kLine = 4 };
enum Line : protozero::pbf_tag_type { kLineFunction = 1, kLineNumber = 2 };
enum Function : protozero::pbf_tag_type { kFunctionId = 1, kFunctionName = 2, kFunctionFile = 4 };
}  // namespace pb

// As Go's runtime and async-profiler name them, so that pprof's own options apply.
std::string_view pprof_weight_name(ProfileKind kind) {
  switch (kind) {
    case ProfileKind::kAlloc:
      return "alloc_space";
    case ProfileKind::kLock:
      return "delay";
    case ProfileKind::kNative:
      return "malloc_space";
    default:
      return "samples";
  }
}

// A recording does not name source files, so this is where Java's convention puts the class.
std::string source_file_of(const ProfileFunction& function) {
  std::string path(function.class_name().substr(0, function.class_name().find('$')));
  std::replace(path.begin(), path.end(), '.', '/');
  return path.empty() ? path : path + ".java";
}

bool is_pprof_label(const ProfileFunction& function) {
  return function.kind == FrameKind::kThread || function.kind == FrameKind::kClass;
}

// A message is the sum of its fields in any order, so each is written as soon as it is known.
class PprofWriter {
 public:
  PprofWriter(const SampleSet& samples, Output& out)
      : samples_(samples), table_(samples.profile.table()), gzip_(out, OutputCompression::kGzip) {}

  void write() {
    add_string("");
    add_head();
    for (const ProfileFunction& function : table_.functions()) add_function(function);
    for (FrameId frame = 0; frame < table_.frames().size(); ++frame) add_location(frame);
    for (const Profile::Stack& stack : samples_.profile.stacks()) add_sample(stack);
    gzip_.write(buffer_);
    gzip_.finish();
  }

 private:
  static constexpr uint64_t kOnlyMapping = 1;

  bool counts_events() const { return samples_.description().unit != WeightUnit::kSamples; }

  // Not while a nested message is open.
  int64_t add_string(std::string_view text) {
    profile_.add_string(pb::kStringTable, text.data(), text.size());
    return string_count_++;
  }

  int64_t add_sample_type(std::string_view type, std::string_view unit) {
    const int64_t type_index = add_string(type);
    const int64_t unit_index = add_string(unit);
    protozero::pbf_writer message(profile_, pb::kSampleType);
    message.add_int64(pb::kType, type_index);
    message.add_int64(pb::kUnit, unit_index);
    return type_index;
  }

  void add_head() {
    if (counts_events()) add_sample_type("events", "count");
    profile_.add_int64(pb::kDefaultSampleType,
                       add_sample_type(pprof_weight_name(samples_.source->kind),
                                       counts_events() ? unit_name(samples_.description().unit) : "count"));
    profile_.add_int64(pb::kTimeNanos, samples_.time.begin_nanos());
    profile_.add_int64(pb::kDurationNanos, samples_.time.nanos());
    profile_.add_int64(pb::kComment, add_string("Events: " + samples_.source->event_names()));
    thread_key_ = add_string("thread");
    class_key_ = add_string("class");

    // Keeps pprof from looking for a binary to take symbols from.
    const int64_t file = add_string(describe_files(samples_.files));
    protozero::pbf_writer mapping(profile_, pb::kMapping);
    mapping.add_uint64(pb::kMappingId, kOnlyMapping);
    mapping.add_int64(pb::kMappingFile, file);
    mapping.add_bool(pb::kHasFunctions, true);
  }

  void add_function(const ProfileFunction& function) {
    std::string_view name = function.name;
    if (function.kind == FrameKind::kThread) name = name.substr(1, name.size() - 2);
    names_.push_back(add_string(name));
    if (is_pprof_label(function)) return;
    const int64_t file = function.class_length == 0 ? 0 : add_string(source_file_of(function));
    protozero::pbf_writer message(profile_, pb::kFunction);
    message.add_uint64(pb::kFunctionId, names_.size());
    message.add_int64(pb::kFunctionName, names_.back());
    message.add_int64(pb::kFunctionFile, file);
  }

  void add_location(FrameId id) {
    if (is_pprof_label(table_.function_of(id))) return;
    const FrameTable::Frame& frame = table_.frames()[id];
    protozero::pbf_writer location(profile_, pb::kLocation);
    location.add_uint64(pb::kLocationId, uint64_t{id} + 1);
    location.add_uint64(pb::kLocationMapping, kOnlyMapping);
    protozero::pbf_writer line(location, pb::kLine);
    line.add_uint64(pb::kLineFunction, uint64_t{frame.function} + 1);
    line.add_int64(pb::kLineNumber, frame.line);
  }

  // Returns whether the frame was one to write as a label.
  bool add_label(protozero::pbf_writer& sample, FrameId frame) {
    const ProfileFunction& function = table_.function_of(frame);
    if (!is_pprof_label(function)) return false;
    protozero::pbf_writer label(sample, pb::kLabel);
    label.add_int64(pb::kLabelKey, function.kind == FrameKind::kThread ? thread_key_ : class_key_);
    label.add_int64(pb::kLabelText, names_[table_.frames()[frame].function]);
    return true;
  }

  void add_sample(const Profile::Stack& stack) {
    constexpr size_t kBatchSize = 256 << 10;
    if (buffer_.size() >= kBatchSize) {
      gzip_.write(buffer_);
      buffer_.clear();
    }
    protozero::pbf_writer sample(profile_, pb::kSample);
    std::span<const FrameId> frames = stack.frames;
    if (add_label(sample, frames.front())) frames = frames.subspan(1);
    if (add_label(sample, frames.back())) frames = frames.first(frames.size() - 1);
    {
      protozero::packed_field_uint64 locations(sample, pb::kLocationIds);
      for (const FrameId frame : frames) locations.add_element(uint64_t{frame} + 1);
    }
    protozero::packed_field_int64 values(sample, pb::kValues);
    if (counts_events()) values.add_element(stack.weight.events);
    values.add_element(stack.weight.total);
  }

  const SampleSet& samples_;
  const FrameTable& table_;
  CompressedOutput gzip_;
  std::string buffer_;
  protozero::pbf_writer profile_{buffer_};
  int64_t string_count_ = 0;
  int64_t thread_key_ = 0;
  int64_t class_key_ = 0;
  std::vector<int64_t> names_;  // The string of each function.
};

}  // namespace

void write_pprof(const SampleSet& samples, Output& out) { PprofWriter(samples, out).write(); }

}  // namespace jfr
