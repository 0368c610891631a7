#include "views/dumps/thread_dump.h"

#include <algorithm>
#include <map>

#include "libformat/base/text/strings.h"
#include "libformat/model/stable_names.h"
#include "libformat/model/waits.h"

namespace jfr {
namespace {

std::string_view take_dump_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line.ends_with('\r') ? line.substr(0, line.size() - 1) : line;
}

// Empty unless both are there.
std::string_view text_between(std::string_view text, std::string_view before, std::string_view after) {
  const size_t begin = text.find(before);
  if (begin == std::string_view::npos) return {};
  text.remove_prefix(begin + before.size());
  const size_t end = text.find(after);
  return end == std::string_view::npos ? std::string_view() : text.substr(0, end);
}

// From "\t- locked <0x00000000f01a84e8> (a java.lang.Object)".
DumpedLock lock_in(std::string_view line) {
  return {text_between(line, "<", ">"), text_between(line, "(a ", ")")};
}

// "\tat java.lang.Thread.run(java.base@17/Thread.java:840)".
struct DumpedFrame {
  // Nothing at the end of the stack.
  static std::optional<DumpedFrame> take(std::string_view& stack) {
    while (!stack.empty()) {
      const std::string_view line = take_dump_line(stack);
      if (!line.starts_with("\tat ")) continue;
      const std::string_view name = line.substr(4, line.find('(') - 4);
      const size_t dot = name.rfind('.');
      if (dot != std::string_view::npos)
        return DumpedFrame{name.substr(0, dot), name.substr(dot + 1), line.substr(4 + name.size())};
    }
    return std::nullopt;
  }

  std::string label() const {
    const std::string_view line = text_between(source, ":", ")");
    return without_addresses(type) + '.' + std::string(method) +
           (line.empty() ? "" : ':' + std::string(line));
  }
  bool operator==(const DumpedFrame&) const = default;

  std::string_view type;
  std::string_view method;
  std::string_view source;
};

// A socket's reader may be parked or in a poll, a few of the JDK's frames deep.
std::optional<Activity> activity_of_io(std::string_view stack) {
  while (const std::optional<DumpedFrame> frame = DumpedFrame::take(stack)) {
    if (usual_owner(frame->type) != CodeOwner::kJdk) break;
    const bool is_socket = frame->type.find("Socket") != std::string_view::npos;
    if (!is_socket && frame->type.find("File") == std::string_view::npos) continue;
    if (frame->method == "read") return is_socket ? Activity::kSocketRead : Activity::kFileRead;
    if (frame->method == "write") return is_socket ? Activity::kSocketWrite : Activity::kFileWrite;
  }
  return std::nullopt;
}

WaitingStack waiting_stack_of(std::string_view stack, const OwnCode& own_code) {
  WaitingStack waiting;
  while (const std::optional<DumpedFrame> frame = DumpedFrame::take(stack))
    waiting.add(
        {frame->type, frame->method, std::max(own_code.owner_of(frame->type), usual_owner(frame->type))});
  return waiting;
}

// "\"main\" #1 [9218] prio=5 os_prio=0 cpu=225.01ms elapsed=30.80s tid=0x7fbd207c4e40 nid=9218 runnable".
std::optional<DumpedThread> thread_in_heading(std::string_view line) {
  const size_t end_of_name = line.rfind("\" #");
  if (!line.starts_with('"') || end_of_name == std::string_view::npos || end_of_name == 0)
    return std::nullopt;
  const std::string_view rest = line.substr(end_of_name);
  DumpedThread thread{.name = line.substr(1, end_of_name - 1),
                      .id = parse_integer(text_between(rest, "#", " ")).value_or(0)};
  // The decimal mark follows the JVM's locale.
  std::string cpu(text_between(rest, " cpu=", "ms"));
  std::erase_if(cpu, [](char c) { return c == '.' || c == ','; });
  if (const std::optional<int64_t> hundredths = parse_integer(cpu))
    thread.cpu_seconds = static_cast<double>(*hundredths) / 1e5;
  return thread;
}

}  // namespace

