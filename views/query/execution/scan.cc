#include "views/query/execution/scan.h"

#include <array>

#include "views/query/reading/event_inputs.h"

namespace jfr {
namespace {

class Scanner {
 public:
  Scanner(const Chunk& chunk, std::span<const Query* const> queries, const QueryPlan& plan,
          const ScanOptions& options)
      : chunk_(chunk), queries_(queries), plan_(plan), options_(options), reader_(chunk, result_.symbols) {
    result_.queries.resize(queries.size());
    for (const QueryShape& shape : plan.shapes) keys_.resize(std::max(keys_.size(), shape.keys.size()));
    for (const Type& type : chunk.metadata().types()) {
      if (type.id < kMostDirectIds) direct_ids_ = std::max<size_t>(direct_ids_, type.id + 1);
    }
    lanes_.resize(direct_ids_ + chunk.metadata().types().size());
    tasks_.reserve(plan.types.size() + 1);
    for (const TypePlan& type_plan : plan.types) {
      Lane& lane = lane_of(*type_plan.type);
      lane.is_planned = true;
      if (!type_plan.queries.empty() || type_plan.needs_ends || chunk.has_selector())
        task_for(*type_plan.type).plan = &type_plan;
    }
    if (options.reads_settings) watch_settings();
  }

  ScanResult run(RecordRange part) {
    if (!plan_.types.empty()) walk(part);
    for (const TypePlan& type_plan : plan_.types) {
      const Lane& lane = lane_of(*type_plan.type);
      const uint64_t count = lane.task != nullptr                     ? lane.task->selected
                             : type_plan.type->id > kCheckpointTypeId ? lane.records
                                                                      : 0;
      result_.event_counts.push_back(count);
      for (size_t i = 0; count > 0 && i < type_plan.tallying_queries.size(); ++i)
        add_tally(type_plan.tallying_queries[i], count, lane.task);
    }
    for (ScanResult::OfQuery& state : result_.queries) {
      if (state.rows) state.rows->drop_rows_beyond_limit();
    }
    return std::move(result_);
  }

 private:
  static constexpr uint64_t kMostDirectIds = 8192;

  // The start ticks of the first and the last of some events.
  struct Ends {
    struct End {
      EventOrder order;
      int64_t start_ticks = 0;
    };

    void add(const End& event) {
      if (!first || event.order < first->order) first = event;
      if (!last || last->order < event.order) last = event;
    }

    std::optional<End> first;
    std::optional<End> last;
  };
  // What is done with each event of a type, beyond counting it.
  struct Task {
    const Type* type;
    const TypePlan* plan = nullptr;
    bool holds_settings = false;
    uint64_t selected = 0;
    std::optional<EventInputs> inputs;
    // Of the events with a start and of those without, since DIFF skips the latter.
    std::array<Ends, 2> ends;
  };
  struct Lane {
    uint64_t records = 0;
    Task* task = nullptr;
    bool is_planned = false;
  };

  Lane& lane_of(const Type& type) {
    return lanes_[type.id < direct_ids_ ? type.id : direct_ids_ + type.index];
  }

  Task& task_for(const Type& type) {
    Lane& lane = lane_of(type);
    if (lane.task == nullptr) lane.task = &tasks_.emplace_back(Task{&type});
    return *lane.task;
  }

  void watch_settings() {
    const std::span<const Type> types = chunk_.metadata().types();
    const auto found = std::find_if(types.begin(), types.end(),
                                    [](const Type& type) { return type.is_jdk_event("ActiveSetting"); });
    if (found != types.end()) task_for(*found).holds_settings = true;
  }

  void walk(RecordRange part) {
    chunk_.for_each_record(
        part, [this, lanes = lanes_.data(), direct_ids = direct_ids_](const Record& record) {
          Lane* lane = record.type_id < direct_ids ? &lanes[record.type_id] : find_lane(record.type_id);
          if (lane == nullptr) return;
          ++lane->records;
          if (lane->task != nullptr) handle(*lane->task, record.begin, record.payload, record.end);
        });
  }

  [[gnu::noinline]] Lane* find_lane(uint64_t id) {
    const Type* type = chunk_.metadata().find(id);
    return type == nullptr ? nullptr : &lane_of(*type);
  }

  // The record comes in parts, so that the walk can keep it in registers.
  [[gnu::noinline]] void handle(Task& task, const uint8_t* begin, const uint8_t* payload,
                                const uint8_t* end) {
    if (task.type->id <= kCheckpointTypeId) return;
    const EventRecord event{&chunk_, task.type, begin, chunk_.cursor({payload, end})};
    if (task.holds_settings) note_setting(event);
    if (!chunk_.selects(event)) return;
    if (task.plan != nullptr && !task.plan->queries.empty()) {
      if (!task.inputs) task.inputs.emplace(*task.plan, reader_);
      task.inputs->load(event, chunk_.cursor({payload, end}));
      offer_event(*task.plan, *task.inputs, begin);
    }
    if (task.plan != nullptr && task.plan->needs_ends) {
      const EventTicks ticks = event.ticks();
      task.ends[ticks.start == INT64_MIN ? 1 : 0].add({order_of(begin, ticks.end()), ticks.start});
    }
    ++task.selected;
  }

