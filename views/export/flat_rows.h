#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "libformat/base/text/text_buffer.h"
#include "libformat/reader/datum.h"
#include "views/export/flat_schema.h"

namespace jfr {

enum class FlatSyntax { kCsv, kNdjson };

// What all the rows of a table have in common.
class FlatLayout {
 public:
  FlatLayout(FlatSyntax syntax, const std::vector<std::string>& columns);

  // What a file begins with.
  const std::string& header() const { return header_; }
  // What comes before each cell of a row.
  const std::vector<std::string>& leads() const { return leads_; }

 private:
  std::string header_;
  std::vector<std::string> leads_;
};

// Writes events of one chunk as rows. It remembers the text of the constants that it has met.
class FlatRowWriter {
 public:
  FlatRowWriter(const Chunk& chunk, FlatSyntax syntax, size_t stack_depth);

  // Appends nothing if it throws FormatError.
  void append(const EventRecord& event, const std::vector<FlatField>& fields, const FlatLayout& layout,
              TextBuffer& out);

 private:
  struct Cell {
    size_t begin = 0;  // In cell_text_.
    size_t size = 0;   // 0 for null.
  };

  void add_cells(const Datum& structure, const std::vector<FlatField>& fields);
  void append_value(const Datum& value, FlatKind kind, FlatSyntax syntax, TextBuffer& out);
  void append_nested(const Datum& value, const Field& field, bool is_element, int depth, TextBuffer& out);
  void append_name(const Datum& value, FlatSyntax syntax, TextBuffer& out);
  std::string stack_text(const Datum& stack_trace);
  void require_bounded(size_t size) const;

  FlatSyntax syntax_;
  size_t stack_depth_;
  std::string source_;
  uint64_t event_offset_ = 0;
  std::vector<Cell> cells_;
  TextBuffer cell_text_;
  std::string scratch_;
  std::unordered_map<Slot, std::string> cells_by_slot_;
  std::unordered_map<Slot, std::string> methods_by_slot_;
};

}  // namespace jfr
