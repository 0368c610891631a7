#include "tools/scrub/destination.h"

#include <algorithm>
#include <cmath>

#include "libformat/base/files/file.h"
#include "libformat/base/files/paths.h"
#include "libformat/input/chunk_source.h"
#include "libformat/rewrite/chunk_copy.h"
#include "tools/options/recording_output.h"

namespace jfr {
namespace {

namespace fs = std::filesystem;

bool is_pipe_or_device(const std::string& path) {
  const std::optional<os::FileStatus> status = os::status_of(path);
  return path == "-" || (status && !status->is_regular() && !status->is_folder());
}

std::string default_copy_name(std::string in) {
  if (is_pipe_or_device(in)) throw UsageError("name the copy, since the input has no name to make one from");
  std::error_code unknown;
  if (fs::is_directory(as_path(in), unknown)) return fs::canonical(as_path(in)).string() + "-scrubbed.jfr";
  for (const std::string_view ending : {".gz", ".zst", ".lz4", ".zip", ".jfr"}) {
    if (in.ends_with(ending)) in.erase(in.size() - ending.size());
  }
  return in + "-scrubbed.jfr";
}

// The header of the first chunk, if scrub wrote every chunk.
std::optional<ChunkHeader> header_of_scrubbed_copy(const std::string& path) try {
  const std::unique_ptr<ChunkSource> source = open_paths({path});
  DamageLog damage;
  std::optional<ChunkHeader> first;
  while (const std::optional<RawChunk> chunk = source->next(damage)) {
    if (!is_marked_as_copy(chunk->bytes)) return std::nullopt;
    if (!first) first = chunk->header;
  }
  return damage.empty() ? first : std::nullopt;
} catch (const Error&) {
  return std::nullopt;
}

// A copy may begin later than its chunk, but has its clock, which tells JVMs of the same minute apart.
bool holds_source_of(const std::string& path, const ChunkHeader& copy) {
  constexpr double kRoundingSeconds = 1e-6;
  const std::unique_ptr<ChunkSource> source = open_paths({path});
  DamageLog damage;
  while (const std::optional<RawChunk> chunk = source->next(damage)) {
    const ChunkHeader& own = chunk->header;
    if (copy.start_nanos != own.start_nanos &&
        (copy.start_nanos < own.start_nanos || copy.start_nanos >= own.end_nanos())) {
      continue;
    }
    const double seconds = static_cast<double>(WideNanos{copy.start_nanos} - own.start_nanos) / 1e9;
    const auto ticks = static_cast<double>(WideNanos{copy.start_ticks} - own.start_ticks);
    const auto rate = static_cast<double>(own.ticks_per_second);
    if (std::abs(ticks - seconds * rate) <= 1 + kRoundingSeconds * rate) return true;
  }
  return false;
}

// Whether the narrowest wildcard that covers both names, such as app-*.jfr, matches no third file.
bool may_come_from_a_wildcard(const std::string& in, const std::string& out) {
  const auto [in_rest, out_rest] = std::mismatch(in.begin(), in.end(), out.begin(), out.end());
  const auto in_tail = std::mismatch(in.rbegin(), std::make_reverse_iterator(in_rest), out.rbegin(),
                                     std::make_reverse_iterator(out_rest))
                           .first.base();
  const std::string pattern = std::string(in.begin(), in_rest) + '*' + std::string(in_tail, in.end());
  const std::vector<std::string> names = os::matching_paths(pattern);
  return names == std::vector{in, out} || names == std::vector{out, in};
}

}  // namespace

ScrubDestination ScrubDestination::choose(const OutputRule& rule, const std::optional<std::string>& out) {
  const std::string& in = rule.inputs().front();
  const std::string path = out ? *out : default_copy_name(in);
  if (path.empty()) throw UsageError("the name of the copy is empty");
  if (names_standard_output(path)) rule.check_standard_output();
  // After `jfr scrub *.jfr`, OUT may be all that is left of another recording.
  const auto can_be_made_again = [in, is_named = out.has_value()](const std::string& existing) {
    const std::optional<ChunkHeader> copy = header_of_scrubbed_copy(existing);
    if (!copy) return false;
    return !is_named || is_pipe_or_device(in) || !may_come_from_a_wildcard(in, existing) ||
           holds_source_of(in, *copy);
  };
  return {path, rule.for_recording(can_be_made_again),
          names_standard_output(path) || is_pipe_or_device(path)};
}

std::string ScrubDestination::shown_path() const {
  if (names_standard_output(path)) return "standard output";
  std::error_code unknown;
  const std::string real = is_stream ? "" : fs::canonical(as_path(path), unknown).string();
  return real.empty() ? absolute_path(path) : real;
}

}  // namespace jfr
