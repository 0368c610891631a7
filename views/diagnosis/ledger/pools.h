// Which threads form a pool, and when each was alive.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "libformat/base/id_map.h"
#include "views/analysis/scan/recorded_time.h"
#include "views/diagnosis/evidence/series.h"

namespace jfr::diagnosis {

// Threads whose names differ only in numbers.
struct Pool {
  // "16 http-exec threads", or the name of the only one.
  std::string text() const;

  std::string name;
  std::string glob;  // As --threads takes it, or empty for virtual threads without names.
  size_t threads = 0;
  Series alive;  // In thread-seconds. It is empty for virtual threads, whose number is unknown.
  bool is_virtual = false;
};

// The threads of one JVM.
class Census {
 public:
  struct Life {
    uint32_t group = 0;
    std::string name;
    Period period;
    bool is_virtual = false;
    bool has_id = true;
  };

  // The thread with this id, which is added if it is new.
  Life& life_of(int64_t id, std::string_view name, bool is_virtual = false);
  // Also gives the pool of each group.
  std::vector<Pool> make_pools(const analysis::RecordedTime& time,
                               std::vector<uint32_t>& pool_by_group) const;

 private:
  struct Group {
    std::string glob;
    std::string wide_glob;  // With a "*" for every number, and not only for the last.
  };

  uint32_t group_of(std::string_view name);

  IdMap<Life> lives_;
  // A thread without an id gets a negative key in `lives_`.
  std::map<std::pair<int64_t, std::string>, int64_t> keys_by_name_;
  std::vector<Group> groups_;
  std::map<std::string, uint32_t> by_glob_;
  std::map<std::string, size_t> groups_by_wide_glob_;
};

}  // namespace jfr::diagnosis
