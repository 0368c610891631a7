#include "libformat/reader/types/skip.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "libformat/base/error.h"
#include "libformat/base/limits.h"

namespace jfr::reader {
namespace {

using Op = SkipStep::Op;

SkipStep step_for_inline(const Type& type) {
  switch (type.kind) {
    case Kind::kBoolean:
    case Kind::kByte:
      return {Op::kBytes, 1};
    case Kind::kFloat:
      return {Op::kBytes, 4};
    case Kind::kDouble:
      return {Op::kBytes, 8};
    case Kind::kString:
      return {Op::kString};
    case Kind::kStruct:
      return {Op::kStruct, 0, &type};
    default:
      return {Op::kVarints, 1};
  }
}

SkipStep step_for_field(const Field& field) {
  const Type& type = *field.type;
  const SkipStep element = field.is_pooled ? SkipStep{Op::kVarints, 1} : step_for_inline(type);
  if (!field.is_array) return element;
  if (element.op == Op::kVarints) return {Op::kVarintArray, 1};
  if (element.op == Op::kStruct && std::cmp_equal(type.leading_varints, type.fields.size())) {
    return {Op::kVarintArray, static_cast<uint32_t>(type.leading_varints)};
  }
  return {Op::kArray, 0, &type};
}

// Measures how deep and how wide each type is with its inline structures spelled out.
class TypeMeasurer {
 public:
  struct Extent {
    int depth = 0;  // 0 until it is measured.
    size_t fields = 0;
  };

  TypeMeasurer(size_t type_count, uint64_t offset) : extents_(type_count), offset_(offset) {}

  Extent measure(const Type& type, int enclosing) {
    Extent extent = extents_[type.index];
    if (enclosing + std::max(extent.depth, 1) > limits::kTypeNesting) {
      throw FormatError(
          offset_, fmt::format("type {} contains itself, or is nested deeper than the limit of {}", type.name,
                               limits::kTypeNesting));
    }
    if (extent.depth > 0) return extent;
    extent = {1, type.fields.size()};
    for (const Field& field : type.fields) {
      // A type may hold an array of itself. The depth of such values is checked as they are read.
      if (field.is_pooled || field.is_array || field.type->kind != Kind::kStruct) continue;
      const Extent inner = measure(*field.type, enclosing + 1);
      extent = {std::max(extent.depth, inner.depth + 1), extent.fields + inner.fields};
    }
    if (extent.fields > limits::kFieldsPerType) {
      throw FormatError(offset_, fmt::format("type {} has more than the limit of {} fields", type.name,
                                             limits::kFieldsPerType));
    }
    return extents_[type.index] = extent;
  }

 private:
  std::vector<Extent> extents_;
  uint64_t offset_;
};

Cursor after_nested(const SkipStep& step, Cursor cursor, int depth);

[[gnu::always_inline]] inline void run_step(const SkipStep& step, Cursor& cursor, int depth) {
  switch (step.op) {
    case Op::kVarints:
      return cursor.skip_varints(step.count);
    case Op::kBytes:
      cursor.take(step.count);
      return;
    case Op::kString:
      read_encoded_string(cursor);
      return;
    case Op::kVarintArray:
      return cursor.skip_varints(uint64_t{step.count} * cursor.count());
    case Op::kStruct:
    case Op::kArray:
      cursor = after_nested(step, cursor, depth + 1);
      return;
  }
}

Cursor after_nested(const SkipStep& step, Cursor cursor, int depth) {
  if (depth > limits::kTypeNesting) {
    cursor.fail(fmt::format("a value is nested deeper than the limit of {}", limits::kTypeNesting));
  }
  const size_t count = step.op == Op::kArray ? cursor.count() : 1;
  const std::vector<SkipStep>& steps = step.type->skip_steps;
  for (size_t i = 0; i < count && !steps.empty(); ++i) {
    for (const SkipStep& inner : steps) run_step(inner, cursor, depth);
  }
  return cursor;
}

void add_step(std::vector<SkipStep>& steps, const SkipStep& step) {
  if (!steps.empty() && steps.back().op == step.op && (step.op == Op::kVarints || step.op == Op::kBytes)) {
    steps.back().count += step.count;
  } else {
    steps.push_back(step);
  }
}

// Structures without any bytes are left out, so that skipping never takes more steps than there are bytes.
void plan_type(std::span<Type> types, Type& type, std::vector<bool>& planned) {
  if (planned[type.index]) return;
  planned[type.index] = true;
  if (type.kind != Kind::kStruct) type.skip_steps.push_back(step_for_inline(type));
  for (const Field& field : type.fields) {
    const SkipStep step = step_for_field(field);
    if (step.op == Op::kStruct) plan_type(types, types[step.type->index], planned);
    if (step.op != Op::kStruct || !step.type->skip_steps.empty()) add_step(type.skip_steps, step);
  }
}

}  // namespace

void plan_skipping(std::span<Type> types, uint64_t offset) {
  TypeMeasurer measurer(types.size(), offset);
  for (const Type& type : types) measurer.measure(type, 0);
  std::vector<bool> planned(types.size());
  for (Type& type : types) plan_type(types, type, planned);
}

void skip_value(const Type& type, Cursor& cursor) {
  Cursor local = cursor;
  for (const SkipStep& step : type.skip_steps) run_step(step, local, 0);
  cursor = local;
}

Cursor after_composite_field(const Field& field, Cursor cursor) {
  run_step(step_for_field(field), cursor, 0);
  return cursor;
}

}  // namespace jfr::reader