  [[gnu::noinline]] void note_setting(const EventRecord& event) {
    const Datum fields = event.fields();
    const Type* type = chunk_.metadata().find(static_cast<uint64_t>(fields["id"].integer(-1)));
    if (type == nullptr || !lane_of(*type).is_planned) return;
    std::string name = fields["name"].string().value_or("");
    if (name != "enabled" && name != "threshold" && name != "throttle") return;
    result_.settings.push_back({type, std::move(name), fields["value"].string().value_or("")});
  }

  EventOrder order_of(const uint8_t* begin, int64_t end_ticks) const {
    return EventOrder::of_event(chunk_.index(), static_cast<size_t>(begin - chunk_.bytes().data()),
                                end_ticks);
  }

  [[gnu::always_inline]] void offer_event(const TypePlan& type_plan, EventInputs& inputs,
                                          const uint8_t* begin) {
    const EventOrder order = order_of(begin, type_plan.needs_order ? inputs.end_ticks() : 0);
    for (const BoundQuery& bound : type_plan.queries) {
      inputs.for_each_match(bound, [&] {
        ScanResult::OfQuery& state = count_events(bound.query, 1);
        const std::span<const Scalar> keys = compute_keys(bound, inputs);
        if (state.groups)
          return add_to_group(*state.groups, state.groups->find_or_add(keys), bound, inputs, order);
        if (state.rows && state.rows->add_row(order, keys)) fill_row(*state.rows, bound, inputs);
      });
    }
  }

  static void add_to_group(Groups& groups, size_t group, const BoundQuery& bound, EventInputs& inputs,
                           EventOrder order) {
    for (const BoundQuery::Contribution& given : bound.contributions) {
      if (given.filter && !given.filter->evaluate(inputs).is_true()) continue;
      groups.accumulator(given.accumulation).add(group, given.argument.evaluate(inputs), order);
    }
  }

  [[gnu::noinline]] static void fill_row(Rows& rows, const BoundQuery& bound, EventInputs& inputs) {
    for (const BoundQuery::Output& output : bound.outputs)
      rows.set(output.column, output.formula.evaluate(inputs));
  }

  void add_tally(const BoundQuery& bound, uint64_t count, const Task* task) {
    Groups& groups = *count_events(bound.query, count).groups;
    auto no_inputs = [](size_t) { return Scalar(); };
    const size_t group = groups.find_or_add(compute_keys(bound, no_inputs));
    for (const BoundQuery::Contribution& given : bound.contributions) {
      Accumulator& accumulator = groups.accumulator(given.accumulation);
      if (given.argument.is_constant()) {
        accumulator.add(group, Scalar::integer(count), {});
      } else {
        for (const Ends& ends : task->ends) add_start_times(ends, accumulator, group);
      }
    }
  }

  void add_start_times(const Ends& ends, Accumulator& accumulator, size_t group) const {
    for (const std::optional<Ends::End>& end : {ends.first, ends.last}) {
      if (!end) continue;
      const WideNanos start = chunk_.clock().timestamp(end->start_ticks, TimeUnit::kTicks);
      accumulator.add(group, Scalar::timestamp(start), end->order);
    }
  }

  template <class Inputs>
  std::span<const Scalar> compute_keys(const BoundQuery& bound, Inputs& inputs) {
    Scalar* next = keys_.data();
    for (const Formula& key : bound.keys) *next++ = key.evaluate(inputs);
    return {keys_.data(), next};
  }

  ScanResult::OfQuery& count_events(size_t index, uint64_t count) {
    ScanResult::OfQuery& state = result_.queries[index];
    if (state.event_count == 0) [[unlikely]] {
      begin_query(index);
    }
    state.event_count += count;
    return state;
  }

  [[gnu::noinline]] void begin_query(size_t index) {
    const Query& query = *queries_[index];
    ScanResult::OfQuery& state = result_.queries[index];
    if (query.grouping) {
      state.groups.emplace(*query.grouping, chunk_.clock());
    } else {
      state.rows.emplace(query, query.order.size(), options_.measures_hidden_rows)
          .declare_columns(plan_.shapes[index].columns);
    }
  }

  const Chunk& chunk_;
  std::span<const Query* const> queries_;
  const QueryPlan& plan_;
  const ScanOptions& options_;
  ScanResult result_;
  ScalarReader reader_;
  size_t direct_ids_ = 0;  // Smaller ids index the lanes. Other types follow, by their index.
  std::vector<Lane> lanes_;
  std::vector<Task> tasks_;  // Never reallocated.
  std::vector<Scalar> keys_;
};

}  // namespace

ScanResult scan_records(const Chunk& chunk, RecordRange part, std::span<const Query* const> queries,
                        const QueryPlan& plan, const ScanOptions& options) {
  return Scanner(chunk, queries, plan, options).run(part);
}

}  // namespace jfr
