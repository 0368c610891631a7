#include "tools/options/earlier_results.h"

#include <re2/re2.h>

#include <algorithm>

#include "libformat/input/unpacker.h"

namespace jfr {
namespace {

struct ResultOpening {
  std::string_view format;
  const char* regex;
};

// How each result begins. A format's syntax is never enough, since people write tables and notes too: each
// of these has words that the command always writes. The only tables that go to a file are those of diff.
constexpr ResultOpening kResultOpenings[] = {
    {"html", R"(<!DOCTYPE html>\n(?:<.+>\n){4}<meta .+"default-src 'none'; script-src 'unsafe-inline';)"},
    {"text", R"(.+  \S.*\n(?s:.*?)Where does CPU time go\?)"},
    {"table", R"(\n.+, Before and After\n\n.+\n-+( +-+)* *\n|\nToo many columns to fit width\.\n$)"},
    {"json", R"(\{\n  "title": .+\n  "from": .+\n  "to": .+\n  "notes": )"},
    {"json", R"(\[\]\n$|\[\n  \{.*"Change %": [^,]+(, "Verdict": "[a-z ]+")?\},?\n)"},
    {"markdown", R"(# .+\n\n.+ from [\d-]+ [\d:]+ UTC(?s:.*?)\n## Findings\n)"},
    {"markdown", R"(\| Method \| Before/s \| After/s \| Change/s \| .+ \| Verdict \|\n)"},
    {"markdown", R"(.*\| Measure \| Before \| After \| Change \| Change % \|\n)"},
    {"csv", R"(Method,Before/s,After/s,Change/s,Before %,After %,Change %,Verdict\n)"},
    {"csv", R"((.+,)?Measure,Before,After,Change,Change %\n)"},
    {"pprof", R"(\x32\x00\x32)"},
    {"jfc", R"((\xEF\xBB\xBF)?(\s|<\?(?s:.*?)\?>|<!--(?s:.*?)-->)*<configuration[\s>/])"},
};

// These have no heading, so every line must end in a weight, and some line must name code.
bool are_collapsed_stacks(const std::string& lines) {
  static const RE2 weighed(R"((?:.+ -?\d+\n)+)", RE2::Latin1);
  static const RE2 code(R"((?m)^(?:.*\S;\S.*|\[no stack\]|[\w$.]*[A-Z][\w$]*\.[\w$<>:]+) -?\d+$)",
                        RE2::Latin1);
  return RE2::FullMatch(lines, weighed) && RE2::PartialMatch(lines, code);
}

}  // namespace

bool looks_like_a_result(const std::string& path, std::string_view format) {
  constexpr size_t kTwoDeepStacks = size_t{1} << 20;
  std::string opening = opening_of(path, kTwoDeepStacks);
  if (format == "collapsed") {
    if (opening.size() >= kTwoDeepStacks) opening.resize(opening.rfind('\n') + 1);
    return are_collapsed_stacks(opening);
  }
  return std::any_of(std::begin(kResultOpenings), std::end(kResultOpenings), [&](const ResultOpening& known) {
    re2::StringPiece rest(opening);
    return known.format == format && RE2::Consume(&rest, RE2(known.regex, RE2::Latin1));
  });
}

bool holds_a_recording(const std::string& path) {
  return opening_of(path, ChunkHeader::kMagic.size()).starts_with(std::string_view("FLR\0", 4));
}

}  // namespace jfr
