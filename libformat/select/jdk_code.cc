#include "libformat/select/jdk_code.h"

#include <algorithm>
#include <array>

#include "libformat/base/text/strings.h"
#include "libformat/reader/names.h"

namespace jfr {

bool is_jdk_class(std::string_view class_name) {
  static constexpr std::array<std::string_view, 9> kPackages{
      "java.",        "javax.",       "jdk.",           "sun.",        "com.sun.",
      "org.w3c.dom.", "org.xml.sax.", "org.ietf.jgss.", "org.jcp.xml."};
  // Generated classes lie in their user's package.
  static constexpr std::array<std::string_view, 5> kMarks{"$$Lambda", "$$StringConcat", "$$TypeSwitch",
                                                          "$$InjectedInvoker", ".$Proxy"};
  const bool is_library = class_name.ends_with(".so") || matches_glob("lib*.so.*", class_name) ||
                          class_name.ends_with(".dylib") || class_name.starts_with('[');
  return class_name.empty() || is_library || class_name.starts_with("$Proxy") ||
         std::any_of(kPackages.begin(), kPackages.end(),
                     [&](auto package) { return class_name.starts_with(package); }) ||
         std::any_of(kMarks.begin(), kMarks.end(),
                     [&](auto mark) { return class_name.find(mark) != class_name.npos; });
}

bool is_jdk_method(const Datum& method) {
  return method["hidden"].boolean() || is_jdk_class(binary_class_name(method["type"]).value_or(""));
}

}  // namespace jfr
