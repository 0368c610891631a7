#include "views/diagnosis/jvm_summary.h"

#include <algorithm>

namespace jfr::diagnosis {

JvmSummary::JvmSummary(const ExaminedJvm& jvm)
    : process(jvm.probed.process),
      time(jvm.time),
      warm_nanos(jvm.warm_nanos),
      cores(cores_used(jvm.probed)),
      exceptions(exceptions_counted(jvm.probed)),
      old_collector(jvm[kOldCollector].latest(0)),
      has_hangs(!jvm.ledger.hangs.empty()),
      has_virtual_hangs(std::ranges::any_of(jvm.ledger.hangs, &Hang::is_of_virtual_threads)) {
  const Ledger& ledger = jvm.ledger;
  waits.reserve(ledger.waits.size());
  for (const Account* account : ledger.waits) waits.push_back({account->row, account->basis});
  for (const BookedPool& pool : ledger.pools)
    pools.push_back({pool.name, pool.busy_seconds({.start = warm_nanos})});
  for (const auto& [thread, place] : ledger.pool_by_thread) {
    const BookedPool& pool = ledger.pools[place];
    if (jvm.serves && pool.threads > 1 && !pool.work.empty()) serving_threads_.emplace_back(thread, place);
  }
  std::ranges::sort(serving_threads_);
}

const JvmSummary::ThreadPool* JvmSummary::serving_pool_of(int64_t thread) const {
  const auto found = std::ranges::lower_bound(serving_threads_, std::pair(thread, uint32_t{0}));
  return found == serving_threads_.end() || found->first != thread ? nullptr : &pools[found->second];
}

}  // namespace jfr::diagnosis
