#include "views/diagnosis/requests/request_log.h"

#include <algorithm>
#include <array>
#include <iterator>

#include "libformat/model/request_events.h"

namespace jfr::diagnosis {
namespace {

constexpr size_t kMostPending = 200'000;

// How long each JVM was paused in any period.
class PauseSums {
 public:
  explicit PauseSums(std::vector<std::pair<size_t, Period>> pauses) : pauses_(std::move(pauses)) {
    std::ranges::sort(pauses_, {}, place_of);
    for (const auto& [jvm, pause] : pauses_) sums_.push_back(sums_.back() + (pause.end - pause.start));
  }
  double seconds_in(size_t jvm, Period period) const {
    return static_cast<double>(nanos_before(jvm, period.end) - nanos_before(jvm, period.start)) / 1e9;
  }

 private:
  static std::pair<size_t, int64_t> place_of(const std::pair<size_t, Period>& pause) {
    return {pause.first, pause.second.start};
  }
  WideNanos nanos_before(size_t jvm, int64_t time) const {
    const auto next = std::ranges::lower_bound(pauses_, std::pair(jvm, time), {}, place_of);
    const bool is_inside = next != pauses_.begin() && next[-1].first == jvm && next[-1].second.end > time;
    return sums_[next - pauses_.begin()] - (is_inside ? next[-1].second.end - time : 0);
  }

