#include "tools/scrub/destination.h"

#include <fmt/core.h>

#include <filesystem>

#include "libformat/base/files/file.h"
#include "tools/cli/command_line.h"
#include "tools/options/recording_output.h"

namespace jfr {
namespace {

namespace fs = std::filesystem;

bool is_pipe_or_device(const std::string& path) {
  std::error_code unknown;
  return path == "-" || fs::is_other(path, unknown);
}

std::string default_copy_name(std::string in) {
  if (is_pipe_or_device(in)) throw UsageError("name the copy, since the input has no name to make one from");
  std::error_code unknown;
  if (fs::is_directory(in, unknown)) return fs::canonical(in).string() + "-scrubbed.jfr";
  for (const std::string_view ending : {".gz", ".zst", ".lz4", ".zip", ".jfr"}) {
    if (in.ends_with(ending)) in.resize(in.size() - ending.size());
  }
  return in + "-scrubbed.jfr";
}

void refuse_overwriting_input(const std::string& in, const std::string& out) {
  if (is_same_file(in == "-" ? "/dev/stdin" : in, out)) {
    throw UsageError(fmt::format("the copy would replace the input, {}; give it another name", out));
  }
  std::error_code missing;
  for (fs::path inner = fs::canonical(out, missing); inner.has_relative_path(); inner = inner.parent_path()) {
    if (is_same_file(in, inner.parent_path())) {
      throw UsageError(fmt::format(
          "the copy would replace {}, which is in the folder being read; write it elsewhere", out));
    }
  }
}

}  // namespace

ScrubDestination ScrubDestination::choose(const std::string& in, const std::optional<std::string>& out) {
  ScrubDestination destination{out ? *out : default_copy_name(in)};
  const std::string& path = destination.path;
  if (path.empty()) throw UsageError("the name of the copy is empty");
  const bool is_standard_output = names_standard_output(path);
  destination.is_stream = is_standard_output || is_pipe_or_device(path);
  const std::string file = is_standard_output ? "/dev/stdout" : path;
  if (!is_pipe_or_device(file)) refuse_overwriting_input(in, file);
  return destination;
}

std::string ScrubDestination::shown_path() const {
  if (names_standard_output(path)) return "standard output";
  std::error_code unknown;
  const std::string real = is_stream ? "" : fs::canonical(path, unknown).string();
  return real.empty() ? absolute_path(path) : real;
}

}  // namespace jfr
