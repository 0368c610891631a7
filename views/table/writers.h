// What write_table() chooses from.
#pragma once

#include "views/table/table.h"

namespace jfr {

// Passes text on in large pieces, so that a long table is never held as text.
class LineWriter {
 public:
  explicit LineWriter(Output& out) : out_(out) {}

  TextBuffer& text() { return text_; }
  void end_line() {
    constexpr size_t kPieceSize = size_t{64} << 10;
    text_ << '\n';
    if (text_.size() >= kPieceSize) flush();
  }
  void flush() {
    out_.write(text_.view());
    text_.clear();
  }

 private:
  Output& out_;
  TextBuffer text_;
};

// These return the width that they chose.
size_t write_grid(const Table& table, const TableFormat& format, LineWriter& out);
size_t write_form(const Table& table, const TableFormat& format, LineWriter& out);

void write_json(const Table& table, LineWriter& out);
void write_csv(const Table& table, LineWriter& out);
void write_markdown(const Table& table, LineWriter& out);

}  // namespace jfr
