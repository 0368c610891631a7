#pragma once

#include "views/print/event_writer.h"

namespace jfr {

class FrameReader;

// Writes an event as the text that people read, rounded or exact.
class TextWriter : public EventWriter {
 public:
  using EventWriter::EventWriter;

  void write_event();
  void write_context_lines();
  // These leave the line open.
  void write_value(const Datum& value);
  void write_integer(int64_t value, Kind kind, const Content& content);

 private:
  // The forms of a constant in the cache. An ordinary value's form is kValueForm plus its indentation.
  enum Form : uint8_t { kFrameForm, kEventStackForm, kValueForm };

  void write_field(const Field& field, Cursor& cursor);
  void write_structure(const Datum& value);
  void write_array(const Datum& array);
  void write_thread(const Datum& thread);
  void write_class(const Datum& type);
  void write_class_loader(const Datum& loader);
  void write_event_stack(const Datum& stack_trace);
  void write_line_number(int64_t line);
  void write_path_to_root(const Datum& old_object);
  void write_object_on_path(const Datum& old_object, int64_t array_length);

  // In text_writer_numbers.cc.
  void write_floating(const Datum& value);
  void write_time(WideNanos time, const Content& content);
  bool write_with_unit(int64_t whole, double number, const Content& content);

  bool is_exact_ = style_.format == PrintFormat::kExactText;
};

}  // namespace jfr
