#include "views/print/event_printer.h"

#include "views/print/json_writer.h"
#include "views/print/text_writer.h"
#include "views/print/xml_writer.h"

namespace jfr {
namespace {

// A writer holds the state of printing one event, so each call makes its own.
template <class Writer>
class PrinterOf : public EventPrinter {
 public:
  PrinterOf(const Chunk& chunk, const PrintStyle& style) : style_(style), cache_(chunk) {}

  void print(const EventRecord& event, TextBuffer& out) const override { writer(event, out).write_event(); }

 protected:
  Writer writer(const EventRecord& event, TextBuffer& out) const { return {event, style_, cache_, out}; }

 private:
  PrintStyle style_;
  mutable ConstantTextCache cache_;
};

class TextPrinter : public PrinterOf<TextWriter> {
 public:
  using PrinterOf::PrinterOf;
  void print_as_context(const EventRecord& event, TextBuffer& out) const override {
    writer(event, out).write_context_lines();
  }
};

}  // namespace

std::unique_ptr<EventPrinter> EventPrinter::create(const Chunk& chunk, const PrintStyle& style) {
  if (style.is_text()) return std::make_unique<TextPrinter>(chunk, style);
  if (style.format == PrintFormat::kXml) return std::make_unique<PrinterOf<XmlWriter>>(chunk, style);
  return std::make_unique<PrinterOf<JsonWriter>>(chunk, style);
}

DocumentFrame document_frame(PrintFormat format) {
  if (format == PrintFormat::kJson) return JsonWriter::kDocument;
  return format == PrintFormat::kXml ? XmlWriter::kDocument : DocumentFrame();
}

}  // namespace jfr
