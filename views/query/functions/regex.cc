#include "views/query/functions/regex.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include "jfr/error.h"
#include "views/query/functions/call.h"

namespace jfr {
namespace {

re2::StringPiece as_piece(std::string_view text) { return {text.empty() ? "" : text.data(), text.size()}; }

}  // namespace

QueryRegex::QueryRegex(std::string_view pattern, std::string_view options) {
  RE2::Options settings;
  settings.set_log_errors(false);
  settings.set_max_mem(2 << 20);  // Mostly for a cache of states, which an unlucky pattern fills.
  for (const char letter : options) {
    if (letter == 'c' || letter == 'i') {
      settings.set_case_sensitive(letter == 'c');
    } else if (letter == 's' || letter == 'm' || letter == 'n' || letter == 'p') {
      settings.set_dot_nl(letter == 's');
    } else if (letter == 'l') {
      settings.set_literal(true);
    } else if (letter == 'g') {
      replaces_all_ = true;
    } else {
      throw Error(
          "the options are i (ignore case), l (literal), s (a dot matches a line break) and g (replace all)");
    }
  }
  compiled_ = std::make_unique<const RE2>(as_piece(pattern), settings);
  if (!compiled_->ok()) throw Error("this is not a valid RE2 expression: " + compiled_->error());
}

QueryRegex::~QueryRegex() = default;

size_t QueryRegex::size() const { return static_cast<size_t>(compiled_->ProgramSize()); }

void QueryRegex::check_groups(Scalar number_or_replacement) const {
  const Scalar given = number_or_replacement;
  const int groups = compiled_->NumberOfCapturingGroups();
  if (given.kind() == ScalarKind::kInteger && given.whole() > groups)
    throw Error(fmt::format("the pattern has no group {}", given.whole()));
  std::string problem;
  if (is_symbol(given.kind()) && !compiled_->CheckRewriteString(as_piece(given.symbol().text), &problem)) {
    throw Error(fmt::format(
        "in this replacement, a backslash must come before another or a group's number, 0 to {}", groups));
  }
}

Scalar sql::regexp_matches(const Call& call) {
  return Scalar::boolean(RE2::PartialMatch(as_piece(call.text(0)), call.regex->compiled()));
}

Scalar sql::regexp_extract(const Call& call) {
  const RE2& regex = call.regex->compiled();
  const int64_t group = call.integer(2);
  if (group < 0 || group > regex.NumberOfCapturingGroups()) return call.symbols.text("");
  const re2::StringPiece text = as_piece(call.text(0));
  std::vector<re2::StringPiece> groups(static_cast<size_t>(group) + 1);
  if (!regex.Match(text, 0, text.size(), RE2::UNANCHORED, groups.data(), static_cast<int>(groups.size())))
    return call.symbols.text("");
  return call.symbols.text({groups.back().data(), groups.back().size()});
}

Scalar sql::regexp_replace(const Call& call) {
  // RE2 cannot be stopped halfway, so what could grow far beyond the limit is refused beforehand.
  constexpr size_t kMostExcess = 8;
  check_cell_size(call.text(0).size() * call.text(2).size() / kMostExcess);
  std::string text(call.text(0));
  if (call.regex->replaces_all()) {
    RE2::GlobalReplace(&text, call.regex->compiled(), as_piece(call.text(2)));
  } else {
    RE2::Replace(&text, call.regex->compiled(), as_piece(call.text(2)));
  }
  check_cell_size(text.size());
  return call.symbols.text(text);
}

}  // namespace jfr
