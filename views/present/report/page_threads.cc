#include "views/present/report/page_threads.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "libformat/base/text/strings.h"
#include "libformat/model/stable_names.h"
#include "views/analysis/samples/weight_text.h"

namespace jfr::present {
namespace {

constexpr size_t kMostThreadsShownApart = 10'000;  // Of one pool.

// Null unless the thread is in a pool with more threads than a page shows apart.
const diagnosis::Pool* large_pool_of(const analysis::SampledThread& thread, const diagnosis::Ledger& ledger) {
  const uint32_t* place = ledger.pool_by_thread.find(thread.id);
  if (place == nullptr) return nullptr;
  const diagnosis::Pool& pool = ledger.pools[*place];
  return pool.threads > kMostThreadsShownApart ? &pool : nullptr;
}

// Puts a "?" wherever `name` differs. A "?" stands for a character, so it cannot replace a byte beyond ASCII.
// Returns false if it would have to.
bool widen_pattern(std::string& pattern, std::string_view name) {
  for (size_t i = 0; i < name.size(); ++i) {
    if (pattern[i] == name[i]) continue;
    if (((pattern[i] | name[i]) & 0x80) != 0) return false;
    pattern[i] = '?';
  }
  return true;
}

}  // namespace

PageThreads::PageThreads(const analysis::Numbering<analysis::SampledThread>& threads,
                         const std::deque<diagnosis::ExaminedJvm>& jvms) {
  struct Group {
    uint32_t place;
    bool has_pattern = true;
  };
  std::map<size_t, const diagnosis::Ledger*> ledgers;
  for (const diagnosis::ExaminedJvm& jvm : jvms) ledgers[jvm.process.index()] = &jvm.ledger;
  std::map<std::pair<const diagnosis::Pool*, size_t>, Group> groups;  // By pool and length of name.
  for (uint32_t id = 0; id < threads.size(); ++id) {
    const analysis::SampledThread& thread = threads[id];
    const diagnosis::Pool* pool = large_pool_of(thread, *ledgers.at(thread.jvm));
    const auto next = static_cast<uint32_t>(shown_.size());
    Group* group = pool == nullptr
                       ? nullptr
                       : &groups.try_emplace({pool, thread.name.size()}, Group{next}).first->second;
    places_.push_back(group == nullptr ? next : group->place);
    if (places_.back() == next) {
      const std::string_view name_of_pool = pool == nullptr ? model::pool_name(thread.name) : pool->name;
      shown_.push_back({thread.name, std::string(name_of_pool), thread.jvm, id});
    }
    Shown& shown = shown_[places_.back()];
    if (++shown.count > 1) group->has_pattern &= widen_pattern(shown.name, thread.name);
  }
  // A finding selects its threads by the pool's glob, so that must match the name.
  for (const auto& [key, group] : groups) {
    const std::string& glob = key.first->glob;
    std::string& name = shown_[group.place].name;
    if (!group.has_pattern || !matches_glob(glob, name)) name = glob;
  }
}

void PageThreads::unify_rows(analysis::Samples& samples) const {
  for (analysis::Profile& profile : samples.profiles) {
    for (std::vector<analysis::Sample>* rows : {&profile.rows, &profile.idle_rows}) {
      for (analysis::Sample& row : *rows) {
        row.thread = shown_[place_of(row.thread)].first_thread;
        if (row.owner != analysis::kNoId) row.owner = shown_[place_of(row.owner)].first_thread;
      }
    }
  }
}

nlohmann::json PageThreads::for_page(const JvmPlaces& jvm_places) const {
  std::vector<std::string_view> names;
  std::vector<std::string_view> pools;
  analysis::Numbering<std::string_view> pool_numbers;
  PageColumn pool;
  PageColumn jvm;
  PageColumn count;
  for (const Shown& shown : shown_) {
    names.emplace_back(shown.name);
    pool.add(pool_numbers.add(shown.pool));
    if (pools.size() < pool_numbers.size()) pools.emplace_back(shown.pool);
    jvm.add(jvm_places.at(shown.jvm));
    count.add(shown.count);
  }
  return {{"names", names},
          {"pools", pools},
          {"pool", pool.take()},
          {"jvm", jvm.take()},
          {"count", count.take()}};
}

std::optional<std::string> PageThreads::note() const {
  int64_t together = 0;
  for (const Shown& shown : shown_) together += shown.count > 1 ? shown.count : 0;
  if (together == 0) return std::nullopt;
  return fmt::format(
      "to keep the page small, {} of very large pools are shown together, with ? where their names differ; "
      "totals are exact, and a page made with --threads shows single ones",
      analysis::count_text(together, "thread"));
}

}  // namespace jfr::present
