#include "views/report/old_objects.h"

#include "libformat/base/text/strings.h"
#include "libformat/reader/frames.h"
#include "libformat/select/jdk_code.h"
#include "views/profile/frame_names.h"

namespace jfr {
namespace {

// The first frame of the user's own code, or else the innermost.
std::string allocation_site_of(const Datum& stack_trace, FunctionNamer& namer) {
  std::string site;
  for (FrameReader frames(stack_trace); frames.next();) {
    const ProfileFunction function = namer.function_of(frames);
    const bool is_own = function.kind == FrameKind::kApplication;
    if (is_own || site.empty()) site = frame_label(function, frames.line());
    if (is_own) break;
  }
  return site;
}

// A static field belongs to an instance of java.lang.Class, whose description names the class.
std::string owner_of_field(const Datum& object) {
  constexpr std::string_view kClassPrefix = "Class Name: ";
  const std::string description = object["description"].string().value_or("");
  return description.starts_with(kClassPrefix) ? without_addresses(description.substr(kClassPrefix.size()))
                                               : stable_class_name(object["type"]);
}

// A leak is a collection that grows. So on the way to the root, the holder is the user's first field beyond
// a collection, or else the user's last field, or else the last field of all.
std::string holder_of(Datum object) {
  std::string own_field;
  std::string any_field;
  bool in_collection = false;
  for (int depth = 0; depth < limits::kConstantNesting && object["referrer"]; ++depth) {
    const Datum reference = object["referrer"];
    object = reference["object"];
    const std::string owner = owner_of_field(object);
    in_collection = in_collection || owner.ends_with("[]") || owner.starts_with("java.util.");
    const std::optional<std::string> field = reference["field"]["name"].string();
    if (!field) continue;
    any_field = owner + '.' + *field;
    if (is_jdk_class(owner)) continue;
    own_field = any_field;
    if (in_collection) break;
  }
  return own_field.empty() ? any_field : own_field;
}

}  // namespace

OldObjects OldObjects::read(const Chunk& chunk) {
  const auto is_jdks = [](const Type& type) { return type.is_jdk_event("OldObjectSample"); };
  const TypeSet wanted = TypeSet::events(chunk.metadata(), [&](const Type& type) {
    return is_jdks(type) || type.name == "datadog.HeapLiveObject" || type.name == "profiler.LiveObject";
  });
  OldObjects objects;
  FunctionNamer namer(false);
  // The JDK gives the events of one list one time. The others write one list to a chunk.
  std::map<int64_t, std::vector<OldObject>> lists;
  chunk.for_each_event(wanted, [&](const EventRecord& event) {
    objects.event_name_ = simple_name(event.type->name);
    const Datum fields = event.fields();
    const Datum object = fields["object"];
    lists[is_jdks(*event.type) ? event.ticks().start : 0].push_back(
        {stable_class_name(object ? object["type"] : fields["objectClass"]),
         allocation_site_of(fields["stackTrace"], namer), holder_of(object)});
  });
  if (!lists.empty()) objects.by_run_[chunk.run().index] = std::move(lists.rbegin()->second);
  return objects;
}

void OldObjects::append(OldObjects later) {
  for (auto& [run, objects] : later.by_run_) by_run_[run] = std::move(objects);
  if (!later.event_name_.empty()) event_name_ = std::move(later.event_name_);
}

std::vector<OldObject> OldObjects::all() const {
  std::vector<OldObject> all;
  for (const auto& [run, objects] : by_run_) all.insert(all.end(), objects.begin(), objects.end());
  return all;
}

}  // namespace jfr
