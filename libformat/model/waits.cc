#include "libformat/model/waits.h"

#include <algorithm>

#include "libformat/base/text/strings.h"

namespace jfr {
namespace {

enum Mark : uint16_t {
  kHasNoWork = 1,      // The method does nothing but await work.
  kServesRequest = 2,  // Everything above it is part of a request or a job.
  kTakesFromQueue = 4,
  kAwaitsResult = 8,
  kBorrows = 16,
  kOnlyWaits = 32,  // A helper such as pause() or sleepQuietly().
  kServer = 64,
  kClient = 128,
  kRecorder = 256,
  kAwaitsCondition = 512,
  kOwnCodeTakes = 1024,  // From a queue.
};
// These say what the wait itself is, and so count only near the top of the stack.
constexpr unsigned kNearMarks = kBorrows | kServer;

struct MarkedMethod {
  std::string_view type;  // A glob for the class without its package.
  std::string_view method;
  Mark mark;
};

constexpr MarkedMethod kMarkedMethods[] = {
    {"*ThreadPoolExecutor", "getTask", kHasNoWork},
    {"ForkJoinPool", "awaitWork", kHasNoWork},
    {"QueuedThreadPool*", "idleJobPoll", kHasNoWork},
    {"ReservedThread*", "*Wait", kHasNoWork},
    {"ReservedThread*", "waitForTask", kHasNoWork},
    {"EnhancedQueueExecutor$PoolThreadNode", "park", kHasNoWork},
    {"SingleThreadEventExecutor", "takeTask", kHasNoWork},
    {"HashedWheelTimer*", "waitForNextTick", kHasNoWork},
    {"CoroutineScheduler$Worker", "park", kHasNoWork},
    {"*ReferenceQueue", "remove", kHasNoWork},
    {"Thread", "join", kHasNoWork},
    {"*ExecutorService", "close", kHasNoWork},
    {"*", "awaitTermination", kHasNoWork},
    {"Server*Socket*", "accept", kHasNoWork},
    {"Selector*", "*elect", kHasNoWork},
    {"EPoll*", "*wait", kHasNoWork},
    {"Native", "epollWait*", kHasNoWork},
    {"*WatchService", "take", kHasNoWork},
    {"Http11InputBuffer", "parseRequestLine", kHasNoWork},
    {"HttpServlet", "service", kServesRequest},
    {"*", "doFilter", kServesRequest},
    {"*", "channelRead", kServesRequest},
    {"*", "onHalfClose", kServesRequest},
    {"*Handler*", "handleRequest", kServesRequest},
    {"HttpChannel", "handle", kServesRequest},
    {"HttpChannelState$HandlerInvoker", "run", kServesRequest},
    {"Executor$TaskRunner", "run", kServesRequest},
    {"*Queue", "take", kTakesFromQueue},
    {"*Queue", "poll", kTakesFromQueue},
    {"*Deque", "take*", kTakesFromQueue},
    {"*Deque", "poll*", kTakesFromQueue},
    {"Object", "wait", kAwaitsCondition},
    {"*$ConditionObject", "await*", kAwaitsCondition},
    {"*Queue", "put", kAwaitsResult},
    {"*Future*", "get", kAwaitsResult},
    {"*Future*", "join", kAwaitsResult},
    {"ForkJoinTask", "awaitDone", kAwaitsResult},
};

bool holds_word(std::string_view lower_case, std::initializer_list<std::string_view> words) {
  return std::any_of(words.begin(), words.end(),
                     [&](auto word) { return lower_case.find(word) != lower_case.npos; });
}

// Applications and the many libraries that are not listed above name these things alike.
unsigned marks_by_words(std::string_view type_name, std::string_view method_name) {
  const std::string type = to_lower_ascii(type_name);
  const std::string method = to_lower_ascii(method_name);
  const bool is_pool =
      holds_word(type, {"pool", "datasource"}) && !holds_word(type, {"thread", "worker", "executor"});
  unsigned marks = 0;
  if (holds_word(method, {"borrow", "getconnection", "takeconnection", "acquireconnection", "getresource"}) ||
      (is_pool && holds_word(method, {"acquire", "lease", "checkout", "take", "get"}))) {
    marks |= kBorrows;
  }
  if (holds_word(method, {"pause", "delay", "wait", "park"}) || is_pause(method_name)) marks |= kOnlyWaits;
  if (holds_word(type, {"server"}) ||
      holds_word(method, {"serve", "readrequest", "handleconn", "handleclient"}))
    marks |= kServer;
  if (holds_word(type, {"jdbc", "statement", "httpclient", "httpurlconnection"})) marks |= kClient;
  return marks;
}

}  // namespace

bool is_pause(std::string_view method) {
  constexpr std::string_view kVerbs[] = {"backoff", "backOff", "delay", "doze",
                                         "nap",     "park",    "pause", "snooze"};
  constexpr std::string_view kEndings[] = {"", "For", "Millis", "Ms", "Nanos", "Quietly", "Seconds"};
  if (method.starts_with("sleep") || method.find("Sleep") != method.npos) return true;
  return std::ranges::any_of(kVerbs, [&](std::string_view verb) {
    return method.starts_with(verb) && std::ranges::count(kEndings, method.substr(verb.size())) > 0;
  });
}

Activity activity_of_park(std::string_view class_name) {
  if (class_name.starts_with("java.util.concurrent.Semaphore$")) return Activity::kSemaphore;
  return class_name.starts_with("java.util.concurrent.locks.") && !class_name.ends_with("$ConditionObject")
             ? Activity::kLock
             : Activity::kSignal;
}

WaitingStack::Marks::Marks(std::string_view class_name, std::string_view method, CodeOwner code_owner)
    : owner(code_owner) {
  const std::string_view type = simple_name(class_name);
  unsigned marks = class_name.starts_with("jdk.jfr.internal.") ? unsigned{kRecorder} : 0U;
  for (const MarkedMethod& marked : kMarkedMethods) {
    if (matches_glob(marked.method, method) && matches_glob(marked.type, type)) marks |= marked.mark;
  }
  marks |= marks_by_words(type, method) & (owner == CodeOwner::kJdk ? unsigned{kClient} : ~0U);
  bits = static_cast<uint16_t>(marks);
}

void WaitingStack::add(Marks frame) {
  constexpr int kNearFrames = 4;
  unsigned marks = frame.bits;
  if (foreign_frames_ >= kNearFrames) marks &= ~kNearMarks;
  // Further out, a thread that helps with other work while it waits may well be busy.
  if (working_frames_ > 0) marks &= ~unsigned{kHasNoWork | kAwaitsResult};
  bits_ |= marks;
  ++frames_;
  if (frame.owner == CodeOwner::kJdk) return;
  if (foreign_frames_++ == 0 && frame.owner != CodeOwner::kLibrary && has(kTakesFromQueue))
    bits_ |= kOwnCodeTakes;
  if (frame.owner != CodeOwner::kLibrary && (frame.bits & kOnlyWaits) == 0) ++working_frames_;
}

Activity WaitingStack::refine(Activity activity) const {
  // A queue that a request takes from is a pool that the application built itself.
  const bool borrows = has(kBorrows) || (has(kOwnCodeTakes) && has(kServesRequest));
  return activity == Activity::kSignal && borrows && !has(kHasNoWork) ? Activity::kPool : activity;
}

// A server's peers connect from passing ports, each from its own.
bool WaitingStack::awaits_request(std::string_view thread_name, Peers peers) const {
  if (has(kClient) || peers == Peers::kAService) return false;
  return peers == Peers::kManyPassingPorts || has(kServer) ||
         holds_word(to_lower_ascii(thread_name), {"server", "accept", "listen", "rmi tcp connection"});
}

bool WaitingStack::is_idle(Activity activity, std::string_view thread_name, Peers peers) const {
  // A loop that awaits work lies near the bottom of its stack, where a request has many frames below it.
  constexpr int kLoopFrames = 3;
  constexpr int kLibraryLoopFrames = 8;
  const bool is_jdk_thread = frames_ > 0 && foreign_frames_ == 0 && !is_truncated_;
  if (is_jdk_thread && has(kRecorder)) return true;
  const bool may_be_idle = activity == Activity::kSignal || activity == Activity::kSleep ||
                           activity == Activity::kSocketRead || activity == Activity::kInNative;
  if (!may_be_idle || has(kServesRequest)) return false;
  if (has(kHasNoWork) || is_jdk_thread) return true;
  const bool is_shallow = !is_truncated_ && foreign_frames_ <= kLibraryLoopFrames;
  if (activity == Activity::kSocketRead || activity == Activity::kInNative) {
    return awaits_request(thread_name, peers) ||
           (frames_ > 0 && is_shallow && working_frames_ == 0 && !has(kClient));
  }
  if (!is_shallow || has(kAwaitsResult)) return false;
  return working_frames_ <= (has(kTakesFromQueue | kAwaitsCondition) ? kLoopFrames : 1);
}

}  // namespace jfr
