#include "tools/options/earlier_results.h"

#include <re2/re2.h>

#include "libformat/input/bytes/stored_stream.h"
#include "libformat/input/unpacker.h"

namespace jfr {
namespace {

// How each format begins. They are narrow, so that a person's notes with a table in them match none.
constexpr const char* kResultOpenings[] = {
    R"(<!DOCTYPE html>(?s:.*?)content="default-src 'none')",                       // A page.
    R"(.*\n(?s:.*?)\nWhere does CPU time go\?)",                                   // A report.
    R"(\n.+\n(\n.+\n)?-+( +-+)* *\n|\nNo events found)",                           // A table.
    R"((## .+\n\n)?\| .+ \|\n\| ---)",                                             // Markdown.
    R"x(\[\]\n$|\[\n  \{"|\{\s*"(findings|startTime|type)":)x",                    // JSON and NDJSON.
    R"((startTime|["A-Za-z][^\n,]*(,["A-Za-z][^\n,]*)+)\n)",                       // CSV.
    R"(PAR1)",                                                                     // Parquet.
    R"(\x32\x00\x32)",                                                             // pprof.
    R"(([^\s;]+|[^\n;]+;[^\s;].*) -?\d+\n(.+ -?\d+\n|$))",                         // Collapsed stacks.
    R"((\xEF\xBB\xBF)?(\s|<\?(?s:.*?)\?>|<!--(?s:.*?)-->)*<configuration[\s>/])",  // A .jfc file.
};

// After any decompression.
std::string opening_of(const std::string& path, size_t size) try {
  const UniqueFd file = open_for_reading(path);
  const std::unique_ptr<ByteStream> stream = stream_file(file.get(), path);
  ExpansionGuard guard(*stream);
  DamageLog ignored;
  Unpacker unpacker(*stream, {path}, guard, ignored);
  const std::optional<Unpacker::Content> content = unpacker.next();
  const Bytes start = content ? content->stream->peek(size) : Bytes();
  return {start.begin(), start.end()};
} catch (const Error&) {
  return {};
}

}  // namespace

bool looks_like_a_result(const std::string& path) {
  static const std::string any_opening = [] {
    std::string pattern;
    for (const char* opening : kResultOpenings)
      pattern += (pattern.empty() ? "^(?:" : "|") + std::string(opening);
    return pattern + ')';
  }();
  static const RE2 expression(any_opening, RE2::Latin1);
  constexpr size_t kTwoDeepStacks = size_t{1} << 20;
  const std::string opening = opening_of(path, kTwoDeepStacks);
  return !opening.starts_with("FLR") && RE2::PartialMatch(opening, expression);
}

bool holds_a_recording(const std::string& path) {
  return opening_of(path, ChunkHeader::kMagic.size()).starts_with(std::string_view("FLR\0", 4));
}

}  // namespace jfr
