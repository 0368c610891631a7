#include "views/export/tables/row_writer.h"
#include "views/rows/row_cells.h"
#include "views/table/csv.h"
#include "views/text/escaping.h"

namespace jfr {
namespace {

// CSV or NDJSON.
class TextRowWriter : public RowWriter {
 public:
  explicit TextRowWriter(bool is_json) : is_json_(is_json) {}

  void add_table(const std::vector<RowColumn>& columns, Output& file) override {
    TextTable& table = tables_.emplace_back(TextTable{columns, file, {}});
    TextBuffer header;
    for (const RowColumn& column : columns) {
      TextBuffer lead;
      if (is_json_) {
        append_json_string(lead << (table.leads.empty() ? '{' : ','), column.name);
        lead << ':';
      } else {
        lead << (table.leads.empty() ? "" : ",");
        append_csv_text(header << lead.view(), column.name);
      }
      table.leads.push_back(lead.str());
    }
    if (!is_json_) file.write((header << '\n').view());
  }

  Step encode(size_t index, RowBatch batch) override {
    const TextTable& table = tables_[index];
    std::vector<EscapedTexts> escaped;
    escaped.reserve(batch.columns.size());
    for (size_t i = 0; i < batch.columns.size(); ++i)
      escaped.push_back(escape(batch.columns[i].texts, table.columns[i].kind));

    const auto text = std::make_shared<TextBuffer>();
    TextBuffer& out = *text;
    for (size_t row = 0; row < batch.rows; ++row) {
      for (size_t i = 0; i < batch.columns.size(); ++i) {
        const RowCell& cell = batch.columns[i].cells[row];
        out << table.leads[i];
        if (!cell.is_present) {
          if (is_json_) out << "null";
        } else if (is_symbol(table.columns[i].kind)) {
          out << escaped[i][static_cast<size_t>(cell.bits)];
        } else {
          append_number_cell(out, cell, table.columns[i].kind, is_json_);
        }
      }
      out << (is_json_ ? "}\n" : "\n");
    }
    return [&table, text] { table.file.write(text->view()); };
  }

 private:
  struct TextTable {
    const std::vector<RowColumn>& columns;
    Output& file;
    std::vector<std::string> leads;  // What comes before each cell of a row.
  };
  struct EscapedTexts {
    TextBuffer bytes;
    std::vector<size_t> starts{0};

    std::string_view operator[](size_t index) const {
      return {bytes.view().data() + starts[index], starts[index + 1] - starts[index]};
    }
  };

  EscapedTexts escape(const TextDictionary& texts, ScalarKind kind) const {
    EscapedTexts escaped;
    for (size_t i = 0; i < texts.size(); ++i) {
      if (is_json_ && kind == ScalarKind::kList) {
        escaped.bytes << texts[i];
      } else if (is_json_) {
        append_json_string(escaped.bytes, texts[i]);
      } else if (texts[i].empty()) {
        escaped.bytes << "\"\"";  // An empty cell is null.
      } else {
        append_csv_text(escaped.bytes, texts[i]);
      }
      escaped.starts.push_back(escaped.bytes.size());
    }
    return escaped;
  }

  bool is_json_;
  std::vector<TextTable> tables_;
};

}  // namespace

std::unique_ptr<RowWriter> make_csv_writer(TaskPool& /*tasks*/, std::string_view /*version*/) {
  return std::make_unique<TextRowWriter>(false);
}

std::unique_ptr<RowWriter> make_ndjson_writer(TaskPool& /*tasks*/, std::string_view /*version*/) {
  return std::make_unique<TextRowWriter>(true);
}

}  // namespace jfr
