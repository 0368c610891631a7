// Figures about one JVM that both the rules and the report's answers give.
#pragma once

#include <optional>

#include "libformat/model/jvm_setup.h"
#include "views/diagnosis/evidence/probes.h"

namespace jfr {

// The JVM's shares of the host's CPUs.
inline constexpr Probe kUserShare{"CPULoad", "jvmUser", "", Probe::kSeries};
inline constexpr Probe kSystemShare{"CPULoad", "jvmSystem", "", Probe::kSeries};

inline constexpr Probe kJvmArguments{"JVMInformation", "", "jvmArguments", Probe::kState};
inline constexpr Probe kCollectors{"GCConfiguration", "parallelGCThreads", "oldCollector", Probe::kState};

// Before the pass.
void add_probes_for_figures(ProbeSet& probes);

JvmSetup setup_of(const ProbedJvm& jvm);

// 0 if the recording does not say.
double host_cpus(const ProbedJvm& jvm);
// The mean over the period. Nothing if the recording does not say.
std::optional<double> cores_used(const ProbedJvm& jvm, Period period = {});

struct CpuLimit {
  double cores = 0;  // 0 if the recording does not say.
  bool is_below_host = false;
  double quota = 0;  // In cores, or 0 if there is none.
};
CpuLimit cpu_limit(const ProbedJvm& jvm);

// The JVM's running count of throwables, which has each Error twice.
inline constexpr Probe kThrowables{"ExceptionStatistics", "throwables", "", Probe::kSeries};

// By that count or by Datadog's, also where few or none were recorded.
double exceptions_counted(const ProbedJvm& jvm);

}  // namespace jfr
