// One pass over an input for any number of consumers. Each chunk is walked once, in parts on all threads, and
// each event goes to the consumers that bound its type:
//
//   QuerySet queries;
//   SettingsLog settings;
//   const Coverage coverage = scan(input, {&queries, &settings});
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "libformat/input/input.h"
#include "views/analysis/scan/recorded_time.h"

namespace jfr::analysis {

// Which events of a type a reader gets.
enum class Reach : uint8_t {
  kSelected,  // Those that the user's selection accepts.
  // The same, with true allocation weights: a thread's first sample comes after the other events, through
  // read_first_sample() if it weighs bytes from before the recording.
  kWeighed,
  kInRange,  // Those between --from and --to, for events that describe the JVM and not a thread.
  kAll,
};

// What one reader wants of one part of a chunk.
class Bindings {
 public:
  // The reader gets these events along with `tag`, which is its own to choose.
  virtual void bind(const reader::Type& type, size_t tag = 0, Reach reach = Reach::kSelected) = 0;
  // The reader gets the times of the selected events, many in one call. An application may write millions.
  virtual void bind_times(const reader::Type& type, size_t tag) = 0;
  // The reader needs only the number of selected events, which costs far less than reading them.
  virtual void count(const reader::Type& type) = 0;
  // Says that the reader needs no more events of a type that it bound, nor their count. It may still get
  // some. Call it only from PartReader::read().
  virtual void release(const reader::Type& type) = 0;

 protected:
  ~Bindings() = default;
};

class EventCounts {
 public:
  // Of a type that was counted, or bound with Reach::kSelected.
  virtual uint64_t selected(const reader::Type& type) const = 0;

 protected:
  ~EventCounts() = default;
};

struct TimedEvent {
  reader::EventTicks ticks;
  const uint8_t* begin;  // For Chunk::event_at().
};

// Reads one part of a chunk for one consumer, on one thread. It must have no effect outside itself, since it
// is dropped if the chunk turns out to have been cut at a wrong place.
class PartReader {
 public:
  virtual ~PartReader() = default;
  // Gets the events in file order, except as Reach::kWeighed says. A FormatError loses only that event.
  virtual void read(const reader::EventRecord& event, size_t tag) = 0;
  // Of this allocation sample's weight, `bytes_before` were allocated before the recording began.
  virtual void read_first_sample(const reader::EventRecord& event, size_t tag, int64_t /*bytes_before*/) {
    read(event, tag);
  }
  // For Bindings::bind_times(). It must not throw FormatError.
  virtual void read_times(std::span<const TimedEvent> /*events*/, size_t /*tag*/) {}
  virtual void end(const EventCounts& /*counts*/) {}
};

using PartReaders = std::vector<std::unique_ptr<PartReader>>;

class Consumer {
 public:
  virtual ~Consumer() = default;

  // These two are called from many threads.
  virtual std::unique_ptr<PartReader> begin_part(const reader::Chunk& chunk, Bindings& bindings) const = 0;
  // Called once a chunk's parts are read. It may join them, so that each name is looked up only once. The
  // readers that it leaves must not point into the chunk. It is called a second time, with one more part, for
  // a chunk whose first allocation samples depend on earlier chunks.
  virtual void end_chunk(const reader::Chunk& /*chunk*/, PartReaders& /*parts*/) const {}

  // Called for each reader that end_chunk() left, in file order, and by one thread at a time.
  virtual void merge(PartReader& part) = 0;
};

// What a pass has read.
struct Coverage {
  RecordedTime time;
  std::vector<std::string> files;
  // What the selected allocation samples weigh from before the recording, if a reader asked for
  // Reach::kWeighed.
  int64_t bytes_before_recording = 0;
};

Coverage scan(input::Input& input, const std::vector<Consumer*>& consumers);

// "app.jfr", or "app.jfr and 2 more files", without folders.
std::string describe_files(const std::vector<std::string>& files);

}  // namespace jfr::analysis
