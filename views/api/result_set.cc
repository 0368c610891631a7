#include <fmt/core.h>

#include <algorithm>

#include "jfr/query.h"
#include "libformat/api/caller_messages.h"
#include "libformat/base/strings.h"
#include "views/catalogue/advice.h"
#include "views/catalogue/view_set.h"

namespace jfr {
namespace {

std::chrono::nanoseconds clamped_nanos(Scalar value) {
  return std::chrono::nanoseconds(
      static_cast<int64_t>(std::clamp<WideNanos>(value.whole(), INT64_MIN, INT64_MAX)));
}

ResultSet::Cell to_public_cell(Scalar value) {
  if (value.kind() >= ScalarKind::kStackTrace) {
    std::vector<std::string> members;
    for (const Scalar member : value.symbol().members) members.push_back(cell_text(member));
    return members;
  }
  if (is_missing(value)) return {};
  if (is_symbol(value.kind())) return std::string(value.symbol().text);
  if (value.kind() == ScalarKind::kBoolean) return value.is_true();
  if (value.kind() == ScalarKind::kDuration) return clamped_nanos(value);
  if (value.kind() == ScalarKind::kTimestamp) return TimePoint(clamped_nanos(value));
  const auto narrow = static_cast<int64_t>(value.whole());
  if (value.kind() == ScalarKind::kInteger && narrow == value.whole()) return narrow;
  return value.number();
}

TableFormat::Syntax to_syntax(ResultSet::Format format) {
  switch (format) {
    case ResultSet::Format::kJson:
      return TableFormat::Syntax::kJson;
    case ResultSet::Format::kCsv:
      return TableFormat::Syntax::kCsv;
    case ResultSet::Format::kMarkdown:
      return TableFormat::Syntax::kMarkdown;
    default:
      return TableFormat::Syntax::kTable;
  }
}

// Runs queries over files, and passes what there is to tell to the caller's handlers.
class QueryPass : public CallerMessages {
 public:
  using CallerMessages::CallerMessages;

  void run(QuerySet& queries, std::vector<std::string> paths, bool needs_second_pass) {
    if (paths.empty()) throw Error("no recording was named");
    Input input(open_paths(std::move(paths)), jobs(), *this);
    if (needs_second_pass) input.expect_second_pass();
    queries.run(input);
    report_damage(input);
  }

  void tell(const std::vector<std::string>& messages) {
    for (const std::string& message : messages) warning(message);
  }
};

void check_cell_exists(const Table& table, size_t row, size_t column) {
  if (row < table.row_count() && column < table.columns.size()) return;
  throw Error(fmt::format("there is no cell at row {}, column {} of a result with {} rows and {} columns",
                          row, column, table.row_count(), table.columns.size()));
}

}  // namespace

struct ResultSet::Impl {
  Table table;
};

ResultSet ResultSet::of_query(std::string_view query, std::vector<std::string> paths,
                              const Recording::Options& options) {
  QuerySet queries({.measures_hidden_rows = true, .reads_settings = true});
  const size_t number = queries.add(parse_query(query));
  QueryPass pass(options);
  pass.run(queries, std::move(paths), queries.query(number).uses_context());
  QueryResult result = queries.finish(number);
  if (result.event_count == 0) pass.tell(remedies_for_no_events(queries.query(number), result));
  pass.tell(notes_on_throttling(queries.query(number), result));
  return ResultSet(std::make_shared<Impl>(Impl{std::move(result.table)}));
}

ResultSet ResultSet::of_view(std::string_view name, std::vector<std::string> paths,
                             const Recording::Options& options) {
  const View* view = find_view(name);
  if (view == nullptr)
    throw Error(fmt::format("unknown view '{}'{}", name, did_you_mean(name, view_names())));
  ViewSet views(/*measures_hidden_rows=*/true);
  const size_t number = views.add(*view);
  QueryPass pass(options);
  pass.run(views.queries(), std::move(paths), /*needs_second_pass=*/false);
  ViewResult result = views.finish(number);
  if (!result.missing_type.empty()) pass.warning("the recording has no event type " + result.missing_type);
  pass.tell(result.remedies);
  pass.tell(result.notes);
  pass.tell(result.warnings);
  return ResultSet(std::make_shared<Impl>(Impl{std::move(result.table)}));
}

std::vector<std::string> ResultSet::view_names() {
  std::vector<std::string> names;
  for (const View& view : all_views()) names.emplace_back(view.name);
  return names;
}

ResultSet::ResultSet(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}

const ResultSet::Impl& ResultSet::usable() const {
  if (impl_ == nullptr) throw Error("the result set was moved from");
  return *impl_;
}

std::vector<std::string> ResultSet::headings() const {
  std::vector<std::string> headings;
  for (const Column& column : usable().table.columns) headings.push_back(column.heading);
  return headings;
}

size_t ResultSet::row_count() const { return usable().table.row_count(); }

ResultSet::Cell ResultSet::cell(size_t row, size_t column) const {
  check_cell_exists(usable().table, row, column);
  return to_public_cell(impl_->table.value(row, column));
}

std::string ResultSet::text(size_t row, size_t column) const {
  check_cell_exists(usable().table, row, column);
  return impl_->table.text(row, column);
}

std::string ResultSet::format(Format format, size_t width) const {
  StringOutput out;
  write_table(usable().table, {.syntax = to_syntax(format), .width = width}, out);
  return out.text();
}

}  // namespace jfr
