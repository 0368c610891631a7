#include "views/export/flat_rows.h"

#include <cmath>

#include "libformat/reader/frames.h"
#include "libformat/reader/names.h"
#include "views/table/csv.h"
#include "views/text/escaping.h"
#include "views/text/numbers.h"
#include "views/text/times.h"

namespace jfr {
namespace {

void append_flat_text(TextBuffer& out, std::string_view text, FlatSyntax syntax) {
  if (syntax == FlatSyntax::kNdjson) {
    append_json_string(out, text);
  } else if (text.empty()) {
    out << "\"\"";  // An empty cell is null.
  } else {
    append_csv_text(out, text);
  }
}

// Nothing for a time that is unset or that no database could read.
void append_flat_time(TextBuffer& out, WideNanos nanos, FlatSyntax syntax) {
  constexpr int kLastYear = 9999;
  if (nanos == kUnsetTime) return;
  const CivilTime time = to_civil_time(nanos, 0);
  if (time.year < 1 || time.year > kLastYear) return;
  const std::string_view quote = syntax == FlatSyntax::kNdjson ? "\"" : "";
  append_sortable_time(out << quote, time);
  out << quote;
}

void append_flat_floating(TextBuffer& out, const Datum& value, FlatSyntax syntax) {
  const double number = value.floating();
  if (!std::isfinite(number) && syntax == FlatSyntax::kNdjson) return;
  if (value.is(Kind::kFloat)) {
    append_java_float(out, static_cast<float>(number));
  } else {
    append_java_double(out, number);
  }
}

}  // namespace

FlatLayout::FlatLayout(FlatSyntax syntax, const std::vector<std::string>& columns) {
  TextBuffer header;
  for (const std::string& column : columns) {
    TextBuffer lead;
    if (syntax == FlatSyntax::kNdjson) {
      append_json_string(lead << (leads_.empty() ? '{' : ','), column);
      lead << ':';
    } else {
      lead << (leads_.empty() ? "" : ",");
      append_csv_text(header << lead.view(), column);
    }
    leads_.push_back(lead.str());
  }
  if (syntax == FlatSyntax::kCsv) header_ = (header << '\n').str();
}

FlatRowWriter::FlatRowWriter(const Chunk& chunk, FlatSyntax syntax, size_t stack_depth)
    : syntax_(syntax), stack_depth_(stack_depth) {
  append_flat_text(cell_text_, chunk.origin().name, syntax);
  source_ = cell_text_.str();
}

void FlatRowWriter::append(const EventRecord& event, const std::vector<FlatField>& fields,
                           const FlatLayout& layout, TextBuffer& out) {
  event_offset_ = event.chunk->offset_of(event.begin);
  cells_.assign(layout.leads().size(), {});
  cell_text_.clear();
  cell_text_ << source_;
  cells_[FlatSchema::kSourceColumn].size = source_.size();
  add_cells(event.fields(), fields);

  const bool is_json = syntax_ == FlatSyntax::kNdjson;
  for (size_t column = 0; column < cells_.size(); ++column) {
    const Cell& cell = cells_[column];
    out << layout.leads()[column]
        << (cell.size == 0 && is_json ? "null" : cell_text_.view().substr(cell.begin, cell.size));
  }
  out << (is_json ? "}\n" : "\n");
}

void FlatRowWriter::add_cells(const Datum& structure, const std::vector<FlatField>& fields) {
  if (fields.empty() || !structure.is(Kind::kStruct)) return;
  Cursor cursor = structure.cursor();
  int index = 0;
  for (const FlatField& flat : fields) {
    for (; index < flat.index; ++index) skip_field(structure.type().field(index), cursor);
    const Field& field = structure.type().field(index++);
    const Datum value = Datum::read(structure.chunk(), field, cursor);
    if (!value) continue;
    const size_t begin = cell_text_.size();
    if (flat.kind == FlatKind::kList) {
      TextBuffer list;
      append_nested(value, field, false, 0, syntax_ == FlatSyntax::kNdjson ? cell_text_ : list);
      append_csv_text(cell_text_, list.view());
    } else {
      append_value(value, flat.kind, syntax_, cell_text_);
    }
    require_bounded(cell_text_.size());
    if (flat.kind != FlatKind::kNone) cells_[flat.column] = {begin, cell_text_.size() - begin};
    add_cells(value, flat.fields);
  }
}

// Appends nothing for null.
void FlatRowWriter::append_value(const Datum& value, FlatKind kind, FlatSyntax syntax, TextBuffer& out) {
  switch (kind) {
    case FlatKind::kBoolean:
      out << (value.boolean() ? "true" : "false");
      break;
    case FlatKind::kInteger:
      // An unsigned long too, since a late value beyond 63 bits would break the type that a loader guessed.
      out.append_signed(value.integer());
      break;
    case FlatKind::kFloating:
      append_flat_floating(out, value, syntax);
      break;
    case FlatKind::kDuration:
      if (const WideNanos nanos = value.timespan(); nanos != kUnsetTime) {
        out.append_signed(saturate_nanos(nanos));
      }
      break;
    case FlatKind::kTime:
      append_flat_time(out, value.timestamp(), syntax);
      break;
    case FlatKind::kText:
      append_name(value, syntax, out);
      break;
    case FlatKind::kNone:
    case FlatKind::kList:
      break;
  }
}

// An array, and whatever is in it, stays JSON within its one cell.
void FlatRowWriter::append_nested(const Datum& value, const Field& field, bool is_element, int depth,
                                  TextBuffer& out) {
  constexpr int kDeepest = 8;
  const size_t begin = out.size();
  const FlatKind kind = flat_kind_of(field, is_element);
  const auto separate = [&] { out << (out.size() > begin + 1 ? "," : ""); };
  if (value && kind == FlatKind::kList) {
    out << '[';
    for (Datum::Elements elements(value); elements.remaining() > 0;) {
      separate();
      append_nested(elements.next(), field, true, depth, out);
    }
    out << ']';
  } else if (value && kind == FlatKind::kNone && depth < kDeepest) {
    out << '{';
    value.for_each_field([&](const Field& inner, const Datum& inner_value) {
      separate();
      append_json_string(out, inner.name);
      append_nested(inner_value, inner, false, depth + 1, out << ':');
    });
    out << '}';
  } else if (value) {
    append_value(value, kind, FlatSyntax::kNdjson, out);
  }
  if (out.size() == begin) out << "null";
  require_bounded(out.size());
}

void FlatRowWriter::append_name(const Datum& value, FlatSyntax syntax, TextBuffer& out) {
  if (value.is(Kind::kString)) {
    if (const std::optional<std::string_view> text = value.text(scratch_))
      append_flat_text(out, *text, syntax);
    return;
  }
  const bool is_remembered = value.slot() != kNoSlot && syntax == syntax_;
  if (const auto known = cells_by_slot_.find(value.slot()); is_remembered && known != cells_by_slot_.end()) {
    out << known->second;
    return;
  }
  std::optional<std::string> name;
  if (value.is(Kind::kChar)) {
    append_lone_unit(name.emplace(), static_cast<char16_t>(value.integer()), LoneSurrogates::kQuestionMark);
  } else if (value.is(Role::kThread)) {
    name = thread_name(value);
  } else if (value.is(Role::kClass)) {
    if ((name = binary_class_name(value))) name = source_class_name(*name);
  } else if (value.is(Role::kMethod)) {
    name = method_signature(value);
  } else if (value.is(Role::kStackTrace)) {
    name = stack_text(value);
  }
  const size_t begin = out.size();
  if (name) append_flat_text(out, *name, syntax);
  if (is_remembered) cells_by_slot_.emplace(value.slot(), out.view().substr(begin));
}

std::string FlatRowWriter::stack_text(const Datum& stack_trace) {
  std::string text;
  FrameReader frames(stack_trace);
  for (size_t depth = 0; depth < stack_depth_ && frames.next(); ++depth) {
    std::string& method = methods_by_slot_[frames.method_slot()];
    if (method.empty() || frames.method_slot() == kNoSlot) method = qualified_method_name(frames.method());
    if (depth > 0) text += ';';
    text += method;
    if (frames.line() > 0) (text += ':') += std::to_string(frames.line());
    require_bounded(text.size());
  }
  return text;
}

void FlatRowWriter::require_bounded(size_t size) const {
  if (size > limits::kPrintedEventSize) throw FormatError(event_offset_, "an event's row is too long");
}

}  // namespace jfr
