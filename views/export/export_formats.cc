#include "views/export/export_formats.h"

#include <algorithm>

#include "views/export/collapsed.h"
#include "views/export/pprof.h"

namespace jfr {
namespace {

void write_collapsed_samples(const SampleSet& samples, Output& out) { write_collapsed(samples.profile, out); }

constexpr ExportFormat kExportFormats[] = {
    {{"collapsed", ".txt .collapsed .folded", "a profile, with a line for each stack"},
     {.write = write_collapsed_samples}},
    {{"pprof", ".pb.gz .pprof", "a profile for go tool pprof"},
     {.write = write_pprof,
      .detail = {.lines = true, .parameters = true, .classes = true},
      .is_gzipped = true}},
    {{"csv", ".csv", "events, in a flat file for each type"}, {}, FlatSyntax::kCsv},
    {{"ndjson", ".ndjson .jsonl", "the same, as lines of JSON"}, {}, FlatSyntax::kNdjson},
};

}  // namespace

std::span<const ExportFormat> export_formats() { return kExportFormats; }

const ExportFormat& describe(FlatSyntax syntax) {
  return *std::find_if(std::begin(kExportFormats), std::end(kExportFormats),
                       [&](const ExportFormat& row) { return row.events == syntax; });
}

}  // namespace jfr
