#include "views/export/pprof.h"

#include <algorithm>
#include <protozero/pbf_writer.hpp>

#include "libformat/base/files/compressed_output.h"
#include "views/samples/weight_text.h"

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
  kPeriodType = 11,
  kPeriod = 12,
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
  constexpr std::string_view kNames[] = {"cpu",   "wall",       "alloc_space", "delay",       "malloc_space",
                                         "delay", "exceptions", "inuse_space", "inuse_space", "events"};
  static_assert(std::size(kNames) == kProfileKinds.size());
  return kNames[static_cast<size_t>(kind)];
}

// A recording does not name source files, so this is where Java's convention puts the class.
std::string source_file_of(const ProfileFunction& function) {
  std::string path(function.class_name().substr(0, function.class_name().find('$')));
  std::replace(path.begin(), path.end(), '.', '/');
  return path.empty() ? path : path + ".java";
}

// A message is the sum of its fields in any order, so each is written as soon as it is known.
class PprofWriter {
 public:
  PprofWriter(const Samples& samples, const Profile& measured, Output& out)
      : samples_(samples),
        measured_(measured),
        table_(samples.stacks),
        gzip_(out, OutputCompression::kGzip) {}

  void write(SumBy by) {
    add_string("");
    add_head();
    // The last function and location stand for a missing stack.
    for (const ProfileFunction& function : table_.functions()) add_function(function);
    add_function({std::string(kNoStackLabel)});
    for (const StackTable::Frame& frame : table_.frames()) add_location(frame);
    add_location({static_cast<uint32_t>(table_.functions().size()), 0});
    first_thread_ = string_count_;
    for (uint32_t i = 0; by.thread && i < samples_.threads.size(); ++i) add_string(samples_.threads[i].name);
    first_class_ = string_count_;
    for (uint32_t i = 0; i < samples_.classes.size(); ++i) add_string(samples_.classes[i]);
    for (const Sample& sum : sum_rows(samples_, measured_.rows, {.thread = by.thread, .subject = true}))
      add_sample(sum);
    gzip_.write(buffer_);
    gzip_.finish();
  }

 private:
  static constexpr uint64_t kOnlyMapping = 1;

  bool is_counted() const {
    return measured_.unit == WeightUnit::kSamples || measured_.unit == WeightUnit::kExceptions;
  }

  bool is_of_time() const { return measured_.kind <= ProfileKind::kWall; }
  bool has_nanos() const {
    return is_of_time() && (!is_counted() || measured_.period_nanos > 0 || measured_.is_estimated);
  }

  // Not while a nested message is open.
  int64_t add_string(std::string_view text) {
    profile_.add_string(pb::kStringTable, text.data(), text.size());
    return string_count_++;
  }

  int64_t add_value_type(pb::Profile field, std::string_view type, std::string_view unit) {
    const int64_t type_index = add_string(type);
    const int64_t unit_index = add_string(unit);
    protozero::pbf_writer message(profile_, field);
    message.add_int64(pb::kType, type_index);
    message.add_int64(pb::kUnit, unit_index);
    return type_index;
  }

  void add_head() {
    const std::string_view name = pprof_weight_name(measured_.kind);
    const bool is_periodic = is_of_time();
    int64_t usual = add_value_type(pb::kSampleType,
                                   is_periodic    ? "samples"
                                   : is_counted() ? name
                                                  : "events",
                                   "count");
    if (!is_counted() || has_nanos())
      usual = add_value_type(pb::kSampleType, name, is_periodic ? "nanoseconds" : unit_name(measured_.unit));
    profile_.add_int64(pb::kDefaultSampleType, usual);
    if (is_periodic) {
      add_value_type(pb::kPeriodType, name, "nanoseconds");
      const Weight& weight = measured_.weight;
      profile_.add_int64(pb::kPeriod, is_counted() ? measured_.period_nanos : weight.total / weight.events);
    }
    profile_.add_int64(pb::kTimeNanos, samples_.coverage.time.begin_nanos());
    profile_.add_int64(pb::kDurationNanos, samples_.coverage.time.nanos());
    profile_.add_int64(pb::kComment, add_string("Events: " + measured_.source->event_names()));
    for (const std::string& note : measured_.notes) profile_.add_int64(pb::kComment, add_string(note));
    thread_key_ = add_string("thread");
    class_key_ = add_string("class");

    // Keeps pprof from looking for a binary to take symbols from.
    const int64_t file = add_string(describe_files(samples_.coverage.files));
    protozero::pbf_writer mapping(profile_, pb::kMapping);
    mapping.add_uint64(pb::kMappingId, kOnlyMapping);
    mapping.add_int64(pb::kMappingFile, file);
    mapping.add_bool(pb::kHasFunctions, true);
  }

  void add_function(const ProfileFunction& function) {
    const int64_t name = add_string(function.name);
    const int64_t file = function.class_length == 0 ? 0 : add_string(source_file_of(function));
    protozero::pbf_writer message(profile_, pb::kFunction);
    message.add_uint64(pb::kFunctionId, ++function_count_);
    message.add_int64(pb::kFunctionName, name);
    message.add_int64(pb::kFunctionFile, file);
  }

  void add_location(const StackTable::Frame& frame) {
    protozero::pbf_writer location(profile_, pb::kLocation);
    location.add_uint64(pb::kLocationId, ++location_count_);
    location.add_uint64(pb::kLocationMapping, kOnlyMapping);
    protozero::pbf_writer line(location, pb::kLine);
    line.add_uint64(pb::kLineFunction, uint64_t{frame.function} + 1);
    line.add_int64(pb::kLineNumber, frame.line);
  }

  static void add_label(protozero::pbf_writer& sample, int64_t key, int64_t text) {
    protozero::pbf_writer label(sample, pb::kLabel);
    label.add_int64(pb::kLabelKey, key);
    label.add_int64(pb::kLabelText, text);
  }

  void add_sample(const Sample& sum) {
    constexpr size_t kBatchSize = 256 << 10;
    if (buffer_.size() >= kBatchSize) {
      gzip_.write(buffer_);
      buffer_.clear();
    }
    protozero::pbf_writer sample(profile_, pb::kSample);
    const std::span<const FrameId> frames = table_.frames_of(sum.stack);
    if (sum.subject != kNoId) add_label(sample, class_key_, first_class_ + sum.subject);
    if (sum.thread != kNoId) add_label(sample, thread_key_, first_thread_ + sum.thread);
    {
      protozero::packed_field_uint64 locations(sample, pb::kLocationIds);
      for (const FrameId frame : frames) locations.add_element(uint64_t{frame} + 1);
      if (frames.empty()) locations.add_element(location_count_);
    }
    protozero::packed_field_int64 values(sample, pb::kValues);
    values.add_element(is_counted() ? sum.weight.total : sum.weight.events);
    if (has_nanos() || !is_counted()) values.add_element(has_nanos() ? sum.weight.nanos : sum.weight.total);
  }

  const Samples& samples_;
  const Profile& measured_;
  const StackTable& table_;
  CompressedOutput gzip_;
  std::string buffer_;
  protozero::pbf_writer profile_{buffer_};
  int64_t string_count_ = 0;
  int64_t thread_key_ = 0;
  int64_t class_key_ = 0;
  int64_t first_thread_ = 0;  // In the table of strings.
  int64_t first_class_ = 0;
  uint64_t function_count_ = 0;
  uint64_t location_count_ = 0;
};

}  // namespace

void write_pprof(const Samples& samples, const Profile& profile, SumBy by, Output& out) {
  PprofWriter(samples, profile, out).write(by);
}

}  // namespace jfr
