#include "libformat/model/throws.h"

#include "libformat/model/own_code.h"
#include "libformat/reader/frames.h"
#include "libformat/reader/names.h"

namespace jfr::model {
namespace {

enum class ThrowVerdict : uint8_t { kHarmless, kNotHarmless, kUpToCaller };

ThrowVerdict verdict_on_thrower(std::string_view method) {
  // A lookup whose failure reaches the application goes through resolveOrFail.
  if (method == "java.lang.invoke.MemberName$Factory.resolveOrNull" ||
      method.starts_with("jdk.jfr.internal."))
    return ThrowVerdict::kHarmless;
  return usual_owner(method.substr(0, method.rfind('.'))) == CodeOwner::kJdk ? ThrowVerdict::kUpToCaller
                                                                             : ThrowVerdict::kNotHarmless;
}

}  // namespace

bool HarmlessThrows::include(const reader::Datum& stack_trace) {
  for (reader::FrameReader frame(stack_trace); frame.next();) {
    const reader::Slot slot = frame.method_slot();
    const uint32_t known = slot == reader::kNoSlot ? KeyMap::kAbsent : verdicts_.find(slot);
    const ThrowVerdict verdict = known != KeyMap::kAbsent
                                     ? static_cast<ThrowVerdict>(known)
                                     : verdict_on_thrower(reader::qualified_method_name(frame.method()));
    if (known == KeyMap::kAbsent) verdicts_.insert(slot, static_cast<uint32_t>(verdict));
    if (verdict != ThrowVerdict::kUpToCaller) return verdict == ThrowVerdict::kHarmless;
  }
  return false;
}

}  // namespace jfr::model