  std::vector<std::pair<size_t, Period>> pauses_;
  std::vector<WideNanos> sums_{0};
};

void add_up_alike(std::vector<SpentTime>& spent) {
  std::ranges::stable_sort(spent, {}, &SpentTime::way);
  size_t count = 0;
  for (const SpentTime& time : spent) {
    if (count > 0 && spent[count - 1].way() == time.way()) {
      spent[count - 1].seconds += time.seconds;
      spent[count - 1].count += time.count;
    } else {
      spent[count++] = time;
    }
  }
  spent.resize(count);
  spent.shrink_to_fit();
}

}  // namespace

std::unique_ptr<analysis::PartReader> RequestLog::begin_part(const reader::Chunk& chunk,
                                                             analysis::Bindings& bindings) const {
  return std::make_unique<RequestReader>(chunk, bindings, options_);
}

void RequestLog::end_chunk(const reader::Chunk& /*chunk*/, analysis::PartReaders& parts) const {
  auto& whole = static_cast<RequestReader&>(*parts.front());
  for (const auto& part : std::span(parts).subspan(1)) whole.add(static_cast<RequestReader&>(*part));
  parts.resize(1);
  whole.finish();
}

// A field with very many distinct texts probably holds ids, so without_ids() is applied to further texts. If
// the number still reaches the limit, new texts are dropped.
int64_t RequestLog::id_of(RequestField& field, std::string text) const {
  constexpr size_t kMostWhole = 500;
  constexpr size_t kMostTexts = 2000;
  if (options_.by.empty() && field.texts.size() >= kMostWhole) text = model::without_ids(text);
  if (field.texts.size() < (options_.by.empty() ? kMostTexts : options_.most))
    return field.texts.add(std::move(text));
  const uint32_t id = field.texts.find(text);
  return id == analysis::kNoId ? TimedRequest::kNoValue : id;
}

void RequestLog::thin_out(std::vector<TimedRequest>& requests) const {
  for (TimedRequest& request : requests) request.grid.bits = std::max(request.grid.bits, grid_.bits);
  std::erase_if(requests, [](const TimedRequest& request) { return !request.grid.keeps(request.period); });
}

void RequestLog::merge(analysis::PartReader& part) {
  auto& reader = static_cast<RequestReader&>(part);
  if (pending_.size() + pauses_.size() > kMostPending || requests_.size() > 2 * options_.most) {
    settle();
    pending_.erase(pending_.begin(), pending_.end() - std::min(pending_.size(), kMostPending / 4));
    pauses_.erase(pauses_.begin(), pauses_.end() - std::min(pauses_.size(), kMostPending / 4));
  }
  field_names_.merge(reader.field_names);
  for (const Period pause : reader.pauses) pauses_.emplace_back(reader.jvm, pause);
  if (types_.empty() && !reader.found.empty()) {
    requests_.clear();
    grid_ = {};
  }
  // A type may have other fields in another JVM, so fields are matched by name.
  std::map<uint32_t, std::pair<uint32_t, std::vector<size_t>>> places;
  for (auto& [request, values] : reader.found) {
    const auto [known, is_new] = places.try_emplace(request.type);
    auto& [id, fields] = known->second;
    if (is_new) {
      RequestType& seen = reader.types[request.type];
      id = type_ids_.try_emplace(seen.name, types_.size()).first->second;
      if (id == types_.size()) types_.push_back({seen.name});
      std::vector<RequestField>& all = types_[id].fields;
      types_[id].has_estimated_starts |= seen.has_estimated_starts;
      for (RequestField& field : seen.fields) {
        fields.push_back(std::ranges::find_if(all,
                                              [&](const RequestField& other) {
                                                return other.name == field.name &&
                                                       other.is_text == field.is_text;
                                              }) -
                         all.begin());
        if (fields.back() == all.size()) all.push_back(std::move(field));
      }
    }
    request.type = id;
    request.values.assign(types_[id].fields.size(), TimedRequest::kNoValue);
    for (size_t i = 0; i < values.size(); ++i) {
      RequestField& field = types_[id].fields[fields[i]];
      if (auto* text = std::get_if<std::string>(&values[i]); text != nullptr && field.is_text)
        request.values[fields[i]] = id_of(field, std::move(*text));
      if (const int64_t* number = std::get_if<int64_t>(&values[i]); number != nullptr && !field.is_text)
        request.values[fields[i]] = *number;
    }
    request.grid.bits = std::max(request.grid.bits, grid_.bits);
    if (request.grid.keeps(request.period)) requests_.push_back(std::move(request));
  }
}

void RequestLog::add(const analysis::ChunkRows& chunk) {
  if (types_.empty() && !options_.takes_stretches) return;
  for (const model::ProfileKind kind : chunk.replaced) {
    std::erase_if(pending_, [&](const Pending& row) {
      return row.thread.jvm == chunk.jvm && row.spent.profile == kind;
    });
    for (TimedRequest& request : requests_) {
      if (request.thread.jvm == chunk.jvm)
        std::erase_if(request.spent, [&](const SpentTime& spent) { return spent.profile == kind; });
    }
  }
  for (const model::ProfileKind kind :
       {model::ProfileKind::kWait, model::ProfileKind::kCpu, model::ProfileKind::kWall}) {
    for (const analysis::Sample& row : chunk[kind]) {
      const bool is_wait = kind == model::ProfileKind::kWait;
      const int64_t id = chunk.thread_id_of(row);
      if (id <= 0 || (is_wait && !analysis::ChunkRows::has_exact_time(row))) continue;
      const double seconds = static_cast<double>(is_wait ? row.weight.total : row.weight.nanos) / 1e9;
      pending_.push_back(
          {{chunk.jvm, id}, row.time, {kind, row.activity, row.stack, row.context, row.subject, seconds}});
    }
  }
  if (!types_.empty() || !options_.by.empty()) return;
  std::vector<TimedRequest> stretches = stretch_finders_[chunk.jvm].stretches_in(chunk);
  thin_out(stretches);
  if (requests_.empty()) return requests_.swap(stretches);
  std::ranges::move(stretches, std::back_inserter(requests_));
}

// Requests are large, so their keys are sorted, and then each request is moved once.
void RequestLog::sort_requests() {
  std::vector<std::tuple<RequestThread, int64_t, int64_t, size_t>> order;
  order.reserve(requests_.size());
  for (const TimedRequest& request : requests_)
    order.emplace_back(request.thread, request.period.start, -request.period.end, order.size());
  const auto unsorted = std::ranges::is_sorted_until(order);
  std::stable_sort(unsorted, order.end());
  std::ranges::inplace_merge(order, unsorted);
  for (size_t first = 0; first < order.size(); ++first) {
    if (std::get<3>(order[first]) == first) continue;
    TimedRequest displaced = std::move(requests_[first]);
    size_t hole = first;
    for (size_t from = 0; (from = std::exchange(std::get<3>(order[hole]), hole)) != first; hole = from)
      requests_[hole] = std::move(requests_[from]);
    requests_[hole] = std::move(displaced);
  }
}

void RequestLog::drop_nested() {
  std::vector<size_t> counts(types_.size());
  std::vector<size_t> overlaps(types_.size());
  std::vector<const TimedRequest*> lasts(types_.size());
  for (const TimedRequest& request : requests_) {
    if (request.type == TimedRequest::kStretch || request.thread.id == 0) continue;
    ++counts[request.type];
    const TimedRequest*& last = lasts[request.type];
    const bool follows = last != nullptr && last->thread == request.thread;
    if (follows && request.period.end <= last->period.end) continue;
    if (follows && request.period.start + kNanosPerMicro < last->period.end) ++overlaps[request.type];
    last = &request;
  }
  for (size_t type = 0; type < types_.size(); ++type)
    types_[type].is_asynchronous |= 100 * overlaps[type] > counts[type];

  size_t count = 0;
  size_t outer = SIZE_MAX;
  for (TimedRequest& request : requests_) {
    const bool can_nest = request.type == TimedRequest::kStretch ||
                          (request.thread.id != 0 && !types_[request.type].is_asynchronous);
    if (can_nest && outer != SIZE_MAX && requests_[outer].thread == request.thread &&
        request.period.end <= requests_[outer].period.end) {
      requests_[outer].spent.insert(requests_[outer].spent.end(), request.spent.begin(), request.spent.end());
      continue;
    }
    if (can_nest) outer = count;
    if (&request != &requests_[count]) requests_[count] = std::move(request);
    ++count;
  }
  requests_.resize(count);
}

// Moves each pending sample or wait into the request around it. Those that stay pending belong to no request,
// or to one that has not ended.
void RequestLog::join_pending() {
  const PauseSums pauses(pauses_);
  // The search needs only the periods, which are far smaller than the requests.
  struct Holder {
    Period period;
    TimedRequest* request;
  };
  std::vector<Holder> holders;
  std::map<RequestThread, std::pair<size_t, size_t>> by_thread;  // Where its holders begin and end.
  for (TimedRequest& request : requests_) {
    if (!std::exchange(request.is_settled, true))
      request.paused_seconds = pauses.seconds_in(request.thread.jvm, request.period);
    if (request.type != TimedRequest::kStretch && types_[request.type].is_asynchronous) continue;
    by_thread.try_emplace(by_thread.end(), request.thread, holders.size(), 0)->second.second =
        holders.size() + 1;
    holders.push_back({request.period, &request});
  }
  std::vector<std::vector<Pending>> joined(holders.size());
  std::erase_if(pending_, [&](const Pending& row) {
    const auto thread = by_thread.find(row.thread);
    if (thread == by_thread.end()) return false;
    const int64_t half =
        row.spent.profile == model::ProfileKind::kWait ? truncate_to_long(row.spent.seconds * 5e8) : 0;
    const int64_t middle = bounded_period(row.time, half).end;
    const Holder* const first = holders.data() + thread->second.first;
    const Holder* const next =
        std::ranges::upper_bound(first, first + (thread->second.second - thread->second.first), middle, {},
                                 [](const Holder& holder) { return holder.period.start; });
    if (next == first || next[-1].period.end <= middle) return false;
    joined[next - 1 - holders.data()].push_back(row);
    return true;
  });
  for (size_t place = 0; place < holders.size(); ++place) {
    TimedRequest* const request = holders[place].request;
    std::vector<Pending> rows = std::move(joined[place]);
    if (rows.empty()) continue;
    std::ranges::stable_sort(rows, {}, &Pending::time);
    int64_t end_of_wait = INT64_MIN;
    for (auto& [thread, time, spent] : rows) {
      if (spent.profile == model::ProfileKind::kWait) {
        const Period whole = bounded_period(time, truncate_to_long(spent.seconds * 1e9));
        const Period wait{std::max({whole.start, request->period.start, end_of_wait}),
                          std::min(whole.end, request->period.end)};
        if (wait.end <= wait.start) continue;
        spent.seconds = static_cast<double>(wait.end - wait.start) / 1e9;
        request->paused_seconds -= pauses.seconds_in(thread.jvm, wait);
        end_of_wait = wait.end;
      } else if (time < end_of_wait) {
        continue;
      }
      request->spent.push_back(spent);
    }
    add_up_alike(request->spent);
  }
}

void RequestLog::fit_budget() {
  constexpr size_t kTimesInARequest = 8;  // So many SpentTimes take as much memory as a request.
  // By the bits of the finest grid that drops them: the number of requests, and of their times.
  std::array<std::pair<size_t, size_t>, 65> dropped_at{};
  size_t requests = requests_.size();
  size_t times = 0;
  for (const TimedRequest& request : requests_) {
    auto& [its_requests, its_times] = dropped_at[RequestGrid::least_bits_to_drop(request.period)];
    ++its_requests;
    its_times += request.spent.size();
    times += request.spent.size();
  }
  const int bits_before = grid_.bits;
  while (std::max(requests, times / kTimesInARequest) > options_.most &&
         grid_.bits < RequestGrid::kMostBits) {
    ++grid_.bits;
    requests -= dropped_at[grid_.bits].first;
    times -= dropped_at[grid_.bits].second;
  }
  if (grid_.bits > bits_before) thin_out(requests_);
}

void RequestLog::forget_threads(const std::set<size_t>& jvms) {
  for (const size_t jvm : jvms) stretch_finders_.erase(jvm);
  std::erase_if(pending_, [&](const Pending& row) { return jvms.contains(row.thread.jvm); });
  std::erase_if(pauses_, [&](const auto& pause) { return jvms.contains(pause.first); });
}

void RequestLog::settle() {
  if (requests_.empty()) return;
  sort_requests();
  drop_nested();
  join_pending();
  fit_budget();
}

}  // namespace jfr::diagnosis
