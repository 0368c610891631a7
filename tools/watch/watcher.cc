#include "tools/watch/watcher.h"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>

#include "libformat/base/os/system.h"

namespace jfr::tools {
namespace {

// Diagnoses may use 1% of a core. An urgent one may use the next minute's share in advance.
constexpr int kWatchedTimePerCpuTime = 100;
constexpr std::chrono::seconds kMostBorrowedTime{60};
constexpr std::chrono::seconds kLongestDiagnosisInterval{15};
// An episode must last for some seconds to be a warning.
constexpr std::chrono::seconds kUrgencyAfterChange{4};

bool rests_on_thread_dumps(const WatchedFinding& watched) {
  const diagnosis::Finding& finding = watched.finding();
  return watched.state != WatchedFinding::kEnded &&
         (finding.began_unseen || finding.kind == diagnosis::FindingKind::kStuckThreads ||
          finding.kind == diagnosis::FindingKind::kDeadlock);
}

}  // namespace

Watcher::Watcher(input::LiveRecording& recording, WindowPlan plan, WatchedThreadDumps::Take take_thread_dump,
                 Diagnostics& diagnostics, std::function<void(const present::Gathered&)> observe)
    : recording_(recording),
      plan_(std::move(plan)),
      diagnostics_(diagnostics),
      observe_(std::move(observe)),
      reader_(recording.feed().name(), diagnostics),
      pulse_(plan_.nanos),
      thread_dumps_(std::move(take_thread_dump), plan_.nanos) {
  recording.set_amender([this](const input::ChunkImage& chunk, bool is_newest) {
    return thread_dumps_.added_to(chunk, is_newest);
  });
}

void Watcher::take(const input::Flush& flush) {
  const reader::ChunkHeader& header = flush.chunk.header();
  flushed_ = {flushed_ ? flushed_->start : header.start_nanos, header.end_nanos()};
  has_news_ = true;
  // Findings from before the watch began are not reported, unless they are still going on.
  if (flush.is_history)
    tracker_.ignore_until(saturate_nanos(WideNanos{header.end_nanos()} - kNanosPerSecond));
  input::Flush with_history = flush;
  with_history.is_history = false;
  reader_.read(with_history,
               [&](const reader::ChunkPtr& chunk, Bytes records) { pulse_.read(*chunk, records); });
  if (pulse_.has_jumped()) urgent_until_ = std::chrono::steady_clock::now() + kUrgencyAfterChange;
}

std::vector<WatchedFinding> Watcher::advance() {
  if (!flushed_) return {};
  if (recording_.takes_more() &&
      thread_dumps_.take_if_due(pulse_, *flushed_, std::ranges::any_of(findings(), rests_on_thread_dumps))) {
    recording_.catch_up();  // A dump can take seconds.
    urgent_until_ = std::chrono::steady_clock::now() + kUrgencyAfterChange;
    return diagnose();
  }
  return is_diagnosis_due() ? diagnose() : std::vector<WatchedFinding>();
}

std::vector<WatchedFinding> Watcher::finish() {
  return has_news_ ? diagnose() : std::vector<WatchedFinding>();
}

bool Watcher::is_diagnosis_due() const {
  const Time now = std::chrono::steady_clock::now();
  // Before the first thread dump, a JVM whose threads are stuck would look healthy.
  if (!WatchedThreadDumps::is_long_enough_for_a_dump(*flushed_)) return false;
  // A JVM that writes a great deal flushes more often than once a second.
  if (!has_news_ || now - last_diagnosis_ < std::chrono::milliseconds(500)) return false;
  const bool is_urgent = now < urgent_until_ || tracker_.has_candidates();
  return now + (is_urgent ? kMostBorrowedTime : std::chrono::seconds()) >= paid_until_ ||
         now - last_diagnosis_ >= kLongestDiagnosisInterval;
}

std::unique_ptr<input::Input> Watcher::open(std::vector<input::ChunkImage> window) {
  std::unique_ptr<input::Input> input =
      open_window(std::move(window), plan_, recording_.feed().name(), silence_);
  redactor_.watch(*input);
  return input;
}

std::vector<WatchedFinding> Watcher::diagnose() {
  has_news_ = false;
  const std::clock_t cpu_before = std::clock();
  std::vector<WatchedFinding> changes;
  try {
    // Only a finding on slow events looks at requests, and a small sample serves it.
    present::Report report = present::make_report(
        *open(chunks()),
        {.has_answers = false, .requests = {.most = 4000, .takes_stretches = false}, .meanwhile = observe_});
    const analysis::RecordedTime& time = report.samples.coverage.time;
    diagnosis_ = std::make_shared<const diagnosis::Diagnosis>(std::move(report.diagnosis));
    changes = tracker_.update(diagnosis_, {time.begin_nanos(), time.end_nanos()});
    has_failed_ = false;
  } catch (const Error& error) {
    // The next diagnosis may succeed, once the window has moved past the faulty data.
    diagnosis_ = nullptr;
    if (!std::exchange(has_failed_, true))
      diagnostics_.warning(fmt::format("could not diagnose the latest minutes: {}", error.what()));
  }
  os::release_freed_memory();
  const std::chrono::duration<double> cost(static_cast<double>(std::clock() - cpu_before) / CLOCKS_PER_SEC);
  last_diagnosis_ = std::chrono::steady_clock::now();
  paid_until_ = std::min(std::max(paid_until_, last_diagnosis_) +
                             std::chrono::duration_cast<Time::duration>(cost * kWatchedTimePerCpuTime),
                         last_diagnosis_ + kMostBorrowedTime + kLongestDiagnosisInterval);
  return changes;
}

}  // namespace jfr::tools
