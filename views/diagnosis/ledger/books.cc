#include "views/diagnosis/ledger/books.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "views/analysis/samples/blame.h"

namespace jfr::diagnosis {
namespace {

double nanos_as_seconds(int64_t nanos) { return static_cast<double>(nanos) / 1e9; }

Tally tally_of(const analysis::Sample& row, double amount) {
  Tally tally = Tally::of(row.time, row.end(), amount);
  tally.count = row.weight.events;
  return tally;
}

// Rounds the time to the step of the text report. The page has finer times, but must give the same findings.
Tally coarse_tally_of(const analysis::Sample& row, double amount) {
  Tally tally = tally_of(row, amount);
  tally.begin = tally.end = row.time - row.time % analysis::ChunkRows::kStep;
  tally.rounding_nanos = analysis::ChunkRows::kStep;
  return tally;
}

// An event loop calls its selector near the bottom of the stack, whereas a blocking client calls one from
// deep inside a request. A frozen user interface may never be seen in its loop, so the JDK's thread name
// counts too.
bool is_event_loop(const BookedPool& pool, const Ledger& ledger) {
  constexpr int kDeepestLoop = 6;
  const bool only_selects = !pool.rests.empty() && std::ranges::all_of(pool.rests, [&](const Account* rest) {
    const model::WaitShape& shape = ledger.context_of(*rest).shape;
    return shape.has(model::WaitShape::kSelects) && shape.depth <= kDeepestLoop;
  });
  return only_selects || (pool.marks & model::WaitShape::kInEventLoop) != 0 ||
         pool.name.starts_with("AWT-EventQueue") || pool.name == "JavaFX Application Thread";
}

}  // namespace

Books::Trail& Books::trail_of(uint32_t thread) {
  const uint32_t place = trail_places_.insert(thread, static_cast<uint32_t>(trails_by_place_.size()));
  if (place == trails_by_place_.size()) {
    const analysis::SampledThread& named = ledger_.tables->threads[thread];
    trails_by_place_.push_back(&trails_[named.id > 0 ? named.id : -int64_t{thread}]);
    trails_by_place_.back()->group = census.life_of(named.id, named.name, named.is_virtual).group;
    trails_by_place_.back()->is_virtual = named.is_virtual;
  }
  return *trails_by_place_[place];
}

// Each stack of a wait gets its own account. Other samples have too many stacks for that, so their accounts
// go by site and kind of work.
uint32_t Books::book(const analysis::Sample& row, Basis basis, const Tally& tally, double pace_seconds,
                     uint32_t work) {
  const analysis::StackTable& stacks = ledger_.tables->stacks;
  const analysis::FrameId site = analysis::charged_frame(*ledger_.tables, row);
  const uint32_t group = trail_of(row.thread).group;
  const uint32_t owner = row.owner == analysis::kNoId ? analysis::kNoId : trail_of(row.owner).group;
  const int pace = std::bit_width(static_cast<uint64_t>(std::clamp(pace_seconds * 1e3, 0.0, 1e9)));
  const bool keeps_stack = row.context != analysis::kNoId;
  uint64_t key = static_cast<uint64_t>(row.activity) | static_cast<uint64_t>(basis) << 8 |
                 static_cast<uint64_t>(pace) << 16;
  for (const auto& [high, low] : {std::pair(keeps_stack ? row.stack : site, group),
                                  std::pair(row.subject, owner), std::pair(row.context, work)})
    key = mix_hash(key) ^ (uint64_t{high} << 32 | low);
  const uint32_t place = places_.insert(mix_hash(key), static_cast<uint32_t>(ledger_.accounts.size()));
  if (place == ledger_.accounts.size()) {
    Account& fresh = ledger_.accounts.emplace_back(Account{row, group, owner, site, work});
    fresh.row.weight = {};
    fresh.basis = basis;
    fresh.pace_seconds = pace == 0 ? 0 : std::ldexp(1e-3, pace - 1);
    leads_.push_back(0);
  }
  Account& account = ledger_.accounts[place];
  account.series.add(tally);
  account.row.is_throttled |= row.is_throttled;
  ++entries_;
  ledger_.events += tally.count;
  if (stacks.stacks()[row.stack].is_truncated) ledger_.truncated_events += tally.count;
  // A Boyer-Moore majority vote keeps, as the account's example, a stack with the most common top method.
  const auto top_of = [&](analysis::StackId stack) {
    const std::span<const analysis::FrameId> frames = stacks.outline_of(stack);
    return frames.empty() ? analysis::kNoId : stacks.frames()[frames[0]].function;
  };
  if (row.activity <= model::Activity::kRunning &&
      (leads_[place] += top_of(row.stack) == top_of(account.row.stack) ? 1 : -1) < 0) {
    account.row.stack = row.stack;
    leads_[place] = 1;
  }
  return place;
}

// A thread ran without a break for as long as the sampler kept finding it.
void Books::book_running(std::span<const analysis::Sample> rows, const WorkFinder& work) {
  constexpr int64_t kLongestGapNanos = 65 * kNanosPerMilli;
  std::vector<Period> stretches;
  std::vector<uint32_t> stretch_of_row;
  stretch_of_row.reserve(rows.size());
  KeyMap places;
  std::vector<uint32_t> latest;  // Each thread's stretch.
  for (const analysis::Sample& row : rows) {
    const uint32_t place = places.insert(row.thread, static_cast<uint32_t>(latest.size()));
    if (place == latest.size()) latest.push_back(analysis::kNoId);
    uint32_t& stretch = latest[place];
    if (stretch == analysis::kNoId || row.time < stretches[stretch].start ||
        WideNanos{row.time} - stretches[stretch].end > kLongestGapNanos) {
      stretch = static_cast<uint32_t>(stretches.size());
      stretches.push_back({row.time, row.time});
    }
    stretches[stretch].end = std::max(stretches[stretch].end, row.time);
    stretch_of_row.push_back(stretch);
  }
  for (size_t i = 0; i < rows.size(); ++i) {
    const Tally tally = tally_of(rows[i], nanos_as_seconds(rows[i].weight.nanos));
    const auto [start, end] = stretches[stretch_of_row[i]];
    // Runs are only short, notable or long, because each further class would make more accounts.
    const double seconds = seconds_between(start, end);
    book(rows[i], Basis::kSamples, tally,
         seconds >= kLongRunSeconds      ? kLongRunSeconds
         : seconds >= kNotableRunSeconds ? kNotableRunSeconds
                                         : 0,
         work.bits_of(rows[i].stack));
    ledger_.running_seconds.add(tally);
    Trail& trail = trail_of(rows[i].thread);
    trail.signs.add(tally);
    without_cpu_[trail.group].add(tally_of(rows[i], -tally.sum));
  }
}

// Books the thread's pending native samples up to `until` as short calls. Those after it belong to one long
// wait, which the caller books.
void Books::end_call(Trail& trail, int64_t until) {
  Tally calls = std::exchange(trail.in_call, {});
  const double share = calls.share_in({.end = until});
  if (calls.count == 0 || share == 0) return;
  calls.sum *= share;
  calls.end = std::min(calls.end, until);
  trail.last_call_end = calls.end;
  book(trail.call, Basis::kSamples, calls);
}

// Native samples show the calls that were too short for an event. Those inside a recorded wait add nothing.
void Books::book_native_calls(std::span<const analysis::Sample> rows,
                              std::span<const analysis::Sample> waits) {
  std::vector<analysis::Sample> samples;
  std::ranges::copy_if(rows, std::back_inserter(samples), [](const analysis::Sample& row) {
    return row.activity == model::Activity::kInNative;
  });
  const auto place_of = [](const analysis::Sample& row) { return std::pair(row.thread, row.time); };
  std::ranges::stable_sort(samples, {}, place_of);
  for (const analysis::Sample& wait : waits) {
    if (!model::is_io(wait.activity) || wait.weight.events > 1 || wait.weight.total < kNanosPerMilli)
      continue;
    if (Trail& trail = trail_of(wait.thread); trail.in_call.end >= wait.time) end_call(trail, wait.time);
    for (auto at = std::ranges::lower_bound(samples, place_of(wait), {}, place_of);
         at != samples.end() && at->thread == wait.thread && at->time < wait.end(); ++at)
      at->weight = {};
  }
  for (const analysis::Sample& row : samples) {
    if (row.weight.events == 0) continue;
    Trail& trail = trail_of(row.thread);
    if (row.stack != trail.call.stack || trail.in_call.begin < trail.signs.end) end_call(trail, INT64_MAX);
    trail.call = row;
    trail.in_call.add(tally_of(row, nanos_as_seconds(row.weight.nanos)));
  }
}

// Past the budget, every account's series is shortened by the same factor. A series keeps its spikes.
void Books::fit_budget() {
  constexpr size_t kMostPoints = 200'000;
  constexpr size_t kLeastOfAnAccount = 8;
  if (entries_ < std::max(kMostPoints, ledger_.accounts.size())) return;
  entries_ = 0;
  size_t points = 0;
  for (const Account& account : ledger_.accounts) points += account.series.points().size();
  if (points <= kMostPoints) return;
  for (Account& account : ledger_.accounts)
    account.series.shorten_to(
        std::max(kLeastOfAnAccount, account.series.points().size() * kMostPoints / points));
}

void Books::add(const analysis::ChunkRows& chunk, const WorkFinder& work) {
  ledger_.tables = &chunk.tables;
  for (const model::ProfileKind kind : chunk.replaced) {
    const bool is_cpu = kind == model::ProfileKind::kCpu;
    if (!is_cpu && kind != model::ProfileKind::kAlloc) continue;
    (is_cpu ? ledger_.running_seconds : ledger_.allocated_bytes) = Series();
    for (Account& account : ledger_.accounts) {
      if (is_cpu ? account.row.activity <= model::Activity::kRunning
                 : account.row.activity == model::Activity::kAllocating)
        account.series = Series();
    }
  }
  book_running(chunk[model::ProfileKind::kCpu], work);
  for (const analysis::Sample& row : chunk[model::ProfileKind::kWall]) {
    if (row.activity == model::Activity::kRunning)
      without_cpu_[trail_of(row.thread).group].add(tally_of(row, nanos_as_seconds(row.weight.nanos)));
  }
  for (const model::ProfileKind kind : {model::ProfileKind::kAlloc, model::ProfileKind::kExceptions}) {
    for (const analysis::Sample& row : chunk[kind]) {
      if (row.is_idle) continue;
      const Tally tally = coarse_tally_of(row, static_cast<double>(row.weight.total));
      book(row, Basis::kSamples, tally, 0, work.bits_of(row.stack));
      if (kind == model::ProfileKind::kAlloc) ledger_.allocated_bytes.add(tally);
      trail_of(row.thread).signs.add(tally);
    }
  }
  for (const analysis::Sample& row : chunk[model::ProfileKind::kWait]) {
    const double seconds = nanos_as_seconds(row.weight.total);
    const double each = seconds / static_cast<double>(row.weight.events);
    const Tally tally = each < 1e-3 ? coarse_tally_of(row, seconds) : tally_of(row, seconds);
    book(row, Basis::kEvents, tally, each, work.bits_of(row.stack));
    Tally sign = tally;
    sign.begin = sign.end;
    trail_of(row.thread).signs.add(sign);
  }
  book_native_calls(chunk[model::ProfileKind::kWall], chunk[model::ProfileKind::kWait]);
  fit_budget();
}

Ledger Books::close(const Closing& closing) && {
  ledger_.tables = &closing.samples;
  const std::vector<uint32_t> accounts_of_hangs = book_silences(closing);
  for (auto& [id, trail] : trails_) {
    end_call(trail, INT64_MAX);
    if (trail.signs.count > 0) ledger_.last_signs[id] = trail.signs.end;
  }
  for (const auto& [group, differences] : without_cpu_) {
    Account& account = ledger_.accounts.emplace_back(
        Account{.pool = group, .state = ThreadState::kRunnable, .basis = Basis::kSamples});
    for (const Tally& point : differences.points()) {
      if (point.sum > 0) account.series.add(Tally::of(point.begin, point.end, point.sum));
    }
  }
  for (size_t i = 0; i < accounts_of_hangs.size(); ++i)
    ledger_.hangs[i].account = &ledger_.accounts[accounts_of_hangs[i]];

  std::vector<uint32_t> pool_by_group;
  for (Pool& pool : census.make_pools(closing.time, pool_by_group))
    ledger_.pools.push_back({std::move(pool)});
  for (const auto& [id, trail] : trails_) ledger_.pool_by_thread[id] = pool_by_group[trail.group];
  const model::RestFinder& rests = closing.samples.rests[closing.jvm];
  for (Account& account : ledger_.accounts) {
    if (account.series.empty()) continue;
    account.pool = pool_by_group[account.pool];
    if (account.owner != analysis::kNoId) account.owner = pool_by_group[account.owner];
    BookedPool& pool = ledger_.pools[account.pool];
    const Tally total = account.series.total();
    const bool is_time = account.row.activity != model::Activity::kAllocating &&
                         account.row.activity != model::Activity::kThrowing;
    account.row.weight = {truncate_to_long(std::round(total.sum * (is_time ? 1e9 : 1))), total.count};
    if (!is_time) {
      (account.row.activity == model::Activity::kAllocating ? ledger_.allocations : ledger_.exceptions)
          .push_back(&account);
      continue;
    }
    if (account.row.context != analysis::kNoId) {
      const model::RestFinder::Wait wait = analysis::wait_in(closing.samples, account.row);
      const model::RestFinder::Verdict verdict = rests.judge(wait, account.row.thread);
      account.row.activity = verdict.activity;
      account.counterpart = verdict.counterpart;
      account.state = verdict.is_rest ? ThreadState::kRest : state_of_work(verdict.activity, wait.shape);
      pool.marks |= wait.shape.marks;
    }
    (account.state == ThreadState::kRest ? pool.rests : pool.work).push_back(&account);
    if (account.state == ThreadState::kRunning) ledger_.running.push_back(&account);
    if (account.is_wait()) ledger_.waits.push_back(&account);
  }
  for (BookedPool& pool : ledger_.pools) pool.is_event_loop = is_event_loop(pool, ledger_);
  std::erase_if(ledger_.hangs, [](const Hang& hang) { return hang.account->state == ThreadState::kRest; });
  return std::move(ledger_);
}

}  // namespace jfr::diagnosis
