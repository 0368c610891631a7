#include "views/print/print.h"

#include "views/print/document_printer.h"

namespace jfr {

void print_events(Input& input, TypeFilters& filters, const PrintStyle& style, Output& out) {
  using Prepared = std::pair<std::shared_ptr<const Metadata>, std::unique_ptr<PrintableChunk>>;
  DocumentPrinter printer(style, input.tasks(), out);
  try {
    input.for_each_chunk(
        [&](const ChunkPtr& chunk) {
          const TypeSet wanted = filters.select(chunk->metadata());
          return Prepared(chunk->shared_metadata(),
                          std::make_unique<PrintableChunk>(chunk, chunk->body(), wanted, style));
        },
        [&](Prepared prepared) {
          filters.observe(*prepared.first);
          printer.add(std::move(prepared.second));
        });
    printer.flush();
  } catch (const Error&) {
    if (printer.has_begun()) printer.close();
    throw;
  }
  printer.close();
  filters.warn_of_unmatched(input.diagnostics());
}

}  // namespace jfr
