#include "views/query/event_condition.h"

#include <mutex>

#include "views/query/reading/event_inputs.h"

namespace jfr {

struct EventCondition::Bindings {
  Query query;
  std::mutex mutex;
  std::shared_ptr<const QueryPlan> plan;  // For the latest types.
  FitRecord fit_record;
};

struct EventCondition::Matcher::State {
  struct OfType {
    const TypePlan* plan = nullptr;  // Null if none of its events can match.
    std::unique_ptr<EventInputs> inputs;
  };

  State(const Chunk& chunk, std::shared_ptr<const QueryPlan> bound)
      : plan(std::move(bound)), reader(chunk, symbols), types(chunk.metadata().types().size()) {
    for (const TypePlan& type_plan : plan->types) types[type_plan.type->index].plan = &type_plan;
  }

  std::shared_ptr<const QueryPlan> plan;
  SymbolTable symbols;
  ScalarReader reader;
  std::vector<OfType> types;
};

EventCondition::Matcher::Matcher(std::unique_ptr<State> state) : state_(std::move(state)) {}
EventCondition::Matcher::Matcher(Matcher&&) noexcept = default;
EventCondition::Matcher::~Matcher() = default;

bool EventCondition::Matcher::matches(const EventRecord& event) {
  State::OfType& type = state_->types[event.type->index];
  if (type.plan == nullptr) return false;
  if (type.inputs == nullptr) type.inputs = std::make_unique<EventInputs>(*type.plan, state_->reader);
  type.inputs->load(event, event.payload);
  bool holds = false;
  type.inputs->for_each_match(type.plan->queries.front(), [&] { holds = true; });
  return holds;
}

EventCondition::EventCondition(std::string_view text) : bindings_(std::make_unique<Bindings>()) {
  bindings_->query = parse_condition(text);
  for (const FieldName& field : bindings_->query.fields) {
    if (field.is_context)
      throw QueryError(text, field.place,
                       "a context is known only once it has ended, so it cannot be tested here");
  }
}

EventCondition::~EventCondition() = default;

EventCondition::Matcher EventCondition::for_chunk(const Chunk& chunk) const {
  const std::lock_guard lock(bindings_->mutex);
  if (bindings_->plan == nullptr || bindings_->plan->metadata != chunk.shared_metadata()) {
    const Query* const query = &bindings_->query;
    bindings_->plan =
        std::make_shared<const QueryPlan>(plan_queries({&query, 1}, chunk.shared_metadata(), {}));
    bindings_->fit_record.merge(bindings_->plan->shapes.front().fit_record);
  }
  return Matcher(std::make_unique<Matcher::State>(chunk, bindings_->plan));
}

void EventCondition::require_sense() const {
  const std::lock_guard lock(bindings_->mutex);
  bindings_->fit_record.require_none(bindings_->query);
}

}  // namespace jfr
