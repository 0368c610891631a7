#include "views/query/reading/retainer.h"

#include "libformat/reader/names.h"
#include "libformat/select/jdk_code.h"

namespace jfr {
namespace {

// A static field belongs to a java.lang.Class object, whose description says which class that is.
std::string declaring_class(const Datum& holder) {
  constexpr std::string_view kClassPrefix = "Class Name: ";
  std::string name = binary_class_name(holder["type"]).value_or("null");
  if (name != "java.lang.Class") return name;
  const std::string description = holder["description"].string().value_or("");
  return description.starts_with(kClassPrefix) ? description.substr(kClassPrefix.size()) : name;
}

}  // namespace

std::optional<std::string> find_retainer(const Datum& old_object) {
  std::optional<std::string> nearest_of_application;
  std::optional<std::string> previous;
  bool is_beyond_collection = false;
  Datum reference = old_object["referrer"];
  for (int hops = 0; reference && hops < limits::kConstantNesting; ++hops) {
    const Datum holder = reference["object"];
    const std::optional<std::string> field = reference["field"]["name"].string();
    is_beyond_collection |= static_cast<bool>(reference["array"]);
    reference = holder["referrer"];
    if (!field) continue;

    const std::string owner = declaring_class(holder);
    std::string name = owner + '.' + *field;
    // A field that follows itself links a list, and what matters is who holds its head.
    const bool is_link = name == previous || (reference["field"]["name"].string() == field &&
                                              declaring_class(reference["object"]) == owner);
    is_beyond_collection |= is_link || owner.starts_with("java.util.");
    if (!is_jdk_class(owner)) {
      if (is_beyond_collection && !is_link) return name;
      if (!nearest_of_application) nearest_of_application = name;
    }
    previous = std::move(name);
  }
  return nearest_of_application ? nearest_of_application : previous;
}

}  // namespace jfr
