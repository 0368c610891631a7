#include "views/catalogue/view_set.h"

#include <fmt/core.h>

#include <algorithm>

#include "libformat/base/text/strings.h"
#include "views/catalogue/advice.h"
#include "views/query/language/lexer.h"
#include "views/samples/weight_text.h"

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
  for (const SampleEvent* event : source.events) list += (list.empty() ? "" : ", ") + describe_event(*event);
  return list;
}

bool may_weigh_the_past(const SampleSource& source) {
  return source.events.front()->name == "jdk.ObjectAllocationSample";
}

// What one sample weighs. Empty if each counts as one.
std::string weight_of(const SampleSource& source) {
  if (source.events.front()->weight_field.empty()) return "";
  if (may_weigh_the_past(source)) return "weightInRecording";
  const bool is_alone = source.events.size() == 1;
  const std::string weights = join_events(source, [&](const SampleEvent& event) {
    const std::string owner = is_alone ? "" : std::string(simple_name(event.name)) + '.';
    if (event.factor_field.empty()) return owner + std::string(event.weight_field);
    return fmt::format("ROUND({0}{1} * {0}{2})", owner, event.weight_field, event.factor_field);
  });
  return is_alone ? weights : "COALESCE(" + weights + ')';
}

std::string fill_in_samples(std::string query, const SampleSource& source, std::string_view condition) {
  const std::string weight = weight_of(source);
  const std::string types =
      join_events(source, [](const SampleEvent& event) { return std::string(event.name); });
  const std::pair<std::string_view, std::string> fillings[] = {
      {"{samples}", condition.empty() ? types : fmt::format("{} WHERE {}", types, condition)},
      {"{weight}", weight.empty() ? "COUNT(*)" : "SUM(" + weight + ')'},
      {"{unit}", source.weighs_time() ? "CPU Time" : "Samples"},
      {"{zero}", source.weighs_time() ? "0s" : "0"}};
  for (const auto& [placeholder, text] : fillings)
    query = replace_placeholder(std::move(query), placeholder, text);
  return query;
}

// The JDK's hot-methods is about Java code alone, and has a twin for CPU time.
std::vector<const SampleSource*> sources_for(const View& view) {
  if (!view.samples) return {};
  std::vector<const SampleSource*> sources = choose_sources(*view.samples, view.sample_type, false);
  if (!view.is_addition)
    std::stable_partition(sources.begin(), sources.end(),
                          [](auto* source) { return !source->weighs_time(); });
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
  if (view.from_thread_dumps != nullptr) dumps_.emplace();
  Entry& entry = entries_.emplace_back(Entry{&view});
  if (!view.remark.query.empty()) entry.remark_query = add_query(std::string(view.remark.query));
  if (!view.samples) entry.variants.push_back({add_query(text)});
  for (const SampleSource* source : sources_for(view)) {
    const std::string_view condition =
        may_weigh_the_past(*source) ? "weightInRecording IS NOT NULL" : source->condition();
    Variant& variant =
        entry.variants.emplace_back(Variant{add_query(fill_in_samples(text, *source, condition)), source});
    if (source->filter == SampleSource::Filter::kAwake) {
      variant.left_out_query =
          add_query(fill_in_samples("SELECT {weight} FROM {samples}", *source, "isAsleep"));
    } else if (source->filter == SampleSource::Filter::kOnCpu) {
      variant.left_out_query = add_query(
          fill_in_samples("SELECT {weight} FROM {samples}", *source, fmt::format("NOT {}", condition)));
    }
  }
  return entries_.size() - 1;
}

void ViewSet::add_remark(const Entry& entry, ViewResult& result) {
  const QueryResult found = queries_.finish(*entry.remark_query);
  const Table& table = found.table;
  const auto holes = static_cast<size_t>(std::ranges::count(entry.view->remark.text, '{'));
  for (size_t row = 0; found.event_count > 0 && row < table.row_count(); ++row) {
    // With several JVMs, a first column names each.
    std::string text = table.columns.size() > holes ? table.text(row, 0) + ": " : "";
    std::string_view rest = entry.view->remark.text;
    for (size_t column = table.columns.size() - holes; column < table.columns.size(); ++column) {
      (text += rest.substr(0, rest.find('{'))) += table.text(row, column);
      rest.remove_prefix(rest.find('}') + 1);
    }
    result.notes.push_back(text.append(rest));
  }
}

void ViewSet::explain_samples(const Entry& entry, const Variant& chosen, ViewResult& result) {
  const SampleSource& source = *chosen.source;
  if (!source.is_usual()) result.notes.push_back("this is from " + source.event_names());
  const Variant& last = entry.variants.back();
  if (&last > &chosen && last.source->weighs_time() && queries_.finish(last.query).event_count > 0) {
    result.notes.emplace_back(
        "this counts only Java code that runs; for all CPU time, native calls included, give --samples "
        "CPUTimeSample");
  }
  WideNanos left_out = may_weigh_the_past(source) ? queries_.bytes_before_recording() : 0;
  const Table table = chosen.left_out_query ? queries_.finish(*chosen.left_out_query).table : Table();
  for (size_t row = 0; row < table.row_count(); ++row) {
    const Scalar weight = table.value(row, table.columns.size() - 1);
    if (!weight.is_null()) left_out += truncate_to_long(weight.number());
  }
  if (left_out > 0) result.notes.push_back(note_on_left_out(source, saturate_nanos(left_out)));
}

Coverage ViewSet::run(Input& input) {
  return dumps_ ? scan(input, {&queries_, &*dumps_}) : queries_.run(input);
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
  if (chosen->source != nullptr && found.event_count > 0) explain_samples(entry, *chosen, result);
  if (entry.remark_query && entry.view->remark.is_for_empty_view == (found.event_count == 0))
    add_remark(entry, result);
  for (std::string& note : notes_on_throttling(query, found)) result.notes.push_back(std::move(note));
  result.table = std::move(found.table);
  result.query = std::move(found.query);
  if (std::vector<Column>& columns = result.table.columns;
      entry.view->ends_with_later_field && std::ranges::all_of(columns.back().values, is_missing))
    columns.pop_back();
  result.types = std::move(found.types);
  if (entry.view->from_thread_dumps != nullptr) {
    result.table = entry.view->from_thread_dumps(*dumps_);
    result.table.title = entry.view->title;
    result.query = "SELECT startTime, result FROM jdk.ThreadDump";
    if (found.event_count > 0 && result.table.row_count() == 0)
      result.notes.push_back(fmt::format("the thread dumps ({} in all) show none", found.event_count));
  }
  return result;
}

}  // namespace jfr
