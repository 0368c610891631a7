#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "libformat/privacy/redact/rules/secret_finder.h"
#include "libformat/reader/chunk.h"
#include "libformat/reader/types/strings.h"

namespace jfr::privacy {

TextSyntax syntax_of_field(const reader::Type& owner, const reader::Field& field);
// `event` is the simple name of one of the JDK's events.
TextSyntax syntax_of_jdk_field(std::string_view event, std::string_view field);

// A place in an event or a constant that holds a text or a secret number, or refers to a text.
struct TextSite {
  const reader::Type* owner;
  const reader::Field* field;
  Bytes bytes;                   // The string, or the key that leads to it.
  reader::EncodedString string;  // Neither pooled nor empty.
  TextContext context;
  uint64_t number = 0;  // In place of the string, for TextSyntax::kNumber. Not 0.
};

// Finds the texts in the values of one chunk. A pooled string or symbol is seen through each field that
// refers to it, since one entry can be a password in one and a class name in another. For one thread at a
// time.
class TextSites {
 public:
  // Returns true if the text is "settled": the visitor need not see it in this field again. Most texts
  // repeat.
  using Visit = std::function<bool(const TextSite&)>;

  // `finder` tells which fields have secret names, and may be null.
  TextSites(const reader::Chunk& chunk, const SecretFinder* finder, bool sees_code_names);

  // Whether values of this type are seen only through what refers to them.
  static bool is_shared_text(const reader::Type& type);
  bool has_sites(const reader::Type& type) { return plan_of(type).has_sites; }

  // Calls `visit` in the order of the bytes. Returns false only if earlier values held all the texts of this
  // one, and `visit` settled them. Throws FormatError.
  bool for_each(const reader::Type& type, Bytes value, const Visit& visit) {
    const Plan& plan = plan_of(type);
    if (!plan.has_sites || is_settled(plan, value)) return false;
    walk_value(type, value, visit);
    return true;
  }
  // After for_each() on an event, passes those that Chunk::take_alike() gives, for as long as it would return
  // false for them. Returns their number.
  size_t pass_settled(const reader::Type& type, reader::Record& record, const reader::RecordRange& part);

 private:
  struct FieldPlan {
    bool is_site = false;
    bool has_telling_name = false;     // The name suggests a secret or a command.
    int key_field = reader::kNoField;  // Holds the name that goes with this value.
    TextSyntax syntax = TextSyntax::kAny;
    KeyMap settled_constants;  // By address.
  };
  // One step of the walk over a value: skip `varints` numbers and `bytes` bytes, then check `text` if it is
  // set.
  struct FlatStep {
    uint32_t varints = 0;
    uint32_t bytes = 0;
    const reader::Field* text = nullptr;
  };
  struct Plan {
    bool is_made = false;
    bool has_sites = true;  // While it is being made, for the sake of types that hold arrays of themselves.
    size_t leading_varints = 0;  // Before the first site.
    std::vector<FieldPlan> fields;
    // Up to the last site. Empty if the type has arrays, structures, keyed values or secret numbers.
    std::vector<FlatStep> flat_steps;
  };
  struct SettledSite {
    const reader::Field* field = nullptr;
    Bytes bytes;
  };

  Plan& plan_of(const reader::Type& type, int depth = 0) {
    return plans_[type.index].is_made ? plans_[type.index] : make_plan(type, depth);
  }
  Plan& make_plan(const reader::Type& type, int depth);
  static std::vector<FlatStep> flat_steps_of(const reader::Type& type, const Plan& plan);

  // The cell of `settled_` for the site that begins at `at`. Null near the end of the chunk.
  SettledSite* cell_for(const reader::Field& field, const uint8_t* at);
  // The size of the site at `at`, if it is in `settled_` and ends by `end`. Otherwise 0.
  size_t settled_size(const reader::Field& field, const uint8_t* at, const uint8_t* end);
  // Whether `visit` has lately settled every text of the value. This is all that most events cost.
  bool is_settled(const Plan& plan, Bytes value);
  bool is_settled_block(const Plan& plan, Bytes value);
  bool is_settled_at_any_size(const Plan& plan, Bytes value);
  template <class AnyCursor>
  bool passes_settled_texts(const Plan& plan, AnyCursor cursor, const uint8_t* end);

  void walk_value(const reader::Type& type, Bytes value, const Visit& visit);
  void walk(const reader::Type& type, Cursor& cursor, int depth, const Visit& visit);
  void visit_site(TextSite site, FieldPlan& how, Cursor& cursor, const Visit& visit);
  reader::EncodedString read_text(const reader::Field& field, Cursor& cursor) const;
  reader::EncodedString pooled_string(const reader::Type& type, uint64_t key) const;

  const reader::Chunk& chunk_;
  const SecretFinder* finder_;
  bool sees_code_names_;
  std::vector<Plan> plans_;  // By type index.
  std::vector<SettledSite> settled_;
};

}  // namespace jfr::privacy
