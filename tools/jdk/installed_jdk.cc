#include "tools/jdk/installed_jdk.h"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "libformat/base/text/strings.h"

namespace jfr {

std::optional<InstalledJdk> find_installed_jdk() {
  if (const char* home = std::getenv("JAVA_HOME"); home != nullptr && *home != '\0') {
    return InstalledJdk{home, "JAVA_HOME"};
  }
  const char* path = std::getenv("PATH");
  for (const std::string& folder : split_list(path == nullptr ? "" : path, ':')) {
    std::error_code missing;
    // Distributions put a chain of links on PATH.
    const std::filesystem::path java = std::filesystem::canonical(folder + "/java", missing);
    if (!missing && ::access(java.c_str(), X_OK) == 0) {
      return InstalledJdk{java.parent_path().parent_path().string(), "PATH"};
    }
  }
  return std::nullopt;
}

}  // namespace jfr
