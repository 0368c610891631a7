#include "views/catalogue/view_set.h"

#include <fmt/core.h>

#include <algorithm>

#include "libformat/base/text/strings.h"
#include "views/catalogue/advice.h"
#include "views/query/language/lexer.h"

namespace jfr {
namespace {

std::string replace_placeholder(std::string text, std::string_view placeholder, std::string_view value) {
  for (size_t at = 0; (at = text.find(placeholder, at)) != std::string::npos; at += value.size())
    text.replace(at, placeholder.size(), value);
  return text;
}

template <class Describe>
std::string join_events(const SampleSource& source, const Describe& describe_event) {
  std::string list;
  for (const SampleEvent& event : source.events) list += (list.empty() ? "" : ", ") + describe_event(event);
  return list;
}

// What one sample weighs. Empty if each counts as one.
std::string weight_of(const SampleSource& source) {
  if (source.events.front().weight_field.empty()) return "";
  const bool is_alone = source.events.size() == 1;
  const std::string weights = join_events(source, [&](const SampleEvent& event) {
    const std::string owner = is_alone ? "" : std::string(simple_name(event.name)) + '.';
    if (event.factor_field.empty()) return owner + std::string(event.weight_field);
    return fmt::format("ROUND({0}{1} * {0}{2})", owner, event.weight_field, event.factor_field);
  });
  return is_alone ? weights : "COALESCE(" + weights + ')';
}

std::string fill_in_samples(std::string_view query, const SampleSource& source) {
  const std::string weight = weight_of(source);
  const std::string types =
      join_events(source, [](const SampleEvent& event) { return std::string(event.name); });
  return replace_placeholder(replace_placeholder(std::string(query), "{samples}", types), "{weight}",
                             weight.empty() ? "COUNT(*)" : "SUM(" + weight + ')');
}

// Wall-clock samples stand in for CPU samples, except where they are those same events mixed with idle ones.
std::vector<const SampleSource*> sources_for(ProfileKind kind) {
  std::vector<const SampleSource*> sources;
  for (const SampleSource& source : sample_sources(kind)) sources.push_back(&source);
  if (kind != ProfileKind::kCpu) return sources;
  const std::string_view usual = sources.front()->events.front().name;
  for (const SampleSource& source : sample_sources(ProfileKind::kWall)) {
    if (source.events.front().name != usual) sources.push_back(&source);
  }
  return sources;
}

}  // namespace

size_t ViewSet::add_query(const std::string& text) {
  Query query = parse_query(text);
  query.is_lenient = true;
  query.shows_unsigned_as_signed = true;
  query.tells_jvms_apart = true;
  return queries_.add(std::move(query));
}

size_t ViewSet::add(const View& view) {
  const std::string text = fmt::format("{} DISPLAY {} {}", view.query, view.is_form ? "FORM" : "TABLE",
                                       quote_for_query(view.title, '\''));
  Entry& entry = entries_.emplace_back(Entry{&view});
  if (!view.samples) entry.variants.push_back({add_query(text)});
  for (const SampleSource* source :
       view.samples ? sources_for(*view.samples) : std::vector<const SampleSource*>()) {
    Variant& variant =
        entry.variants.emplace_back(Variant{add_query(fill_in_samples(text, *source)), source});
    if (source->kind == ProfileKind::kAlloc)
      variant.weights_query = add_query(
          fill_in_samples("SELECT MAX(" + weight_of(*source) + ") / {weight} FROM {samples}", *source));
  }
  return entries_.size() - 1;
}

void ViewSet::check_weights(size_t weights_query, ViewResult& result) {
  const double share = queries_.finish(weights_query).table.value(0, 0).number();
  if (share <= 0.5) return;
  result.warnings.push_back(fmt::format(
      "one sample holds {} of the allocation weight, so the shares may mislead: a thread's first sample also "
      "carries what it allocated before the recording; --from +1s often leaves it out",
      cell_text(Scalar::fraction(share))));
}

ViewResult ViewSet::finish(size_t number) {
  const Entry& entry = entries_[number];
  const Variant* chosen = &entry.variants.front();
  QueryResult found = queries_.finish(chosen->query);
  for (size_t i = 1; i < entry.variants.size() && found.event_count == 0; ++i) {
    QueryResult other = queries_.finish(entry.variants[i].query);
    if (other.event_count == 0) continue;
    chosen = &entry.variants[i];
    found = std::move(other);
  }

  const Query& query = queries_.query(chosen->query);
  ViewResult result{.view = entry.view};
  if (found.event_count == 0) {
    for (Column& column : found.table.columns) column.values.clear();
    // If no type at all was seen, the selection left no chunk, so nothing is known to be missing.
    if (found.types.empty() && !queries_.event_types().empty()) {
      result.missing_type = query.sources.front().type_name;
    }
    result.remedies = remedies_for_no_events(query, found);
    if (!entry.view->if_empty.empty()) result.remedies.emplace_back(entry.view->if_empty);
  }
  if (chosen != &entry.variants.front()) {
    result.notes.push_back(fmt::format(
        "there are no {} events, so this is from {}{}", entry.variants.front().source->event_names(),
        chosen->source->event_names(),
        chosen->source->kind == ProfileKind::kWall ? ", which also samples threads that wait" : ""));
  }
  for (std::string& note : notes_on_throttling(query, found)) result.notes.push_back(std::move(note));
  if (chosen->weights_query) check_weights(*chosen->weights_query, result);
  result.table = std::move(found.table);
  result.query = std::move(found.query);
  result.types = std::move(found.types);
  return result;
}

}  // namespace jfr
