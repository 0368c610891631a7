#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "libformat/reader/chunk.h"
#include "libformat/redact/secret_finder.h"
#include "libformat/types/strings.h"

namespace jfr {

// A place in an event or a constant that holds a text, or refers to one.
struct TextSite {
  const Type* owner;
  const Field* field;
  Bytes bytes;           // The string, or the key that leads to it.
  EncodedString string;  // Neither pooled nor empty.
  TextSyntax syntax;
  // The name of the field or of its partner, if that makes all the text a secret.
  std::string_view secret_key;
};

// Finds the texts in the values of one chunk. A pooled string or symbol is seen at each place that refers to
// it, since one entry can be a password in one place and a class name in another. For one thread at a time.
class TextSites {
 public:
  using Visit = std::function<void(const TextSite&)>;

  TextSites(const Chunk& chunk, const SecretFinder& finder);

  // Whether values of this type are seen only through what refers to them.
  static bool is_shared_text(const Type& type);
  bool has_sites(const Type& type) { return plan_of(type).has_sites; }

  // Calls `visit` in the order of the bytes. Throws FormatError.
  void for_each(const Type& type, Bytes value, const Visit& visit);

 private:
  struct FieldPlan {
    bool is_site = false;
    bool has_secret_name = false;
    int key_field = kNoField;  // Holds the name that goes with this value.
    TextSyntax syntax = TextSyntax::kAny;
  };
  struct Plan {
    bool is_made = false;
    bool has_sites = true;  // While it is being made, for the sake of types that hold arrays of themselves.
    size_t leading_varints = 0;  // Before the first site.
    std::vector<FieldPlan> fields;
  };

  const Plan& plan_of(const Type& type, int depth = 0) {
    return plans_[type.index].is_made ? plans_[type.index] : make_plan(type, depth);
  }
  const Plan& make_plan(const Type& type, int depth);
  void walk(const Type& type, Cursor& cursor, int depth, const Visit& visit);
  EncodedString read_text(const Field& field, Cursor& cursor) const;
  EncodedString pooled_string(const Type& type, uint64_t key) const;

  const Chunk& chunk_;
  const SecretFinder& finder_;
  std::vector<Plan> plans_;  // By type index.
};

}  // namespace jfr
