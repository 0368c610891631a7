#include "libformat/privacy/redact/text_sites.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "libformat/base/text/strings.h"
#include "libformat/privacy/redact/rules/key_names.h"
#include "libformat/reader/types/block_cursor.h"

namespace jfr::privacy {
namespace {

constexpr int kSettledSiteBits = 12;

struct FieldSyntax {
  std::string_view event;
  std::string_view field;
  TextSyntax syntax;
};

constexpr FieldSyntax kFieldSyntaxes[] = {
    {"ActiveRecording", "destination", TextSyntax::kPropertyValue},
    {"InitialEnvironmentVariable", "value", TextSyntax::kPropertyValue},
    {"InitialSecurityProperty", "value", TextSyntax::kPropertyValue},
    {"InitialSystemProperty", "value", TextSyntax::kPropertyValue},
    {"JVMInformation", "javaArguments", TextSyntax::kProgramArguments},
    {"JVMInformation", "jvmArguments", TextSyntax::kArgumentsOfJvm},
    {"JVMInformation", "jvmFlags", TextSyntax::kJvmFlags},
    {"JavaAgent", "options", TextSyntax::kAgentOptions},
    {"NativeAgent", "options", TextSyntax::kAgentOptions},
    {"ProcessStart", "command", TextSyntax::kCommandLine},
    {"SecurityPropertyModification", "value", TextSyntax::kPropertyValue},
    {"StringFlag", "value", TextSyntax::kFlagValue},
    {"StringFlagChanged", "newValue", TextSyntax::kFlagValue},
    {"StringFlagChanged", "oldValue", TextSyntax::kFlagValue},
    {"SystemProcess", "commandLine", TextSyntax::kCommandLine},
    {"ThreadDump", "result", TextSyntax::kThreadDump},
};

// JRockit keeps its configuration in types of its own, whose fields are named as in these events.
constexpr std::pair<std::string_view, std::string_view> kJRockitTwins[] = {
    {"jrockit.jvm.types.processes", "SystemProcess"},
    {"jrockit.jvm.types.properties", "InitialSystemProperty"},
    {"jrockit.jvm.types.variables", "InitialEnvironmentVariable"},
    {"jrockit.jvm.vm.info", "JVMInformation"},
};

// Whether a value of this type has the bytes of a string.
bool is_encoded_as_string(const reader::Type& type) {
  if (type.kind == reader::Kind::kString) return true;
  if (type.fields.size() != 1 || (!type.is_simple && simple_name(type.name) != "Symbol")) return false;
  return !type.field(0).is_pooled && !type.field(0).is_array && is_encoded_as_string(*type.field(0).type);
}

// Not a time, a size or the like.
bool holds_plain_integer(const reader::Field& field) {
  return !field.is_pooled && field.type->kind >= reader::Kind::kShort &&
         field.type->kind <= reader::Kind::kLong && field.content.timespan == reader::TimeUnit::kNone &&
         field.content.timestamp == reader::TimeUnit::kNone &&
         field.content.data_amount == reader::DataUnit::kNone;
}

bool holds_code_names(const reader::Type& type) {
  if (type.role == reader::Role::kClass || type.role == reader::Role::kMethod) return true;
  if (!type.name.starts_with("jdk.types.") && !type.name.starts_with("com.oracle.jfr.types.")) return false;
  const std::string_view name = simple_name(type.name);
  return name == "Package" || name == "CalleeMethod" || name == "OldObjectField";
}

// `value` and `newValue` go with `key` or `name`, and `headerValue` also with `headerName` or `header`.
int find_key_field(const reader::Type& owner, const reader::Field& field) {
  if (owner.role == reader::Role::kThread) {
    const int name = owner.find_field("javaName");
    return name != reader::kNoField && !owner.field(name).is_array &&
                   is_encoded_as_string(*owner.field(name).type)
               ? name
               : reader::kNoField;
  }
  std::string stem = to_lower_ascii(field.name);
  if (stem.ends_with('s')) stem.pop_back();
  if (!stem.ends_with("value")) return reader::kNoField;
  stem.resize(stem.size() - std::string_view("value").size());
  for (const std::string& name :
       {stem + "key", stem + "name", stem, std::string("key"), std::string("name")}) {
    for (size_t i = 0; i < owner.fields.size(); ++i) {
      const reader::Field& other = owner.fields[i];
      if (equals_ignoring_case(other.name, name) && !other.is_array && is_encoded_as_string(*other.type)) {
        return static_cast<int>(i);
      }
    }
  }
  return reader::kNoField;
}

void pass(Cursor& cursor, size_t varints, size_t bytes) {
  cursor.skip_varints(varints);
  cursor.take(bytes);
}

void pass(reader::BlockCursor& cursor, size_t varints, size_t bytes) {
  cursor.pass_varints(varints);
  if (bytes > 0) cursor.pass_bytes(bytes);
}

// Unlike memcmp, it has no branch on the size of a short site. Both must have kShort bytes that can be read.
bool begins_with(const uint8_t* at, Bytes site) {
  constexpr size_t kShort = 3 * sizeof(uint64_t);
  static constexpr uint64_t kMasks[2 * kShort / sizeof(uint64_t)] = {UINT64_MAX, UINT64_MAX, UINT64_MAX};
  if (site.size() > kShort) return std::memcmp(at, site.data(), site.size()) == 0;
  const uint8_t* const mask = reinterpret_cast<const uint8_t*>(kMasks) + kShort - site.size();
  const auto differing = [&](size_t i) {
    return (load_little_endian(at + i) ^ load_little_endian(site.data() + i)) & load_little_endian(mask + i);
  };
  return (differing(0) | differing(8) | differing(16)) == 0;
}

}  // namespace

TextSyntax syntax_of_field(const reader::Type& owner, const reader::Field& field) {
  if (holds_code_names(owner)) return TextSyntax::kCodeName;
  if (owner.role == reader::Role::kThread) return TextSyntax::kThreadName;
  for (const auto& [type, twin] : kJRockitTwins) {
    if (owner.name == type) return syntax_of_jdk_field(twin, field.name);
  }
  const std::string_view event = simple_name(owner.name);
  const TextSyntax known =
      owner.is_jdk_event(event) ? syntax_of_jdk_field(event, field.name) : TextSyntax::kAny;
  if (known != TextSyntax::kAny || field.is_array || !is_encoded_as_string(*field.type)) return known;
  // Names such as "command" are judged with each text, so that a frequent event does not count as
  // configuration.
  const bool is_command_line = syntax_of_key_name(field.name) == TextSyntax::kCommandLine ||
                               syntax_of_key_name(field.label().value_or("")) == TextSyntax::kCommandLine;
  return is_command_line ? TextSyntax::kCommandLine : TextSyntax::kAny;
}

TextSyntax syntax_of_jdk_field(std::string_view event, std::string_view field) {
  for (const FieldSyntax& row : kFieldSyntaxes) {
    if (row.event == event && row.field == field) return row.syntax;
  }
  return TextSyntax::kAny;
}

TextSites::TextSites(const reader::Chunk& chunk, const SecretFinder* finder, bool sees_code_names)
    : chunk_(chunk),
      finder_(finder),
      sees_code_names_(sees_code_names),
      plans_(chunk.metadata().types().size()),
      settled_(size_t{1} << kSettledSiteBits) {}

bool TextSites::is_shared_text(const reader::Type& type) {
  return type.kind == reader::Kind::kString ||
         (simple_name(type.name) == "Symbol" && is_encoded_as_string(type));
}

TextSites::Plan& TextSites::make_plan(const reader::Type& type, int depth) {
  Plan& plan = plans_[type.index];
  plan.is_made = true;
  bool has_sites = false;
  for (const reader::Field& field : type.fields) {
    FieldPlan& made = plan.fields.emplace_back();
    if (is_encoded_as_string(*field.type)) {
      made.has_telling_name = finder_ != nullptr && (finder_->secrecy_of(field.name) != Secrecy::kNone ||
                                                     syntax_of_key_name(field.name) != TextSyntax::kAny);
      made.key_field = find_key_field(type, field);
      made.syntax = syntax_of_field(type, field);
      // Other wrappers are enumerations, which are cheaper to see once than at each use.
      made.is_site =
          is_shared_text(*field.type) || made.has_telling_name || made.key_field != reader::kNoField;
      if (made.syntax == TextSyntax::kCodeName && !sees_code_names_) made.is_site = false;
    } else if (finder_ != nullptr && holds_plain_integer(field) && type.role == reader::Role::kNone &&
               finder_->hides_number(field.name)) {
      made.is_site = made.has_telling_name = true;
      made.syntax = TextSyntax::kNumber;
    }
    if (!has_sites && !made.is_site && std::cmp_less(plan.leading_varints, type.leading_varints))
      ++plan.leading_varints;
    has_sites =
        has_sites || made.is_site ||
        (!field.is_pooled && (depth == limits::kTypeNesting || plan_of(*field.type, depth + 1).has_sites));
  }
  plan.has_sites = has_sites && !is_shared_text(type);
  // A field "key" that names the value beside it is no secret itself.
  for (const FieldPlan& made : plan.fields) {
    if (made.key_field != reader::kNoField)
      plan.fields[static_cast<size_t>(made.key_field)].has_telling_name = false;
  }
  plan.flat_steps = flat_steps_of(type, plan);
  return plan;
}

std::vector<TextSites::FlatStep> TextSites::flat_steps_of(const reader::Type& type, const Plan& plan) {
  std::vector<FlatStep> steps(1);
  for (size_t i = 0; i < type.fields.size(); ++i) {
    const reader::Field& field = type.fields[i];
    if (field.is_array || plan.fields[i].key_field != reader::kNoField ||
        plan.fields[i].syntax == TextSyntax::kNumber)
      return {};
    if (plan.fields[i].is_site) {
      steps.back().text = &field;
      steps.emplace_back();
    } else if (field.is_varint()) {
      if (steps.back().bytes > 0) steps.emplace_back();
      ++steps.back().varints;
    } else if (field.type->kind < reader::Kind::kString) {
      steps.back().bytes += field.type->skip_steps.front().count;
    } else {
      return {};
    }
  }
  while (!steps.empty() && steps.back().text == nullptr) steps.pop_back();
  return steps;
}

// Pooled and inline strings alternate unpredictably, so this has no branch on a string's encoding. It hashes
// the start, middle and end of the bytes that surely belong to the site. That is the whole site, except for
// long strings and for UTF-16 with characters beyond ASCII.
inline TextSites::SettledSite* TextSites::cell_for(const reader::Field& field, const uint8_t* at) {
  constexpr size_t kMostRead = sizeof(uint64_t) + 1 + 0x7F;
  const Bytes chunk = chunk_.bytes();
  if (!lies_within({at, 0}, chunk.first(chunk.size() - std::min(chunk.size(), kMostRead)))) return nullptr;
  const uint64_t word = load_little_endian(at);
  const auto tag = static_cast<reader::StringTag>(field.is_pooled ? 0 : word & 0xFF);
  // A key, or a tag and a key, or a tag alone, which reads as a number of one byte.
  const uint64_t stops = ~word & (kTopBits - 0x80 * static_cast<uint64_t>(tag == reader::StringTag::kPooled));
  const size_t size_of_key = static_cast<size_t>(std::countr_zero(stops | uint64_t{1} << 63)) / 8 + 1;
  const size_t size =
      size_of_key + static_cast<size_t>(tag > reader::StringTag::kPooled) * (1 + (word >> 8 & 0x7F));
  const size_t in_word = size - static_cast<size_t>(size > sizeof word) * (size - sizeof word);
  const uint64_t ends =
      word + 3 * load_little_endian(at + (size - in_word) / 2) + 5 * load_little_endian(at + size - in_word);
  const uint64_t key = (ends << 8 * (sizeof word - in_word)) + reinterpret_cast<uintptr_t>(&field);
  return &settled_[key * 0x9E3779B97F4A7C15 >> (64 - kSettledSiteBits)];
}

// An encoded string determines its own length. So if the bytes at `at` begin with a remembered site, they are
// that site.
inline size_t TextSites::settled_size(const reader::Field& field, const uint8_t* at, const uint8_t* end) {
  const SettledSite* seen = cell_for(field, at);
  if (seen == nullptr || seen->field != &field || std::cmp_greater(seen->bytes.size(), end - at)) return 0;
  return begins_with(at, seen->bytes) ? seen->bytes.size() : 0;
}

template <class AnyCursor>
[[gnu::always_inline]] inline bool TextSites::passes_settled_texts(const Plan& plan, AnyCursor cursor,
                                                                   const uint8_t* end) {
  for (const FlatStep& step : plan.flat_steps) {
    pass(cursor, step.varints, step.bytes);
    if (step.text == nullptr) continue;
    const size_t size = settled_size(*step.text, cursor.position(), end);
    if (size == 0) return false;
    if (&step == &plan.flat_steps.back()) break;
    pass(cursor, 0, size);
  }
  return true;
}

[[gnu::always_inline]] inline bool TextSites::is_settled_block(const Plan& plan, Bytes value) {
  return reader::BlockCursor::suits(value, chunk_.bytes()) &&
         passes_settled_texts(plan, reader::BlockCursor(value), value.data() + value.size());
}

// Not inline, so that the path for short values has the registers to itself.
[[gnu::noinline, gnu::flatten]] bool TextSites::is_settled_at_any_size(const Plan& plan, Bytes value) {
  const Bytes chunk = chunk_.bytes();
  // Numbers are read a word at a time, which needs room after them. So the cursor runs to the end of the
  // chunk, and settled_size() checks the value's own end.
  return lies_within(value, chunk) &&
         passes_settled_texts(plan, chunk_.cursor({value.data(), chunk.data() + chunk.size()}),
                              value.data() + value.size());
}

[[gnu::flatten]] bool TextSites::is_settled(const Plan& plan, Bytes value) {
  return !plan.flat_steps.empty() && (is_settled_block(plan, value) || is_settled_at_any_size(plan, value));
}

[[gnu::flatten]] size_t TextSites::pass_settled(const reader::Type& type, reader::Record& record,
                                                const reader::RecordRange& part) {
  const Plan& plan = plans_[type.index];
  if (plan.flat_steps.empty()) return 0;
  return chunk_.take_alike(record, part, [&](Bytes payload) { return is_settled_block(plan, payload); });
}

reader::EncodedString TextSites::pooled_string(const reader::Type& type, uint64_t key) const {
  const reader::Slot slot = chunk_.pools().find(type, key);
  if (slot == reader::kNoSlot) return {};
  Cursor cursor = chunk_.cursor(chunk_.pools()[slot].bytes());
  return reader::read_encoded_string(cursor);
}

reader::EncodedString TextSites::read_text(const reader::Field& field, Cursor& cursor) const {
  reader::EncodedString string =
      field.is_pooled ? pooled_string(*field.type, cursor.varint()) : reader::read_encoded_string(cursor);
  const reader::Type* strings = field.type;
  while (strings->kind != reader::Kind::kString) strings = strings->field(0).type;
  for (int hops = 0; string.tag == reader::StringTag::kPooled; ++hops) {
    if (hops == limits::kTypeNesting) return {};  // A circle, which readers take as null.
    string = pooled_string(*strings, string.key);
  }
  return string;
}

void TextSites::walk_value(const reader::Type& type, Bytes value, const Visit& visit) {
  Cursor cursor = chunk_.cursor(value);
  walk(type, cursor, 0, visit);
}

void TextSites::walk(const reader::Type& type, Cursor& cursor, int depth, const Visit& visit) {
  if (depth > limits::kTypeNesting) {
    cursor.fail(fmt::format("a value is nested deeper than the limit of {}", limits::kTypeNesting));
  }
  const Cursor start = cursor;
  Plan& plan = plan_of(type);
  cursor.skip_varints(plan.leading_varints);
  for (size_t i = plan.leading_varints; i < type.fields.size(); ++i) {
    const reader::Field& field = type.fields[i];
    FieldPlan& how = plan.fields[i];
    if (!how.is_site && (field.is_pooled || field.type->skip_steps.empty() || !has_sites(*field.type))) {
      reader::skip_field(field, cursor);
      continue;
    }
    std::string scratch;
    TextContext context{how.syntax};
    const bool has_own_key = how.key_field == reader::kNoField || how.has_telling_name;
    if (has_own_key && (how.has_telling_name || is_configuration(how.syntax))) context.key = field.name;
    if (!has_own_key && how.is_site) {
      Cursor at_key = start;
      reader::skip_to_field(type, how.key_field, at_key);
      context.key = reader::decode_string(read_text(type.field(how.key_field), at_key), scratch);
    }
    for (size_t left = field.is_array ? cursor.count() : 1; left > 0; --left) {
      if (how.is_site) {
        visit_site({.owner = &type, .field = &field, .context = context}, how, cursor, visit);
      } else {
        walk(*field.type, cursor, depth + 1, visit);
      }
    }
  }
}

void TextSites::visit_site(TextSite site, FieldPlan& how, Cursor& cursor, const Visit& visit) {
  const uint8_t* begin = cursor.position();
  if (how.syntax == TextSyntax::kNumber) {
    site.number = cursor.varint();
    site.bytes = {begin, cursor.position()};
    if (site.number != 0) visit(site);
    return;
  }
  site.string = read_text(*site.field, cursor);
  site.bytes = {begin, cursor.position()};
  const bool is_empty = site.string.content.empty();
  if (how.key_field != reader::kNoField) {
    if (!is_empty) visit(site);
    return;
  }
  const bool is_constant = !lies_within(site.string.content, site.bytes);
  const auto address = reinterpret_cast<uintptr_t>(site.string.content.data());
  if (!is_empty && !(is_constant && how.settled_constants.find(address) != KeyMap::kAbsent)) {
    if (!visit(site)) return;
    if (is_constant) how.settled_constants.insert(address, 0);
  }
  if (SettledSite* cell = cell_for(*site.field, begin)) *cell = {site.field, site.bytes};
}

}  // namespace jfr::privacy
