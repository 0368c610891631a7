#include "views/profile/frame_names.h"

#include "libformat/reader/names.h"
#include "libformat/select/jdk_code.h"

namespace jfr {
namespace {

constexpr std::string_view kDecimalDigits = "0123456789";
constexpr std::string_view kHexDigits = "0123456789abcdefABCDEF";

// The length of one of `separators`, `prefix` and some of `digits` at the start of `text`, or 0.
size_t number_length(std::string_view text, std::string_view separators, std::string_view prefix,
                     std::string_view digits) {
  if (text.empty() || separators.find(text[0]) == std::string_view::npos) return 0;
  if (!text.substr(1).starts_with(prefix)) return 0;
  const size_t begin = 1 + prefix.size();
  const size_t end = std::min(text.find_first_not_of(digits, begin), text.size());
  return end == begin ? 0 : end;
}

// "LambdaForm$MH", "LambdaForm$DMH" and their kin.
bool is_lambda_form(std::string_view name) {
  constexpr size_t kTail = 32;
  return name.substr(name.size() - std::min(name.size(), kTail)).find("LambdaForm$") !=
         std::string_view::npos;
}

// The length of the part that varies from run to run, if one starts at `at`. The JVMs have used
// "$14/1831932724", "$14+0x0000000800c03000/1831932724", "/0x00007f0a4c001000" and "/1831932724".
size_t address_length(std::string_view name, size_t at) {
  const std::string_view before = name.substr(0, at);
  size_t end = at;
  if (before.ends_with("$$Lambda")) end += number_length(name.substr(end), "$", "", kDecimalDigits);
  end += number_length(name.substr(end), "+./", "0x", kHexDigits);
  if (end > at || before.ends_with("$$Lambda") || is_lambda_form(before)) {
    end += number_length(name.substr(end), "./", "", kDecimalDigits);
  }
  return end - at;
}

bool may_hold_address(std::string_view text) {
  return text.find("Lambda") != std::string_view::npos || text.find("0x") != std::string_view::npos;
}

}  // namespace

std::string without_addresses(std::string_view text) {
  if (!may_hold_address(text)) return std::string(text);
  std::string stable;
  for (size_t at = 0; at < text.size();) {
    const char c = text[at];
    const size_t length = c == '$' || c == '+' || c == '.' || c == '/' ? address_length(text, at) : 0;
    if (length == 0) stable += c;
    at += std::max<size_t>(length, 1);
  }
  return stable;
}

std::string stable_class_name(const Datum& type) {
  const std::optional<std::string> name = binary_class_name(type);
  return name ? without_addresses(source_class_name(*name)) : "[unknown class]";
}

const ProfileFunction& FunctionNamer::class_of(const Datum& type) {
  const auto [known, is_new] = classes_.try_emplace(type.slot());
  if (is_new || type.slot() == kNoSlot) {
    std::string name = without_addresses(binary_class_name(type).value_or(""));
    const auto length = static_cast<uint32_t>(name.size());
    const FrameKind kind = is_jdk_class(name) ? FrameKind::kJdk : FrameKind::kApplication;
    known->second = {std::move(name), kind, length};
  }
  return known->second;
}

ProfileFunction FunctionNamer::function_of(const FrameReader& frame) {
  constexpr int64_t kNativeModifier = 0x100;
  const Datum method = frame.method();
  if (!method) return {"[unknown method]", FrameKind::kMarker};
  const ProfileFunction& type = class_of(method["type"]);
  const std::string_view name = method["name"].text(name_scratch_).value_or("null");
  const bool may_be_native = frame.line() <= 0;
  const std::string_view descriptor =
      parameters_ || may_be_native ? method["descriptor"].text(descriptor_scratch_).value_or("") : "";

  // async-profiler and Datadog give a native function its library for a class, and this return type.
  if (type.name.empty() || descriptor.ends_with(")L;")) {
    const std::optional<std::string> kind = frame.frame_type().string();
    return {std::string(name), kind == "Kernel" ? FrameKind::kKernel
                               : kind == "C++"  ? FrameKind::kJvm
                                                : FrameKind::kNative};
  }
  ProfileFunction function{"", type.kind, type.class_length};
  function.name.reserve(type.name.size() + 1 + name.size());
  ((function.name += type.name) += '.') += name;
  if (parameters_) function.name += '(' + parameter_list(descriptor) + ')';
  if (may_be_native && (method["modifiers"].integer() & kNativeModifier) != 0)
    function.kind = FrameKind::kNative;
  return function;
}

}  // namespace jfr
