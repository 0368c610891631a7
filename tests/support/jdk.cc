#include "tests/support/jdk.h"

#include <cstdlib>
#include <filesystem>
#include <map>

#include "jfr/error.h"
#include "libformat/base/text/strings.h"
#include "tests/support/files.h"

namespace jfr {
inline namespace test {
namespace {

std::vector<std::string> paths_in_variable(const char* name) {
  const char* value = std::getenv(name);
  return split_list(value == nullptr ? "" : value, ':');
}

// From text such as `JAVA_VERSION="17.0.2"` or `openjdk version "1.8.0_412"`.
int feature_version_after(const std::string& text, std::string_view marker) {
  const size_t at = text.find(marker);
  if (at == std::string::npos) throw Error("no Java version in: " + text);
  const std::string version = text.substr(at + marker.size());
  return std::stoi(version.starts_with("1.") ? version.substr(2) : version);
}

int feature_version(const std::string& home) {
  if (file_exists(home + "/release")) {
    return feature_version_after(read_file(home + "/release"), "JAVA_VERSION=\"");
  }
  return feature_version_after(run_program({home + "/bin/java", "-version"}).err, "version \"");
}

std::vector<TestJdk> discover_jdks() {
  std::vector<std::string> homes = paths_in_variable("JFR_TEST_JDKS");
  for (const std::string& folder : paths_in_variable("PATH")) {
    if (!file_exists(folder + "/javac")) continue;
    homes.push_back(std::filesystem::canonical(folder + "/javac").parent_path().parent_path());
    break;
  }
  std::map<int, std::string> by_version;
  for (const std::string& home : homes) {
    if (!file_exists(home + "/bin/javac")) throw Error("JFR_TEST_JDKS: " + home + " has no bin/javac");
    by_version.emplace(feature_version(home), home);
  }
  std::vector<TestJdk> jdks;
  jdks.reserve(by_version.size());
  for (const auto& [version, home] : by_version) jdks.push_back({home, version});
  return jdks;
}

std::string compiled_classes(const TestJdk& jdk, const std::string& program) {
  static const TemporaryFolder cache;
  std::string classes = cache / (program + '-' + std::to_string(jdk.version));
  if (file_exists(classes + '/' + program + ".class")) return classes;
  std::string source = source_path("tests/jdk/programs/" + program + ".java");
  if (!file_exists(source)) source = testdata("programs/" + program + ".java");
  std::filesystem::create_directories(classes);
  const Outcome javac =
      run_jdk_tool(jdk, {"javac", "-encoding", "UTF-8", "-proc:none", "-d", classes, source});
  if (javac.status != 0) throw Error("could not compile " + source + ":\n" + javac.err);
  return classes;
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const TestJdk& jdk) { return stream << "JDK " << jdk.version; }

const std::vector<TestJdk>& test_jdks() {
  static const std::vector<TestJdk> jdks = discover_jdks();
  return jdks;
}

const TestJdk* newest_jdk(int min_version) {
  const std::vector<TestJdk>& jdks = test_jdks();
  return jdks.empty() || jdks.back().version < min_version ? nullptr : &jdks.back();
}

std::vector<std::string> java_command(const TestJdk& jdk, const std::string& program,
                                      const JavaOptions& options) {
  std::vector<std::string> command = {jdk.tool("java"), "-XX:TieredStopAtLevel=1", "-Xmx256m", "-cp",
                                      compiled_classes(jdk, program)};
  command.insert(command.end(), options.jvm_flags.begin(), options.jvm_flags.end());
  command.push_back(program);
  command.insert(command.end(), options.arguments.begin(), options.arguments.end());
  return command;
}

ChildProcess start_java(const TestJdk& jdk, const std::string& program, JavaOptions options) {
  options.run.env.insert(options.run.env.begin(), "PATH=/usr/bin:/bin");
  return ChildProcess(java_command(jdk, program, options), options.run);
}

Outcome run_jdk_tool(const TestJdk& jdk, std::vector<std::string> command, const RunOptions& options) {
  command.front() = jdk.tool(command.front());
  command.insert(command.begin() + 1, {"-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"});
  return run_program(command, options);
}

}  // namespace test
}  // namespace jfr
