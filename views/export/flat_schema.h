// Event types as flat tables, the same for all the files of an export.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "libformat/types/type.h"

namespace jfr {

enum class FlatKind : uint8_t { kNone, kBoolean, kInteger, kFloating, kDuration, kTime, kText, kList };

// What a column of that field would hold, or of one element of it. kNone for a structure that has no name.
FlatKind flat_kind_of(const Field& field, bool of_element = false);

// Where a field of one chunk's type goes. A structure's fields have columns of their own.
struct FlatField {
  int index = kNoField;  // In the structure that holds it.
  FlatKind kind = FlatKind::kNone;
  size_t column = 0;  // Unless the kind is kNone.
  std::vector<FlatField> fields;
};

// Gives out names that differ even where case does not count, as in SQL and on some file systems.
class DistinctNames {
 public:
  // `wanted`, or that with "_2", "_3" and so on.
  std::string take(const std::string& wanted);

 private:
  std::map<std::string, int> last_numbers_;  // By the name in lower case.
};

// The columns of all the types that share a name.
class FlatSchema {
 public:
  static constexpr size_t kSourceColumn = 0;

  FlatSchema();

  // Adds the columns that are new. A field that changed its kind gets another, so that each has one type.
  std::vector<FlatField> add(const Type& type);
  const std::vector<std::string>& columns() const { return columns_; }

 private:
  std::vector<FlatField> add_fields(const std::string& prefix, std::vector<const Type*>& path,
                                    std::set<size_t>& used);
  size_t column_for(const std::string& name, FlatKind kind, std::set<size_t>& used);

  std::vector<std::string> columns_;
  DistinctNames names_;
  std::map<std::pair<std::string, FlatKind>, std::vector<size_t>> columns_by_field_;
  size_t fields_left_ = 0;
};

// A name for a type's file, without its ending, that leads nowhere else and that no shell or glob interprets.
std::string safe_file_name(std::string_view type_name);

}  // namespace jfr