std::string DumpedThread::place(const OwnCode& own_code) const {
  std::optional<DumpedFrame> best;
  std::pair best_rank(CodeOwner::kJdk, true);
  std::string_view rest = stack;
  while (const std::optional<DumpedFrame> frame = DumpedFrame::take(rest)) {
    const bool only_pauses = state.ends_with("WAITING") && is_pause(frame->method);
    const std::pair rank(owner_for_blame(own_code.owner_of(frame->type), only_pauses),
                         is_core_class(frame->type));
    if (best && rank >= best_rank) continue;
    best = frame;
    best_rank = rank;
  }
  return best ? best->label() : "";
}

Activity DumpedThread::activity(const OwnCode& own_code) const {
  if (state == "BLOCKED") return Activity::kMonitor;
  std::string_view rest = stack;
  const std::optional<DumpedFrame> top = DumpedFrame::take(rest);
  if (!top || top->source.find("Native Method") == std::string_view::npos) return Activity::kRunning;
  if (const std::optional<Activity> io = activity_of_io(stack)) return *io;
  if (state == "RUNNABLE") return Activity::kInNative;
  if (top->method.starts_with("sleep")) return Activity::kSleep;
  return waiting_stack_of(stack, own_code).refine(activity_of_park(awaited.type));
}

std::string DumpedThread::lock_name() const {
  // A class's own monitor is "java.lang.Class for shop.Cart".
  const std::string_view type = simple_name(awaited.type);
  return std::string(state == "BLOCKED" ? type : type.substr(0, type.find('$')));
}

std::string DumpedThread::describe_activity(const OwnCode& own_code) const {
  const Activity what = activity(own_code);
  return is_contention(what) ? "waiting for a lock" + (awaited.type.empty() ? "" : " (" + lock_name() + ')')
         : what == Activity::kPool   ? "waiting for a pool"
         : what == Activity::kSignal ? "waiting for another thread"
                                     : std::string(activity_text(what));
}

bool DumpedThread::is_idle(const OwnCode& own_code) const {
  // The thread that stops a recording is the one that takes the dump.
  std::string_view rest = stack;
  if (const std::optional<DumpedFrame> top = DumpedFrame::take(rest);
      top && top->type.starts_with("jdk.jfr."))
    return true;
  // A pipe or a terminal that has nothing to say is read like a file.
  const Activity what = activity(own_code);
  return waiting_stack_of(stack, own_code)
      .is_idle(what == Activity::kFileRead ? Activity::kInNative : what, name);
}

int DumpedThread::frames_outside_jdk() const {
  int count = 0;
  std::string_view rest = stack;
  while (const std::optional<DumpedFrame> frame = DumpedFrame::take(rest))
    count += usual_owner(frame->type) != CodeOwner::kJdk ? 1 : 0;
  return count;
}

bool DumpedThread::has_same_frames(const DumpedThread& other) const {
  if (stack == other.stack) return true;
  for (std::string_view mine = stack, theirs = other.stack;;) {
    const std::optional<DumpedFrame> frame = DumpedFrame::take(mine);
    if (frame != DumpedFrame::take(theirs)) return false;
    if (!frame) return true;
  }
}

ThreadDump::ThreadDump(std::string text, int64_t time) : text_(std::move(text)), nanos_(time) {
  const std::string_view all = text_;
  const size_t report = std::min(all.find("\nFound one Java-level deadlock:"), all.size());
  read_threads(all.substr(0, report));
  find_blockers(all.substr(report));
  find_deadlocks();
}

