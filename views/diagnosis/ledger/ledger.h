// Where the time of one JVM's threads went: thread-seconds by time, pool, state and site. Findings, answers
// and the page all read this.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "libformat/base/id_map.h"
#include "views/analysis/dumps/thread_dump.h"
#include "views/analysis/samples/samples.h"
#include "views/diagnosis/ledger/pools.h"
#include "views/diagnosis/ledger/thread_state.h"

namespace jfr::diagnosis {

enum class Basis : uint8_t {
  kEvents,
  kSamples,  // CPU time, and the calls that were too short for an event.
  kSilence,  // A wait that had not ended, from when its thread was last seen at work.
};

// The state of a thread in a wait or native call that is part of its work, and not idle time.
ThreadState state_of_work(model::Activity activity, const model::WaitShape& shape);

// The values besides 0 that Account::pace_seconds has for running threads.
inline constexpr double kNotableRunSeconds = 0.064;
inline constexpr double kLongRunSeconds = 0.256;

// What one thread pool did at one site in one way, such as "http-exec, blocked on a lock at Cart.add:12".
struct Account {
  bool is_wait() const { return state > ThreadState::kRest && state != ThreadState::kNative; }

  analysis::Sample row;  // A typical sample, with the weight of all the account's samples.
  uint32_t pool = 0;
  uint32_t owner = analysis::kNoId;  // The pool of the thread that held the monitor.
  analysis::FrameId site = analysis::kNoId;
  uint32_t work = 0;  // See WorkFinder.
  ThreadState state = ThreadState::kRunning;
  Basis basis = Basis::kEvents;
  model::Counterpart counterpart = model::Counterpart::kUnknown;
  // Each of its waits took from this long to twice as long, or each stretch of running at least this long.
  double pace_seconds = 0;
  Series series;  // In seconds, or else in bytes or exceptions.
};

using Accounts = std::vector<const Account*>;
using AccountTest = std::function<bool(const Account&)>;

Accounts accounts_where(const Accounts& accounts, const AccountTest& test);
Series series_of(const Accounts& accounts);
double amount_of(const Accounts& accounts, Period period = {});
double count_of(const Accounts& accounts, Period period = {});

// Groups the accounts by key. The group with the greatest amount in the period comes first.
template <class KeyOf>
std::vector<Accounts> group_accounts(const Accounts& accounts, Period period, const KeyOf& key_of) {
  std::map<std::decay_t<decltype(key_of(*accounts[0]))>, std::pair<double, Accounts>> groups;
  for (const Account* account : accounts) {
    const double amount = account->series.sum_in(period);
    if (amount <= 0) continue;
    auto& [sum, members] = groups[key_of(*account)];
    sum += amount;
    members.push_back(account);
  }
  std::multimap<double, Accounts*, std::greater<>> by_amount;
  for (auto& [key, group] : groups) by_amount.emplace(group.first, &group.second);
  std::vector<Accounts> ranked;
  for (const auto& [amount, members] : by_amount) ranked.push_back(std::move(*members));
  return ranked;
}

// The method to which the largest part of some accounts is charged.
struct Site {
  std::string code;   // With a line number if one line has over half. Empty without a stack trace.
  Accounts accounts;  // The first is the heaviest.
  double amount = 0;
  double share = 0;
};

// A pool with its accounts of time.
struct BookedPool : Pool {
  double busy_seconds(Period period = {}) const;
  // The thread-seconds for which its threads were alive, or the booked time if that is more.
  double capacity(Period period = {}) const;
  // The states add up to the capacity.
  SecondsByState seconds_by_state(double paused_share, Period period = {}) const;

  Accounts work;
  Accounts rests;
  uint32_t marks = 0;  // The WaitShape marks that any of its waits has.
  bool is_event_loop = false;
};

inline constexpr double kLeastSilenceSeconds = 4;

// Fewer virtual threads in one place may be there by chance.
inline constexpr int64_t kLeastCrowd = 10;

// A thread that has been in one wait from some time to the end of the recording, or the virtual threads that
// dumps show in one place.
struct Hang {
  bool is_of_virtual_threads() const { return dumped != nullptr && dumped->is_virtual; }

  const Account* account = nullptr;
  uint32_t thread = analysis::kNoId;
  Period period;
  const analysis::DumpedThread* dumped = nullptr;  // Null if only native samples show it.
  bool fell_silent = false;                        // The threads that wait at this site had been busy before.
  bool is_certain = false;
  int64_t others = 0;  // Further virtual threads, known to wait here only since the previous dump.
};

struct Ledger {
  Ledger() = default;
  Ledger(Ledger&&) = default;
  Ledger& operator=(Ledger&&) = default;

  Site busiest_site(const Accounts& some, Period period = {}) const;
  // The function of its site, or kNoId.
  uint32_t method_of(const Account& account) const;
  // Those that did any work, the busiest first.
  std::vector<const BookedPool*> busiest_pools() const;
  const analysis::WaitContext& context_of(const Account& account) const;

  const analysis::SampleTables* tables = nullptr;
  std::vector<Account> accounts;
  std::vector<BookedPool> pools;
  Accounts running;
  Accounts waits;  // Only those that delay work, not idle waits.
  Accounts allocations;
  Accounts exceptions;
  std::vector<Hang> hangs;
  IdMap<uint32_t> pool_by_thread;  // By its id.
  IdMap<int64_t> last_signs;       // By the id of a thread: when it was last seen at work.
  Series running_seconds;          // The sum of `running`.
  Series allocated_bytes;
  int64_t events = 0;
  int64_t truncated_events = 0;  // Whose stack traces are cut short.
};

}  // namespace jfr::diagnosis
