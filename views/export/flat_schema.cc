#include "views/export/flat_schema.h"

#include <fmt/core.h>

#include <algorithm>

#include "jfr/error.h"
#include "libformat/base/text/ascii.h"
#include "libformat/base/text/strings.h"

namespace jfr {
namespace {

// Enough for an old object's referrer's field's name.
constexpr size_t kFlatNesting = 4;
constexpr size_t kFlatFieldsPerType = 4096;

bool has_name_as_value(const Type& type) {
  return type.role == Role::kThread || type.role == Role::kClass || type.role == Role::kMethod ||
         type.role == Role::kStackTrace;
}

// What a name leaves out and a query may need.
bool adds_to_name(const Type& type, const Field& field) {
  return (type.role == Role::kThread && (field.name == "javaThreadId" || field.name == "osThreadId")) ||
         (type.role == Role::kStackTrace && field.name == "truncated");
}

}  // namespace

FlatKind flat_kind_of(const Field& field, bool of_element) {
  if (field.is_array && !of_element) return FlatKind::kList;
  const Type& type = field.type->unwrapped();
  if (is_integer(type.kind)) {
    return field.content.timestamp != TimeUnit::kNone  ? FlatKind::kTime
           : field.content.timespan != TimeUnit::kNone ? FlatKind::kDuration
                                                       : FlatKind::kInteger;
  }
  if (is_floating(type.kind)) return FlatKind::kFloating;
  if (type.kind == Kind::kBoolean) return FlatKind::kBoolean;
  return type.kind != Kind::kStruct || has_name_as_value(type) ? FlatKind::kText : FlatKind::kNone;
}

std::string DistinctNames::take(const std::string& wanted) {
  const auto [first, is_new] = last_numbers_.try_emplace(to_lower_ascii(wanted), 1);
  if (is_new) return wanted;
  while (true) {
    std::string name = wanted + '_' + std::to_string(++first->second);
    if (last_numbers_.try_emplace(to_lower_ascii(name), 1).second) return name;
  }
}

// Not "source", which some of the JDK's events have as a field.
FlatSchema::FlatSchema() { columns_.push_back(names_.take("source_file")); }

std::vector<FlatField> FlatSchema::add(const Type& type) {
  std::vector<const Type*> path{&type};
  std::set<size_t> used;
  fields_left_ = kFlatFieldsPerType;
  return add_fields("", path, used);
}

std::vector<FlatField> FlatSchema::add_fields(const std::string& prefix, std::vector<const Type*>& path,
                                              std::set<size_t>& used) {
  const Type& type = *path.back();
  std::vector<FlatField> fields;
  for (const Field& field : type.fields) {
    if (has_name_as_value(type) && !adds_to_name(type, field)) continue;
    if (fields_left_-- == 0) {
      throw Error(fmt::format("{} has more than {} fields; name the types to export with --events",
                              path.front()->name, kFlatFieldsPerType));
    }
    const std::string name = prefix + std::string(field.name);
    FlatField flat{static_cast<int>(&field - type.fields.data()), flat_kind_of(field)};
    if (flat.kind != FlatKind::kNone) flat.column = column_for(name, flat.kind, used);
    const Type& inner = field.type->unwrapped();
    if (!field.is_array && path.size() < kFlatNesting && std::count(path.begin(), path.end(), &inner) == 0) {
      path.push_back(&inner);
      flat.fields = add_fields(name + '_', path, used);
      path.pop_back();
    }
    if (flat.kind != FlatKind::kNone || !flat.fields.empty()) fields.push_back(std::move(flat));
  }
  return fields;
}

size_t FlatSchema::column_for(const std::string& name, FlatKind kind, std::set<size_t>& used) {
  // A type may have both a field a_b and a structure a with a field b.
  std::vector<size_t>& known = columns_by_field_[{name, kind}];
  for (const size_t column : known) {
    if (used.insert(column).second) return column;
  }
  known.push_back(columns_.size());
  used.insert(columns_.size());
  columns_.push_back(names_.take(name.empty() ? "_" : name));
  return known.back();
}

std::string safe_file_name(std::string_view type_name) {
  constexpr size_t kLongest = 200;
  std::string name(type_name.empty() ? "_" : type_name.substr(0, kLongest));
  for (char& c : name) {
    const bool is_plain = is_alnum_char(c);
    if (!is_plain && (&c == name.data() || (c != '.' && c != '-'))) c = '_';
  }
  return name;
}

}  // namespace jfr
