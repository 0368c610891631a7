#include "libformat/redact/text_sites.h"

#include <fmt/core.h>

#include <utility>

#include "libformat/base/text/strings.h"

namespace jfr {
namespace {

// Whether a value of this type has the bytes of a string.
bool is_encoded_as_string(const Type& type) {
  if (type.kind == Kind::kString) return true;
  if (type.fields.size() != 1 || (!type.is_simple && simple_name(type.name) != "Symbol")) return false;
  return !type.field(0).is_pooled && !type.field(0).is_array && is_encoded_as_string(*type.field(0).type);
}

bool holds_code_names(const Type& type) {
  if (type.role == Role::kClass || type.role == Role::kMethod) return true;
  if (!type.name.starts_with("jdk.types.") && !type.name.starts_with("com.oracle.jfr.types.")) return false;
  const std::string_view name = simple_name(type.name);
  return name == "Package" || name == "CalleeMethod" || name == "OldObjectField";
}

TextSyntax syntax_of(const Type& owner, const Field& field) {
  if (holds_code_names(owner)) return TextSyntax::kCodeName;
  if (owner.is_jdk_event("JVMInformation") && field.name == "jvmArguments") return TextSyntax::kJvmArguments;
  const bool is_agent = owner.is_jdk_event("JavaAgent") || owner.is_jdk_event("NativeAgent");
  return is_agent && field.name == "options" ? TextSyntax::kAgentOptions : TextSyntax::kAny;
}

// `value` and `newValue` go with `key` or `name`, and `headerValue` also with `headerName` or `header`.
int find_key_field(const Type& owner, const Field& field) {
  std::string stem = to_lower_ascii(field.name);
  if (stem.ends_with('s')) stem.pop_back();
  if (!stem.ends_with("value")) return kNoField;
  stem.resize(stem.size() - std::string_view("value").size());
  for (const std::string& name :
       {stem + "key", stem + "name", stem, std::string("key"), std::string("name")}) {
    for (size_t i = 0; i < owner.fields.size(); ++i) {
      const Field& other = owner.fields[i];
      if (equals_ignoring_case(other.name, name) && !other.is_array && is_encoded_as_string(*other.type)) {
        return static_cast<int>(i);
      }
    }
  }
  return kNoField;
}

}  // namespace

TextSites::TextSites(const Chunk& chunk, const SecretFinder& finder)
    : chunk_(chunk), finder_(finder), plans_(chunk.metadata().types().size()) {}

bool TextSites::is_shared_text(const Type& type) {
  return type.kind == Kind::kString || (simple_name(type.name) == "Symbol" && is_encoded_as_string(type));
}

const TextSites::Plan& TextSites::make_plan(const Type& type, int depth) {
  Plan& plan = plans_[type.index];
  plan.is_made = true;
  bool has_sites = false;
  for (const Field& field : type.fields) {
    FieldPlan& made = plan.fields.emplace_back();
    if (is_encoded_as_string(*field.type)) {
      made = {false, finder_.is_secret_key(field.name), find_key_field(type, field), syntax_of(type, field)};
      // Other wrappers are enumerations, which are cheaper to see once than at each use.
      made.is_site = is_shared_text(*field.type) || made.has_secret_name || made.key_field != kNoField;
    }
    if (!has_sites && !made.is_site && std::cmp_less(plan.leading_varints, type.leading_varints))
      ++plan.leading_varints;
    has_sites =
        has_sites || made.is_site ||
        (!field.is_pooled && (depth == limits::kTypeNesting || plan_of(*field.type, depth + 1).has_sites));
  }
  plan.has_sites = has_sites && !is_shared_text(type);
  return plan;
}

EncodedString TextSites::pooled_string(const Type& type, uint64_t key) const {
  const Slot slot = chunk_.pools().find(type, key);
  if (slot == kNoSlot) return {};
  Cursor cursor = chunk_.cursor(chunk_.pools()[slot].bytes());
  return read_encoded_string(cursor);
}

EncodedString TextSites::read_text(const Field& field, Cursor& cursor) const {
  EncodedString string =
      field.is_pooled ? pooled_string(*field.type, cursor.varint()) : read_encoded_string(cursor);
  const Type* strings = field.type;
  while (strings->kind != Kind::kString) strings = strings->field(0).type;
  for (int hops = 0; string.tag == StringTag::kPooled; ++hops) {
    if (hops == limits::kTypeNesting) return {};  // A circle, which readers take as null.
    string = pooled_string(*strings, string.key);
  }
  return string;
}

void TextSites::for_each(const Type& type, Bytes value, const Visit& visit) {
  if (!has_sites(type)) return;
  Cursor cursor = chunk_.cursor(value);
  walk(type, cursor, 0, visit);
}

void TextSites::walk(const Type& type, Cursor& cursor, int depth, const Visit& visit) {
  if (depth > limits::kTypeNesting) {
    cursor.fail(fmt::format("a value is nested deeper than the limit of {}", limits::kTypeNesting));
  }
  const Cursor start = cursor;
  const Plan& plan = plan_of(type);
  cursor.skip_varints(plan.leading_varints);
  for (size_t i = plan.leading_varints; i < type.fields.size(); ++i) {
    const Field& field = type.fields[i];
    const FieldPlan& how = plan.fields[i];
    if (!how.is_site && (field.is_pooled || field.type->skip_steps.empty() || !has_sites(*field.type))) {
      skip_field(field, cursor);
      continue;
    }
    std::string scratch;
    std::string_view secret_key = how.has_secret_name ? field.name : std::string_view();
    if (how.key_field != kNoField) {
      Cursor at_key = start;
      skip_to_field(type, how.key_field, at_key);
      const std::string_view key = decode_string(read_text(type.field(how.key_field), at_key), scratch);
      if (finder_.is_secret_key(key)) secret_key = key;
    }
    for (size_t left = field.is_array ? cursor.count() : 1; left > 0; --left) {
      if (!how.is_site) {
        walk(*field.type, cursor, depth + 1, visit);
        continue;
      }
      const uint8_t* begin = cursor.position();
      const EncodedString string = read_text(field, cursor);
      if (!string.content.empty())
        visit({&type, &field, {begin, cursor.position()}, string, how.syntax, secret_key});
    }
  }
}

}  // namespace jfr
