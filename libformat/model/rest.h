// Tells rest from work. A thread rests between pieces of work, so its rest lies beside the work in its call
// tree, and any wait further in holds work up. docs/samples.md has the rules in words.
#pragma once

#include <map>
#include <vector>

#include "libformat/model/waits.h"

namespace jfr {

// What is on the other side of the waits with one stack. Each says more than those before it.
enum class Counterpart : uint8_t {
  kUnknown,
  kOnePeer,   // One socket, from a port that a client could have.
  kSeparate,  // Each thread has its own: a client's port, or the future that it awaits.
  kShared,    // A service, a file, or one object that several threads wait on.
};

// Finds the Counterpart from the ports or the addresses in such waits.
class CounterpartTally {
 public:
  void add_port(uint32_t thread, int64_t port);
  void add_object(uint32_t thread, uint64_t address);
  void add_file() { is_named_ = true; }
  void add(const CounterpartTally& later);
  Counterpart result() const;

 private:
  uint32_t thread_ = 0;
  uint64_t last_ = 0;
  int64_t same_ = 0;  // How often another thread had the same one as the wait before.
  int64_t other_ = 0;
  bool is_socket_ = false;
  bool is_named_ = false;
};

// Judges the waits of one JVM, once it has seen them all.
class RestFinder {
 public:
  struct Wait {
    // The activity says which I/O it is. Events, samples and dumps differ in the frames that show it.
    Wait(Activity what, const WaitShape& stack) : activity(what), shape(stack) {
      shape.marks &= ~WaitShape::kMarksOfIo;
    }

    Activity activity;
    WaitShape shape;

    auto operator<=>(const Wait&) const = default;
  };
  // What one thread did in one such wait, during one chunk.
  struct Visits {
    uint32_t thread;
    Counterpart counterpart = Counterpart::kUnknown;
    int64_t count = 0;
    double seconds = 0;
    bool are_sampled = false;
  };
  struct Verdict {
    Activity activity;  // It may be more exact than the recorded one.
    bool is_rest = false;
    Counterpart counterpart = Counterpart::kUnknown;
  };

  void add(const Wait& wait, const Visits& visits);
  void end_chunk(double seconds);
  void settle();
  // Also for a wait that only a thread dump shows. Such a wait is taken to last.
  Verdict judge(const Wait& wait, uint32_t thread = UINT32_MAX) const;

 private:
  struct Seen {
    Counterpart counterpart = Counterpart::kUnknown;
    std::map<uint32_t, int64_t> counts;  // By thread.
    std::vector<uint32_t> threads_in_chunk;
    double seconds[2] = {};     // By events and by samples, which both see the long waits.
    double thread_seconds = 0;  // Of its threads, in the chunks in which they waited here.
    Verdict verdict{};
  };

  bool is_inside_work(const Wait& wait, uint32_t thread) const;

  std::map<Wait, Seen> waits_;
  std::map<uint32_t, int> rest_depths_;  // By thread: of the shallowest rest that it keeps coming back to.
};

}  // namespace jfr
