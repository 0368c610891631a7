// What a wait is for, and whether it holds anything up. docs/samples.md has the rules in words.
#pragma once

#include <string_view>
#include <vector>

#include "libformat/model/own_code.h"
#include "libformat/model/sample_sources.h"

namespace jfr {

inline constexpr std::string_view kUnrecordedWaits =
    "a JVM records neither the parks of unmounted virtual threads nor waits that have not ended";

// Of a thread that parks on this class: kLock, kSemaphore or kSignal.
Activity activity_of_park(std::string_view class_name);

// Whether the method's name says that it only lets time pass, as nap() and sleepQuietly() do.
bool is_pause(std::string_view method);
// The wait in such a helper is its caller's, so the helper is charged only if no other frame is the user's.
constexpr CodeOwner owner_for_blame(CodeOwner owner, bool only_pauses) {
  return only_pauses && owner == CodeOwner::kUser ? CodeOwner::kUnknown : owner;
}

// What the frames of a waiting thread say. They are added innermost first.
class WaitingStack {
 public:
  // What one method says, so that it need be looked at only once.
  struct Marks {
    Marks() = default;
    Marks(std::string_view class_name, std::string_view method, CodeOwner code_owner);

    uint16_t bits = 0;
    CodeOwner owner = CodeOwner::kJdk;
  };
  // The other ends of the sockets that were read with this stack.
  enum class Peers : uint8_t { kUnknown, kAService, kOnePassingPort, kManyPassingPorts };

  void add(Marks frame);
  void set_truncated() { is_truncated_ = true; }

  // kPool for a wait that borrows from one, else `activity`.
  Activity refine(Activity activity) const;
  // Whether the thread merely has no work: a pool's thread, an acceptor, a timer, or a server that awaits the
  // next request.
  bool is_idle(Activity activity, std::string_view thread_name, Peers peers = Peers::kUnknown) const;

 private:
  bool has(unsigned marks) const { return (bits_ & marks) != 0; }
  bool awaits_request(std::string_view thread_name, Peers peers) const;

  unsigned bits_ = 0;
  int frames_ = 0;
  int foreign_frames_ = 0;  // Those outside the JDK.
  int working_frames_ =
      0;  // Those outside the JDK and the well-known libraries that are not just a way to wait.
  bool is_truncated_ = false;
};

// Whether a system gives out this port to the connecting side.
constexpr bool is_passing_port(int64_t port) { return port >= 32768; }

}  // namespace jfr
