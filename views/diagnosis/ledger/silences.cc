// Finds the waits that had not ended when the recording did. A JVM records a wait only at its end, so the
// evidence is a thread that a dump or native samples show in a wait, and that gave no sign of life
// afterwards.
#include <algorithm>
#include <set>

#include "views/analysis/samples/blame.h"
#include "views/analysis/samples/function_namer.h"
#include "views/diagnosis/ledger/books.h"

namespace jfr::diagnosis {
namespace {

analysis::Sample row_of_dumped(const analysis::DumpedThread& thread, const Books::Closing& closing,
                               std::map<std::string_view, analysis::Sample>& known) {
  analysis::Samples& samples = closing.samples;
  const auto [row, is_new] = known.try_emplace(thread.stack);
  if (is_new) {
    std::vector<analysis::FrameId> frames;
    std::string_view lines = thread.stack;
    while (const std::optional<analysis::DumpedFrame> frame = analysis::DumpedFrame::take(lines)) {
      analysis::ProfileFunction function = analysis::java_class(frame->type, closing.own_code);
      (function.name += '.') += frame->method;
      frames.push_back(
          samples.stacks.add_frame(samples.stacks.add_function(std::move(function)), frame->line()));
    }
    const model::RestFinder::Wait wait = thread.wait();
    row->second = {.stack = samples.stacks.add_stack(frames, false),
                   .subject = thread.awaited.type.empty()
                                  ? analysis::kNoId
                                  : samples.classes.add(std::string(thread.awaited.type)),
                   .context = samples.contexts.add({wait.shape}),
                   .activity = wait.activity};
  }
  const bool is_unnamed = thread.is_virtual && thread.name == analysis::kUnnamedVirtualThread;
  row->second.thread = samples.threads.add(
      {std::string(thread.name), closing.jvm, is_unnamed ? 0 : thread.id, thread.is_virtual});
  return row->second;
}

}  // namespace

std::vector<Books::Silence> Books::find_silences(const Closing& closing) {
  const int64_t end = closing.time.end_nanos();
  // A thread that has given no sign at all is known to be silent only since the last gap in the recording.
  // Chunks whose times were corrected by their ticks lie some milliseconds apart, which is no gap.
  int64_t begin = end;
  const auto& periods = closing.time.periods();
  for (auto at = periods.rbegin(); at != periods.rend() && seconds_between(at->second, begin) < 0.05; ++at)
    begin = at->first;
  int64_t last_virtual_sign = begin;
  for (const auto& [id, trail] : trails_) {
    if (trail.is_virtual) last_virtual_sign = std::max(last_virtual_sign, trail.signs.end);
  }
  std::vector<Silence> silences;
  std::map<std::string_view, analysis::Sample> rows;
  std::set<const Trail*> dumped;
  const analysis::ThreadDump* dump = closing.dumps.last();
  for (const analysis::DumpedThread& thread :
       dump == nullptr ? std::span<const analysis::DumpedThread>() : dump->threads()) {
    const analysis::Sample row = row_of_dumped(thread, closing, rows);
    if (row.activity == model::Activity::kRunning) continue;
    Trail& trail = trail_of(row.thread);
    int64_t since = std::max({begin, trail.signs.end, census.life_of(thread.id, thread.name).period.start});
    // Native samples are signs of life too, unless they are of the call in which the dump shows the thread.
    if (trail.in_call.count > 0)
      since = std::max(since, thread.state == "RUNNABLE" ? trail.last_call_end : trail.in_call.end);
    if (thread.carried_id != 0)
      since = std::max({since, last_virtual_sign, dump->pinned_perhaps_since(thread).value_or(end)});
    const std::optional<int64_t> still = closing.dumps.still_since(thread);
    if (seconds_between(since, dump->nanos()) < 1 || (!still && closing.dumps.has_run_since(thread, since)))
      continue;
    dumped.insert(&trail);
    const bool is_still = still && seconds_between(*still, dump->nanos()) >= kLeastSilenceSeconds;
    silences.push_back({row, &trail, {.period = {since, end}, .dumped = &thread, .is_certain = is_still}});
  }
  std::map<int64_t, Silence> in_calls;  // By thread.
  for (auto& [id, trail] : trails_) {
    const Tally& call = trail.in_call;
    if (call.count < 3 || trail.is_virtual || dumped.contains(&trail)) continue;
    // The sampler takes threads in turn, so each thread's samples are rare but evenly spaced.
    const double usual_gap = call.sum / static_cast<double>(call.count);
    if (seconds_between(call.end, end) <= 1 + 3 * usual_gap)
      in_calls[id] = {trail.call, &trail, {.period = {std::max(call.begin, trail.signs.end), end}}};
  }
  for (const auto& [id, silence] : in_calls) silences.push_back(silence);
  return silences;
}

// Virtual threads leave too few signs for their silence to tell anything, so only what the dumps saw is
// booked: the queues, and the calls that hardly any thread left.
void Books::book_virtual_threads(const Closing& closing, std::vector<uint32_t>& accounts) {
  const analysis::ThreadDump* dump = closing.dumps.last_virtual();
  if (dump == nullptr) return;
  const double interval = dump->seconds_since_earlier_look();
  const int64_t earlier_look = saturate_nanos(WideNanos{dump->nanos()} - truncate_to_long(interval * 1e9));
  std::map<uint32_t, int64_t> last_signs;  // By group.
  for (const auto& [id, trail] : trails_) {
    int64_t& last = last_signs[trail.group];
    last = std::max(last, trail.signs.end);
  }
  // Recorded I/O events at a site tell better than a dump whether its waits are idle time, and who the peer
  // is.
  std::map<std::tuple<uint32_t, analysis::FrameId, model::Activity>, uint32_t> contexts;
  for (const Account& account : ledger_.accounts) {
    if (account.basis == Basis::kEvents && model::is_io(account.row.activity))
      contexts.try_emplace({account.pool, account.site, account.row.activity}, account.row.context);
  }
  std::map<std::string_view, analysis::Sample> rows;
  for (const analysis::DumpedThread& thread : dump->threads()) {
    if (!thread.is_virtual) continue;
    analysis::Sample row = row_of_dumped(thread, closing, rows);
    if (row.activity == model::Activity::kRunning || row.activity == model::Activity::kSleep) continue;
    const uint32_t group = trail_of(row.thread).group;
    const auto recorded = contexts.find({group, analysis::charged_frame(closing.samples, row), row.activity});
    if (recorded != contexts.end()) row.context = recorded->second;
    const model::RestFinder::Verdict verdict =
        closing.samples.rests[closing.jvm].judge(analysis::wait_in(closing.samples, row), row.thread);
    const analysis::DumpedThread::Turnover& turnover = thread.turnover;
    const bool is_queue =
        model::is_contention(verdict.activity) || verdict.activity == model::Activity::kPool;
    // Threads that make short calls in a loop are also at the same place in every dump. Unlike stuck threads,
    // they give signs of life, and no new threads join them.
    const bool is_stuck = turnover.mean_wait(interval) >= kLeastSilenceSeconds &&
                          (turnover.started > 0 || last_signs[group] < earlier_look);
    const int64_t threads =
        interval > 0 ? std::min(thread.count, turnover.stayed + turnover.left) : thread.count;
    if (verdict.is_rest || !(is_queue || is_stuck) || threads == 0) continue;
    const Period period{
        std::max(closing.time.begin_nanos(),
                 std::min(earlier_look, closing.dumps.still_since(thread).value_or(earlier_look))),
        dump->nanos()};
    // Before the previous dump, only the oldest thread is known to have waited here.
    const double seconds = static_cast<double>(threads - 1) * interval +
                           std::max(seconds_between(period.start, period.end), 0.0);
    Tally tally = Tally::of(period.start, std::max(period.start, period.end), seconds);
    tally.count = threads;
    accounts.push_back(book(row, Basis::kSilence, tally));
    ledger_.hangs.push_back(
        {.thread = row.thread, .period = {tally.begin, tally.end}, .dumped = &thread, .others = threads - 1});
  }
}

// In a dump, many short waits look the same as one long one. So the threads at a site count as hung only if
// they stopped giving their usual signs of life, or are too many and silent too long for short waits to
// explain it.
std::vector<uint32_t> Books::book_silences(const Closing& closing) {
  constexpr double kLeastMissingSigns = 10;
  constexpr double kLeastThreadSeconds = 30;
  struct Place {
    std::vector<Silence> silences;
    double missing_signs = 0;
    double seconds = 0;
  };
  const model::RestFinder& rests = closing.samples.rests[closing.jvm];
  std::map<std::pair<uint32_t, analysis::FrameId>, Place> places;
  for (const Silence& silence : find_silences(closing)) {
    Place& place = places[{silence.trail->group, analysis::charged_frame(closing.samples, silence.row)}];
    const Tally& signs = silence.trail->signs;
    const double seconds = seconds_between(silence.hang.period.start, silence.hang.period.end);
    if (signs.count > 1)
      place.missing_signs +=
          seconds * static_cast<double>(signs.count) /
          std::max(closing.time.seconds_in({signs.begin, signs.end}), kLeastSilenceSeconds);
    place.seconds += seconds;
    place.silences.push_back(silence);
  }
  const bool records_waits =
      closing.settings.was_on("jdk.ThreadPark") || closing.settings.was_on("jdk.NativeMethodSample");
  std::vector<uint32_t> accounts;
  for (auto& [key, place] : places) {
    const bool fell_silent = place.missing_signs >= kLeastMissingSigns;
    const bool are_many = records_waits && place.silences.size() > 1 && place.seconds >= kLeastThreadSeconds;
    const bool is_long = std::ranges::any_of(place.silences, [](const Silence& silence) {
      return seconds_between(silence.hang.period.start, silence.hang.period.end) >= kLeastSilenceSeconds;
    });
    for (auto& [row, trail, hang] : place.silences) {
      const bool is_rest = rests.judge(analysis::wait_in(closing.samples, row), row.thread).is_rest;
      const bool is_held_up =
          hang.dumped != nullptr && (hang.dumped->blocker != nullptr || hang.dumped->carried_id != 0);
      const bool is_hung = is_long && (fell_silent || are_many || is_held_up || hang.is_certain);
      // A deadlocked thread is hung however short the recording is.
      const bool is_deadlocked = hang.dumped != nullptr && hang.dumped->is_deadlocked;
      if (!is_rest && !is_hung && !is_deadlocked) continue;
      const auto [start, end] = hang.period;
      end_call(*trail, start);
      hang.thread = row.thread;
      hang.fell_silent = fell_silent;
      hang.is_certain |= fell_silent && hang.dumped != nullptr;
      accounts.push_back(book(row, Basis::kSilence, Tally::of(start, end, seconds_between(start, end))));
      ledger_.hangs.push_back(hang);
    }
  }
  book_virtual_threads(closing, accounts);
  return accounts;
}

}  // namespace jfr::diagnosis
