#include "views/diagnosis/ledger/pools.h"

#include <fmt/core.h>

#include <algorithm>

namespace jfr::diagnosis {
namespace {

// Where the numbers in a name begin and end. A long one may be in hexadecimal, as a hash or a UUID is.
std::vector<std::pair<size_t, size_t>> numbers_in_name(std::string_view name) {
  constexpr std::string_view kDigits = "0123456789";
  constexpr std::string_view kHex = "0123456789abcdef";
  constexpr size_t kLeastHexLength = 4;
  const auto is_letter = [&](size_t at) {
    return at < name.size() && (name[at] | 0x20) >= 'a' && (name[at] | 0x20) <= 'z';
  };
  std::vector<std::pair<size_t, size_t>> numbers;
  for (size_t at = 0; (at = name.find_first_of(kDigits, at)) != name.npos; at = numbers.back().second) {
    const size_t begin = name.find_last_not_of(kHex, at) + 1;
    const size_t end = std::min(name.find_first_not_of(kHex, at), name.size());
    const bool is_hex = end - begin >= kLeastHexLength && !is_letter(begin - 1) && !is_letter(end);
    numbers.push_back(is_hex ? std::pair(begin, end)
                             : std::pair(at, std::min(name.find_first_not_of(kDigits, at), name.size())));
  }
  return numbers;
}

std::string with_stars_for(std::string_view name, std::span<const std::pair<size_t, size_t>> numbers) {
  std::string glob;
  size_t done = 0;
  for (const auto& [begin, end] : numbers) {
    (glob += name.substr(done, begin - done)) += '*';
    done = end;
  }
  return glob += name.substr(done);
}

}  // namespace

std::string Pool::text() const {
  return glob.empty() ? "Virtual threads" : threads == 1 ? name : fmt::format("{} {} threads", threads, name);
}

// Only the last number of a name may vary, so "pool-1-thread-*" and "pool-2-thread-*" are two groups. The
// limits keep the groups few when all names differ, as random ones do.
uint32_t Census::group_of(std::string_view name) {
  constexpr size_t kMostAlike = 32;
  constexpr size_t kMostGroups = 1000;
  constexpr size_t kLongestName = 256;
  name = name.substr(0, kLongestName);
  const std::vector<std::pair<size_t, size_t>> numbers = numbers_in_name(name);
  Group group{with_stars_for(name, std::span(numbers).last(std::min<size_t>(numbers.size(), 1))),
              with_stars_for(name, numbers)};
  if (!by_glob_.contains(group.glob)) {
    if (groups_.size() >= kMostGroups) group.wide_glob.assign(1, '*');
    if (group.wide_glob == "*" || ++groups_by_wide_glob_[group.wide_glob] > kMostAlike)
      group.glob = group.wide_glob;
  }
  const auto [known, is_new] = by_glob_.try_emplace(group.glob, groups_.size());
  if (is_new) groups_.push_back(std::move(group));
  return known->second;
}

Census::Life& Census::life_of(int64_t id, std::string_view name, bool is_virtual) {
  const int64_t key =
      id > 0 ? id
             : keys_by_name_.try_emplace({id, std::string(name)}, ~std::ssize(keys_by_name_)).first->second;
  const auto [life, is_new] = lives_.add(key);
  if (is_new) life = {group_of(name), std::string(name), {}, is_virtual, id != 0};
  return life;
}

std::vector<Pool> Census::make_pools(const analysis::RecordedTime& time,
                                     std::vector<uint32_t>& pool_by_group) const {
  constexpr size_t kLeastLoners = 3;
  std::vector<size_t> sizes(groups_.size());
  for (const auto& [key, life] : lives_) ++sizes[life.group];
  // Lone threads that differ in several numbers, such as those of connections, are one pool after all.
  std::map<std::string_view, size_t> loners;
  for (size_t group = 0; group < groups_.size(); ++group)
    loners[groups_[group].wide_glob] += sizes[group] == 1 ? 1 : 0;

  std::vector<Pool> pools;
  std::map<std::string_view, uint32_t> by_glob;
  for (size_t group = 0; group < groups_.size(); ++group) {
    const auto& [narrow, wide] = groups_[group];
    const std::string& glob = sizes[group] == 1 && loners[wide] >= kLeastLoners ? wide : narrow;
    pool_by_group.push_back(by_glob.try_emplace(glob, pools.size()).first->second);
    if (pool_by_group.back() < pools.size()) continue;
    const size_t length = glob.ends_with('*') ? glob.find_last_not_of("*-_#.: ") + 1 : glob.size();
    pools.push_back({length == 0 ? "other" : glob.substr(0, length), glob});
  }
  for (const auto& [key, life] : lives_) ++pools[pool_by_group[life.group]].threads;
  for (const auto& [key, life] : lives_) {
    Pool& pool = pools[pool_by_group[life.group]];
    if (pool.threads == 1) pool.name = pool.glob = life.name;
    pool.is_virtual |= life.is_virtual;
    if (life.is_virtual && !life.has_id) pool.glob.clear();
    auto recorded = time.periods().upper_bound(life.period.start);
    if (recorded != time.periods().begin()) --recorded;
    for (; !life.is_virtual && recorded != time.periods().end() && recorded->first < life.period.end;
         ++recorded) {
      const int64_t begin = std::max(recorded->first, life.period.start);
      const int64_t end = std::min(recorded->second, life.period.end);
      if (begin < end) pool.alive.add(Tally::of(begin, end, seconds_between(begin, end)));
    }
  }
  return pools;
}

}  // namespace jfr::diagnosis