void ThreadDump::read_threads(std::string_view text) {
  while (!text.empty()) {
    std::optional<DumpedThread> thread = thread_in_heading(take_dump_line(text));
    if (!thread) continue;
    const std::string_view body = text;
    while (text.starts_with('\t') || text.starts_with(' ')) {
      const std::string_view line = take_dump_line(text);
      if (line.starts_with("\tat ")) continue;
      if (constexpr std::string_view kState = "   java.lang.Thread.State: "; line.starts_with(kState)) {
        thread->state = line.substr(kState.size(), line.find(' ', kState.size()) - kState.size());
      } else if (line.starts_with("\t- waiting ") || line.starts_with("\t- parking ")) {
        thread->awaited = lock_in(line);
      }
    }
    thread->stack = body.substr(0, body.size() - text.size());
    if (thread->stack.find("\tat ") != std::string_view::npos) threads_.push_back(*thread);
  }
  std::stable_sort(threads_.begin(), threads_.end(),
                   [](const auto& a, const auto& b) { return a.id < b.id; });
}

void ThreadDump::find_blockers(std::string_view deadlock_report) {
  if (deadlock_report.empty() && std::none_of(threads_.begin(), threads_.end(),
                                              [](const auto& thread) { return thread.state == "BLOCKED"; }))
    return;
  std::map<std::string_view, const DumpedThread*> holders;  // By address.
  std::map<std::string_view, const DumpedThread*> waiting;  // By name.
  for (const DumpedThread& thread : threads_) {
    if (!thread.awaited.address.empty()) waiting.emplace(thread.name, &thread);
    for (std::string_view rest = thread.stack; !rest.empty();) {
      const std::string_view line = take_dump_line(rest);
      // Object.wait() has let go of a monitor that its caller is said to have locked.
      if (line.starts_with("\t- locked ") && lock_in(line).address != thread.awaited.address)
        holders[lock_in(line).address] = &thread;
    }
  }
  // Only the JVM's report of a deadlock says who holds a lock of java.util.concurrent.
  std::map<std::string_view, const DumpedThread*> owners;
  for (std::string_view address; !deadlock_report.empty();) {
    const std::string_view line = take_dump_line(deadlock_report);
    if (constexpr std::string_view kHeldBy = "  which is held by \""; line.starts_with(kHeldBy)) {
      const auto owner = waiting.find(line.substr(kHeldBy.size(), line.size() - kHeldBy.size() - 1));
      if (owner != waiting.end() && !address.empty()) owners[address] = owner->second;
    }
    address = text_between(line, "waiting for ownable synchronizer ", ",");
  }
  for (DumpedThread& thread : threads_) {
    const auto& known = thread.state == "BLOCKED" ? holders : owners;
    const auto holder = known.find(thread.awaited.address);
    if (holder != known.end() && !thread.awaited.address.empty()) thread.blocker = holder->second;
  }
}

void ThreadDump::find_deadlocks() {
  constexpr size_t kNone = SIZE_MAX;
  struct Visit {
    const DumpedThread* from = nullptr;
    size_t deadlock = kNone;
  };
  std::vector<Visit> visits(threads_.size());
  const auto visit_of = [&](const DumpedThread* thread) -> Visit& {
    return visits[static_cast<size_t>(thread - threads_.data())];
  };
  for (const DumpedThread& start : threads_) {
    std::vector<const DumpedThread*> path;
    const DumpedThread* at = &start;
    for (; at != nullptr && visit_of(at).from == nullptr; at = at->blocker) {
      visit_of(at).from = &start;
      path.push_back(at);
    }
    if (at == nullptr || path.empty()) continue;
    const auto circle = std::find(path.begin(), path.end(), at);
    const size_t number = circle != path.end() ? deadlocks_.size() : visit_of(at).deadlock;
    if (number == kNone) continue;
    for (const DumpedThread* thread : path) visit_of(thread).deadlock = number;
    if (circle != path.end()) {
      std::rotate(circle, std::min_element(circle, path.end()), path.end());
      deadlocks_.push_back({{circle, path.end()}});
    }
    deadlocks_[number].behind.insert(deadlocks_[number].behind.end(), path.begin(), circle);
  }
}

const DumpedThread* ThreadDump::find(int64_t id) const {
  const auto at = std::partition_point(threads_.begin(), threads_.end(),
                                       [&](const DumpedThread& thread) { return thread.id < id; });
  return at != threads_.end() && at->id == id ? &*at : nullptr;
}

}  // namespace jfr
