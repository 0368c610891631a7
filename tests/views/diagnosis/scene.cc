#include "tests/views/diagnosis/scene.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "libformat/base/text/strings.h"
#include "tests/support/files.h"
#include "tests/support/process.h"

namespace jfr {
inline namespace test {

void Scene::add(const std::string& type, double at, const Values& values, const Stack& stack, double lasting,
                const std::string& on_thread) {
  event("jdk." + type, {.at = nanos(at), .duration = nanos(lasting), .thread = on_thread, .stack = stack},
        values);
}

void Scene::each_second(const std::string& type, const std::function<Values(int64_t)>& values) {
  for (int64_t second = 0; second < 60; ++second)
    add(type, static_cast<double>(second) + 0.5, values(second));
}

void Scene::java(const std::string& arguments, const std::string& version, double started, int pid) {
  add("JVMInformation", 0,
      {{"jvmName", "OpenJDK 64-Bit Server VM"},
       {"jvmVersion",
        fmt::format("OpenJDK 64-Bit Server VM ({0}) for linux-amd64 JRE ({0}), built on 2024-10-15",
                    version)},
       {"jvmArguments", arguments},
       {"javaArguments", "shop.Main"},
       {"jvmStartTime", time_at(nanos(started))},
       {"pid", pid}});
}

void Scene::cpus(int count) { add("CPUInformation", 0, {{"hwThreads", count}}); }

void Scene::load(double jvm, double machine) {
  each_second("CPULoad", [&](int64_t) -> Values {
    return {{"jvmUser", jvm}, {"jvmSystem", 0.0}, {"machineTotal", machine}};
  });
}

void Scene::container(int64_t memory_limit, double quota) {
  add("ContainerConfiguration", 0,
      {{"memoryLimit", memory_limit}, {"cpuSlicePeriod", span(0.1)}, {"cpuQuota", span(quota / 10)}});
}

void Scene::collector(const std::string& old, int threads, int64_t max_heap, bool compressed_pointers) {
  add("GCConfiguration", 0, {{"oldCollector", old}, {"parallelGCThreads", threads}});
  add("GCHeapConfiguration", 0,
      {{"maxSize", max_heap}, {"usesCompressedOops", compressed_pointers}, {"heapAddressBits", 64}});
}

void Scene::gc(double at, double pause, const std::string& name, const std::string& cause) {
  add("GarbageCollection", at,
      {{"name", name}, {"cause", cause}, {"sumOfPauses", span(pause)}, {"longestPause", span(pause)}}, {},
      pause);
}

void Scene::heap(double at, int64_t before, int64_t after) {
  const TypedValue space = with_field("committedSize", 1024 * kMb);
  add("GCHeapSummary", at, {{"when", "Before GC"}, {"heapSpace", space}, {"heapUsed", before}});
  add("GCHeapSummary", at + 0.001, {{"when", "After GC"}, {"heapSpace", space}, {"heapUsed", after}});
}

void Scene::allocations(const std::string& frame, const std::string& type) {
  for (int at = 0; at < 60; ++at)
    add("ObjectAllocationSample", at, {{"objectClass", java_class(type)}, {"weight", bytes_value(kMb)}},
        {frame, "shop.Main.main:1"});
}

void Scene::setting(const std::string& type, const std::string& name, const std::string& value) {
  add("ActiveSetting", 0, {{"id", writer().type_id("jdk." + type)}, {"name", name}, {"value", value}});
}

TypedValue Scene::with_field(const std::string& name, int64_t value) {
  if (std::count(structures_.begin(), structures_.end(), name) == 0) {
    structures_.push_back(name);
    writer().declare_struct("types." + name, {{name, "long"}});
  }
  return {"types." + name, Writer::Fields{{name, value}}};
}

nlohmann::json findings_in(const std::string& recording, std::vector<std::string> options) {
  options.insert(options.begin(), {"report", "--format", "json", "-"});
  return nlohmann::json::parse(jfr_output(options, {.input = recording})).at("findings");
}

std::string dumped_thread(const std::string& name, int id, double cpu_millis, const std::string& body) {
  std::string text = fmt::format(
      "\n\"{}\" #{} [77] daemon prio=5 os_prio=0 cpu={:.2f}ms elapsed=30.80s tid=0x7f nid=77 waiting  "
      "[0x7f]\n",
      name, id, cpu_millis);
  const std::vector<std::string> lines = split_list(body, '|');
  for (const std::string& line : lines)
    text += (&line == lines.data() ? "   java.lang.Thread.State: " : "\t") + line + '\n';
  return text;
}

void check_rule_cases(const std::vector<RuleCase>& cases) {
  for (const RuleCase& rule : cases) {
    for (const bool fires : {true, false}) {
      SCOPED_TRACE(rule.name + (fires ? "" : ", the near miss"));
      Scene scene;
      rule.make(scene, fires);
      const std::string recording = scene.finish();
      nlohmann::json findings = findings_in(recording);
      const auto found = std::find_if(findings.begin(), findings.end(), [&](const nlohmann::json& finding) {
        return finding["kind"] == rule.kind &&
               (fires ? finding["severity"] == rule.severity
                      : rule.severity == "info" || finding["severity"] != "info");
      });
      EXPECT_EQ(found != findings.end(), fires) << findings.dump(1);
      if (found == findings.end() || !fires) continue;
      EXPECT_THAT(found->dump(), ::testing::HasSubstr(rule.says));
      const TemporaryFolder folder;
      write_file(folder / "FILE", recording);
      for (const std::string command : (*found)["commands"]) {
        const Outcome outcome = run_program({"sh", "-c", "\"$0\"" + command.substr(3), jfr_program()},
                                            {.directory = folder.path()});
        EXPECT_EQ(outcome.status, 0) << command << outcome;
        EXPECT_THAT(outcome.out, ::testing::Not(::testing::ContainsRegex("No events found|Can't find")))
            << command;
      }
    }
  }
}

}  // namespace test
}  // namespace jfr
