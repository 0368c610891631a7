// Every view. docs/queries.md describes the language.
#include "views/catalogue/catalogue.h"

#include "libformat/base/text/strings.h"
#include "views/dumps/dump_tables.h"

namespace jfr {
namespace {

using enum View::Topic;

// clang-format off
constexpr View kViews[] = {
  {.name = "active-recordings", .topic = kEnvironment, .title = "Active Recordings",
   .answers = "Which recordings were running, and with what limits?",
   .query = R"sql(
     SELECT LAST(recordingStart) AS "Start", LAST(recordingDuration) AS "Duration", LAST(name) AS "Name",
       LAST(destination) AS "Destination" WITH (HEIGHT 5), LAST(maxAge) AS "Max Age",
       LAST(maxSize) AS "Max Size"
     FROM ActiveRecording GROUP BY id ORDER BY 6, 5 DESC, 4, 3, 2 DESC, 1)sql"},
  {.name = "active-settings", .topic = kEnvironment, .title = "Active Settings",
   .answers = "Which events were on, with what thresholds and periods?",
   .query = R"sql(
     SELECT id,
       LAST_BATCH(value) FILTER (WHERE name = 'enabled') AS "Enabled" WITH (MISSING ''),
       LAST_BATCH(value) FILTER (WHERE name = 'threshold') AS "Threshold" WITH (MISSING ''),
       LAST_BATCH(value) FILTER (WHERE name = 'stackTrace') AS "Stack Trace" WITH (MISSING ''),
       LAST_BATCH(value) FILTER (WHERE name = 'period') AS "Period" WITH (MISSING ''),
       LAST_BATCH(value) FILTER (WHERE name = 'cutoff') AS "Cutoff" WITH (MISSING ''),
       LAST_BATCH(value) FILTER (WHERE name = 'throttle') AS "Throttle" WITH (MISSING '')
     FROM ActiveSetting
     WHERE name IN ('enabled', 'threshold', 'stackTrace', 'period', 'cutoff', 'throttle')
     GROUP BY id)sql"},
  {.name = "allocation-by-class", .topic = kApplication, .title = "Allocation by Class",
   .answers = "Which classes account for the most allocated bytes?",
   .query = R"sql(
     SELECT objectClass AS "Object Type", SHARE({weight}) AS "Allocation Pressure"
     FROM {samples} GROUP BY 1 ORDER BY 2 DESC LIMIT 25)sql",
   .samples = ProfileKind::kAlloc, .since_jdk = 16},
  {.name = "allocation-by-thread", .topic = kApplication, .title = "Allocation by Thread",
   .answers = "Which threads allocate the most?",
   .query = R"sql(
     SELECT eventThread AS "Thread", SHARE({weight}) AS "Allocation Pressure"
     FROM {samples} GROUP BY 1 ORDER BY 2 DESC LIMIT 25)sql",
   .samples = ProfileKind::kAlloc, .since_jdk = 16},
  {.name = "allocation-by-site", .topic = kApplication, .title = "Allocation by Site",
   .answers = "Which methods allocate the most?",
   .query = R"sql(
     SELECT stackTrace.topFrame AS "Method", SHARE({weight}) AS "Allocation Pressure"
     FROM {samples} GROUP BY 1 ORDER BY 2 DESC LIMIT 25)sql",
   .samples = ProfileKind::kAlloc, .since_jdk = 16},
  {.name = "blocked-by-system-gc", .topic = kJvm, .title = "Blocked by System.gc()",
   .answers = "Who called System.gc(), and how long did it hold them up?",
   .query = R"sql(
     SELECT startTime, duration, stackTrace WITH (HEIGHT 10)
     FROM SystemGC WHERE NOT invokedConcurrent ORDER BY duration DESC LIMIT 25)sql",
   .since_jdk = 17},
  {.name = "class-loaders", .topic = kApplication, .title = "Class Loaders",
   .answers = "How many classes does each loader hold?",
   .query = R"sql(
     SELECT classLoader WITH (MISSING 'null-bootstrap'), LAST(hiddenClassCount) AS "Hidden Classes",
       LAST(classCount)
     FROM ClassLoaderStatistics GROUP BY classLoader ORDER BY 3 DESC)sql"},
  {.name = "class-modifications", .topic = kJvm, .title = "Class Modifications",
   .answers = "Who redefined or retransformed classes, and how long did it take?",
   .query = R"sql(
     SELECT LAST_KNOWN(duration) AS "Time", LAST_KNOWN(stackTrace.topApplicationFrame) AS "Requested By",
       LAST_KNOWN(eventType.label) AS "Operation", LAST_KNOWN(classCount) AS "Classes"
     FROM RetransformClasses, RedefineClasses GROUP BY redefinitionId ORDER BY 1 DESC)sql",
   .since_jdk = 15},
  {.name = "compiler-configuration", .topic = kJvm, .title = "Compiler Configuration",
   .answers = "How was the JIT compiler set up?",
   .query = R"sql(
     SELECT LAST(threadCount), LAST(dynamicCompilerThreadCount), LAST(tieredCompilation)
     FROM CompilerConfiguration)sql",
   .is_form = true},
  {.name = "compiler-statistics", .topic = kJvm, .title = "Compiler Statistics",
   .answers = "How much has the JIT compiler compiled, and at what cost?",
   .query = R"sql(
     SELECT LAST(compileCount), LAST(peakTimeSpent), LAST(totalTimeSpent), LAST(bailoutCount),
       LAST(osrCompileCount), LAST(standardCompileCount), LAST(osrBytesCompiled),
       LAST(standardBytesCompiled), LAST(nmethodsSize), LAST(nmethodCodeSize)
     FROM CompilerStatistics)sql",
   .is_form = true},
  {.name = "compiler-phases", .topic = kJvm, .title = "Concurrent Compiler Phases",
   .answers = "Which phases of compilation take the time?",
   .query = R"sql(
     SELECT LAST_KNOWN(phaseLevel) AS "Level", phase AS "Phase", AVG(duration) AS "Average",
       P95(duration) AS "P95", MAX(duration) AS "Longest", COUNT(*), SUM(duration) AS "Total"
     FROM CompilerPhase GROUP BY phase ORDER BY Level, Total DESC)sql"},
  {.name = "container-configuration", .topic = kEnvironment, .title = "Container Configuration",
   .answers = "What CPU and memory limits did the container have?",
   .query = R"sql(
     SELECT LAST(containerType), LAST(cpuSlicePeriod), LAST(cpuQuota), LAST(cpuShares),
       LAST(effectiveCpuCount), LAST(memorySoftLimit), LAST(memoryLimit), LAST(swapMemoryLimit),
       LAST(hostTotalMemory)
     FROM ContainerConfiguration)sql",
   .is_form = true,
   .since_jdk = 17,
   .if_empty = "the JVM writes these events only when it runs in a container"},
  {.name = "container-cpu-usage", .topic = kEnvironment, .title = "Container CPU Usage",
   .answers = "How much CPU time has the container used?",
   .query = R"sql(
     SELECT LAST(cpuTime), LAST(cpuUserTime), LAST(cpuSystemTime)
     FROM ContainerCPUUsage)sql",
   .is_form = true,
   .since_jdk = 17,
   .if_empty = "the JVM writes these events only when it runs in a container"},
  {.name = "container-memory-usage", .topic = kEnvironment, .title = "Container Memory Usage",
   .answers = "How much memory and swap does the container use?",
   .query = R"sql(
     SELECT LAST(memoryFailCount), LAST(memoryUsage), LAST(swapMemoryUsage), LAST(hostMemoryUsage)
     FROM ContainerMemoryUsage)sql",
   .is_form = true,
   .since_jdk = 17,
   .if_empty = "the JVM writes these events only when it runs in a container",
   .ends_with_later_field = true},
  {.name = "container-io-usage", .topic = kEnvironment, .title = "Container I/O Usage",
   .answers = "How much disk I/O has the container done?",
   .query = R"sql(
     SELECT LAST(serviceRequests), LAST(dataTransferred)
     FROM ContainerIOUsage)sql",
   .is_form = true,
   .since_jdk = 17,
   .if_empty = "the JVM writes these events only when it runs in a container"},
  {.name = "container-cpu-throttling", .topic = kEnvironment, .title = "Container CPU Throttling",
   .answers = "Was the container held back by its CPU quota?",
   .query = R"sql(
     SELECT LAST(cpuElapsedSlices), LAST(cpuThrottledSlices), LAST(cpuThrottledTime)
     FROM ContainerCPUThrottling)sql",
   .is_form = true,
   .since_jdk = 17,
   .if_empty = "the JVM writes these events only when it runs in a container"},
  {.name = "contention-by-thread", .topic = kApplication, .title = "Contention by Thread",
   .answers = "Which threads waited longest to enter a monitor?",
   .query = R"sql(
     SELECT eventThread AS "Thread", COUNT(*), AVG(duration) AS "Avg", P90(duration) AS "P90",
       MAX(duration) AS "Max."
     FROM JavaMonitorEnter GROUP BY 1 ORDER BY "Max." DESC)sql"},
  {.name = "contention-by-class", .topic = kApplication, .title = "Contention by Lock Class",
   .answers = "The monitors of which classes were waited for longest?",
   .query = R"sql(
     SELECT monitorClass AS "Lock Class", COUNT(*), AVG(duration) AS "Avg.", P90(duration) AS "P90",
       MAX(duration) AS "Max."
     FROM JavaMonitorEnter GROUP BY 1 ORDER BY "Max." DESC)sql"},
  {.name = "contention-by-site", .topic = kApplication, .title = "Contention by Site",
   .answers = "Where did threads wait longest to enter a monitor?",
   .query = R"sql(
     SELECT stackTrace AS "StackTrace", COUNT(*), AVG(duration) AS "Avg.", MAX(duration) AS "Max."
     FROM JavaMonitorEnter GROUP BY 1 ORDER BY "Max." DESC)sql"},
  {.name = "contention-by-address", .topic = kApplication, .title = "Contention by Monitor Address",
   .answers = "Which single monitors were fought over, and by how many threads?",
   .query = R"sql(
     SELECT address AS "Monitor Address", monitorClass AS "Class", UNIQUE(eventThread) AS "Threads",
       MAX(duration) AS "Max Duration"
     FROM JavaMonitorEnter GROUP BY address, monitorClass ORDER BY 4 DESC)sql"},
  {.name = "deprecated-methods-for-removal", .topic = kApplication,
   .title = "Deprecated Methods for Removal",
   .answers = "Which classes call JDK methods that are due to be removed?",
   .query = R"sql(
     SELECT method AS "Deprecated Method" WITH (TRUNCATE BEGINNING),
       SET(stackTrace.topFrame.method.type) AS "Called from Class" WITH (HEIGHT 10000, TRUNCATE BEGINNING)
     FROM DeprecatedInvocation WHERE forRemoval GROUP BY method)sql",
   .since_jdk = 22},
  {.name = "cpu-information", .topic = kEnvironment, .title = "CPU Information",
   .answers = "What processors does the machine have?",
   .query = R"sql(
     SELECT FIRST(cpu), FIRST(sockets), FIRST(cores), FIRST(hwThreads), FIRST(description)
     FROM CPUInformation)sql",
   .is_form = true},
  {.name = "cpu-load", .topic = kEnvironment, .title = "CPU Load Statistics",
   .answers = "How busy were the JVM and the machine, overall?",
   .query = R"sql(
     SELECT MIN(jvmUser) AS "JVM User (Minimum)", AVG(jvmUser) AS "JVM User (Average)",
       MAX(jvmUser) AS "JVM User (Maximum)", MIN(jvmSystem) AS "JVM System (Minimum)",
       AVG(jvmSystem) AS "JVM System (Average)", MAX(jvmSystem) AS "JVM System (Maximum)",
       MIN(machineTotal) AS "Machine Total (Minimum)", AVG(machineTotal) AS "Machine Total (Average)",
       MAX(machineTotal) AS "Machine Total (Maximum)"
     FROM CPULoad)sql",
   .is_form = true},
  {.name = "cpu-load-samples", .topic = kEnvironment, .title = "CPU Load",
   .answers = "How busy were the JVM and the machine, moment by moment?",
   .query = R"sql(
     SELECT startTime, jvmUser, jvmSystem, machineTotal
     FROM CPULoad ORDER BY startTime)sql"},
  {.name = "cpu-tsc", .topic = kEnvironment, .title = "CPU Time Stamp Counter",
   .answers = "Which clock timed the events, and how fast does it tick?",
   .query = R"sql(
     SELECT LAST(fastTimeAutoEnabled), LAST(fastTimeEnabled), LAST(fastTimeFrequency), LAST(osFrequency)
     FROM CPUTimeStampCounter)sql",
   .is_form = true},
  {.name = "deoptimizations-by-reason", .topic = kJvm, .title = "Deoptimization by Reason",
   .answers = "Why was compiled code thrown away?",
   .query = R"sql(
     SELECT reason, COUNT(reason)
     FROM Deoptimization GROUP BY reason ORDER BY 2 DESC)sql",
   .since_jdk = 14},
  {.name = "deoptimizations-by-site", .topic = kJvm, .title = "Deoptimization by Site",
   .answers = "In which methods was compiled code thrown away?",
   .query = R"sql(
     SELECT method, LAST_KNOWN(lineNumber), LAST_KNOWN(bci), COUNT(reason)
     FROM Deoptimization GROUP BY method ORDER BY 4 DESC)sql",
   .since_jdk = 14},
  {.name = "events-by-count", .topic = kEnvironment, .title = "Event Types by Count",
   .answers = "Which events are the most frequent?",
   .query = R"sql(
     SELECT eventType.label, COUNT(*)
     FROM * GROUP BY 1 ORDER BY 2 DESC)sql"},
  {.name = "events-by-name", .topic = kEnvironment, .title = "Event Types by Name",
   .answers = "How many events of each type are there, in alphabetical order?",
   .query = R"sql(
     SELECT eventType.label, COUNT(*)
     FROM * GROUP BY 1)sql"},
  {.name = "environment-variables", .topic = kEnvironment, .title = "Environment Variables",
   .answers = "What environment did the JVM start in?",
   .query = R"sql(
     SELECT key, LAST(value) WITH (HEIGHT 20)
     FROM InitialEnvironmentVariable GROUP BY key)sql"},
  {.name = "exception-count", .topic = kApplication, .title = "Exception Statistics",
   .answers = "How many exceptions were created during the recording?",
   .query = R"sql(
     SELECT DIFF(throwables) AS "Exceptions Thrown"
     FROM ExceptionStatistics)sql",
   .is_form = true,
   .remark = {"SELECT COUNT(*) FROM JavaErrorThrow",
              "the JVM's counter has each Error twice, and {} were recorded; 'jfr report' counts them once"}},
  // The JVM logs an Error as one error event and two exception events.
  {.name = "exception-by-type", .topic = kApplication, .title = "Exceptions by Type",
   .answers = "Which exceptions are the most frequent?",
   .query = R"sql(
     SELECT thrownClass AS "Class",
       GREATEST(COUNT(errors.eventType), COUNT(thrown.eventType) - COUNT(errors.eventType)) AS "Count"
     FROM JavaErrorThrow AS errors, JavaExceptionThrow AS thrown GROUP BY 1 ORDER BY 2 DESC)sql"},
  {.name = "exception-by-message", .topic = kApplication, .title = "Exceptions by Message",
   .answers = "Which exception messages are the most frequent?",
   .query = R"sql(
     SELECT message AS "Message",
       GREATEST(COUNT(errors.eventType), COUNT(thrown.eventType) - COUNT(errors.eventType)) AS "Count"
     FROM JavaErrorThrow AS errors, JavaExceptionThrow AS thrown GROUP BY 1 ORDER BY 2 DESC)sql"},
  {.name = "exception-by-site", .topic = kApplication, .title = "Exceptions by Site",
   .answers = "Which methods create the most exceptions?",
   .query = R"sql(
     SELECT stackTrace.topNotInitFrame AS "Method",
       GREATEST(COUNT(errors.startTime), COUNT(thrown.startTime) - COUNT(errors.startTime)) AS "Count"
     FROM JavaErrorThrow AS errors, JavaExceptionThrow AS thrown GROUP BY 1 ORDER BY 2 DESC)sql"},
  {.name = "file-reads-by-path", .topic = kApplication, .title = "File Reads by Path",
   .answers = "From which files was the most read?",
   .query = R"sql(
     SELECT path AS "Path" WITH (HEIGHT 5), COUNT(*) AS "Reads", SUM(bytesRead) AS "Total Read"
     FROM FileRead GROUP BY path ORDER BY 3 DESC)sql"},
  {.name = "file-writes-by-path", .topic = kApplication, .title = "File Writes by Path",
   .answers = "To which files was the most written?",
   .query = R"sql(
     SELECT path AS "Path" WITH (HEIGHT 5), COUNT(*) AS "Writes", SUM(bytesWritten) AS "Total Written"
     FROM FileWrite GROUP BY path ORDER BY 3 DESC)sql"},
  {.name = "finalizers", .topic = kApplication, .title = "Finalizers",
   .answers = "Which classes have finalizers, and how many objects await one?",
   .query = R"sql(
     SELECT finalizableClass, LAST_BATCH(objects), LAST_BATCH(totalFinalizersRun)
     FROM FinalizerStatistics GROUP BY 1 ORDER BY 2 DESC)sql",
   .since_jdk = 18},
  {.name = "gc", .topic = kJvm, .title = "Garbage Collections",
   .answers = "When did each collection run, and what did it free?",
   .query = R"sql(
     SELECT LAST_KNOWN(GarbageCollection.startTime) AS "Start", gcId, LAST_KNOWN(name) AS "GC Name",
       LAST(heapUsed) FILTER (WHERE when = 'Before GC') AS "Heap Before GC",
       LAST(heapUsed) FILTER (WHERE when = 'After GC') AS "Heap After GC",
       LAST_KNOWN(longestPause) AS "Longest Pause"
     FROM GarbageCollection, GCHeapSummary GROUP BY gcId)sql"},
  {.name = "gc-concurrent-phases", .topic = kJvm, .title = "Concurrent GC Phases",
   .answers = "What did the collector do while the application ran?",
   .query = R"sql(
     SELECT name AS "Name", AVG(duration) AS "Average", P95(duration) AS "P95",
       MAX(duration) AS "Longest", COUNT(*), SUM(duration) AS "Total"
     FROM GCPhaseConcurrent, GCPhaseConcurrentLevel1 GROUP BY name ORDER BY Total DESC)sql",
   .since_jdk = 9},
  {.name = "gc-parallel-phases", .topic = kJvm, .title = "Parallel GC Phases",
   .answers = "What did the collector's worker threads spend their time on?",
   .query = R"sql(
     SELECT name AS "Name", AVG(duration) AS "Average", P95(duration) AS "P95",
       MAX(duration) AS "Longest", COUNT(*), SUM(duration) AS "Total"
     FROM GCPhaseParallel GROUP BY name ORDER BY Total DESC)sql",
   .since_jdk = 12},
  {.name = "gc-configuration", .topic = kJvm, .title = "GC Configuration",
   .answers = "Which collectors ran, with how many threads and what goals?",
   .query = R"sql(
     SELECT LAST(youngCollector) AS "Young GC", LAST(oldCollector) AS "Old GC",
       LAST(parallelGCThreads) AS "Parallel GC Threads",
       LAST(concurrentGCThreads) AS "Concurrent GC Threads",
       LAST(usesDynamicGCThreads) AS "Dynamic GC Threads",
       LAST(isExplicitGCConcurrent) AS "Concurrent Explicit GC",
       LAST(isExplicitGCDisabled) AS "Disable Explicit GC", LAST(pauseTarget) AS "Pause Target",
       LAST(gcTimeRatio) AS "GC Time Ratio"
     FROM GCConfiguration)sql",
   .is_form = true},
  {.name = "gc-references", .topic = kJvm, .title = "GC References",
   .answers = "How many soft, weak, phantom and final references did each collection meet?",
   .query = R"sql(
     SELECT LAST_KNOWN(startTime) AS "Time", gcId,
       LAST(count) FILTER (WHERE type = 'Soft reference') AS "Soft Ref.",
       LAST(count) FILTER (WHERE type = 'Weak reference') AS "Weak Ref.",
       LAST(count) FILTER (WHERE type = 'Phantom reference') AS "Phantom Ref.",
       LAST(count) FILTER (WHERE type = 'Final reference') AS "Final Ref.", SUM(count) AS "Total Count"
     FROM GCReferenceStatistics GROUP BY gcId)sql"},
  {.name = "gc-pause-phases", .topic = kJvm, .title = "GC Pause Phases",
   .answers = "Which phases make up the pauses?",
   .query = R"sql(
     SELECT eventType.label AS "Type", name AS "Name", AVG(duration) AS "Average",
       P95(duration) AS "P95", MAX(duration) AS "Longest", COUNT(*), SUM(duration) AS "Total"
     FROM GCPhasePause, GCPhasePauseLevel1, GCPhasePauseLevel2, GCPhasePauseLevel3, GCPhasePauseLevel4
     GROUP BY Type, Name ORDER BY Type, Total DESC)sql"},
  {.name = "gc-pauses", .topic = kJvm, .title = "GC Pauses",
   .answers = "How often and for how long did the collector stop the application?",
   .query = R"sql(
     SELECT SUM(duration) AS "Total Pause Time", COUNT(*) AS "Number of Pauses",
       MIN(duration) AS "Minimum Pause Time", MEDIAN(duration) AS "Median Pause Time",
       AVG(duration) AS "Average Pause Time", P90(duration) AS "P90 Pause Time",
       P95(duration) AS "P95 Pause Time", P99(duration) AS "P99 Pause Time",
       P999(duration) AS "P99.9% Pause Time", MAX(duration) AS "Maximum Pause Time"
     FROM GCPhasePause)sql",
   .is_form = true,
   .remark = {"SELECT COUNT(*), SUM(sumOfPauses), MAX(longestPause) FROM GarbageCollection",
              "by jdk.GarbageCollection, {} collections paused the program for {} in all and {} at most", true}},
  {.name = "gc-allocation-trigger", .topic = kJvm, .title = "GC Allocation Trigger",
   .answers = "Whose allocations set off a collection?",
   .query = R"sql(
     SELECT stackTrace.topApplicationFrame AS "Trigger Method (Non-JDK)", COUNT(*),
       SUM(size) AS "Total Requested"
     FROM AllocationRequiringGC GROUP BY 1 ORDER BY 3, 2)sql"},
  {.name = "gc-cpu-time", .topic = kJvm, .title = "GC CPU Time",
   .answers = "How much CPU time went into collecting?",
   .query = R"sql(
     SELECT SUM(userTime) AS "GC User Time", SUM(systemTime) AS "GC System Time",
       SUM(realTime) AS "GC Wall Clock Time", DIFF(startTime) AS "Total Time", COUNT(*) AS "GC Count"
     FROM GCCPUTime)sql",
   .is_form = true, .since_jdk = 20},
  {.name = "heap-configuration", .topic = kJvm, .title = "Heap Configuration",
   .answers = "How large may the heap be, and are its pointers compressed?",
   .query = R"sql(
     SELECT LAST(initialSize), LAST(minSize), LAST(maxSize), LAST(usesCompressedOops),
       LAST(compressedOopsMode)
     FROM GCHeapConfiguration)sql",
   .is_form = true},
  {.name = "hot-methods", .topic = kApplication, .title = "Java Methods that Execute the Most",
   .answers = "Which methods were most often found running?",
   .query = R"sql(
     SELECT stackTrace.topFrame, {weight} AS "{unit}", SHARE({weight})
     FROM {samples} GROUP BY 1 ORDER BY 2 DESC LIMIT 25)sql",
   .samples = ProfileKind::kCpu},
  {.name = "cpu-time-hot-methods", .topic = kApplication,
   .title = "Java Methods that Execute the Most from CPU Time Sampler",
   .answers = "Which methods use the most CPU time, native calls included?",
   .query = R"sql(
     SELECT stackTrace.topFrame, COUNT(*) AS "Samples", SHARE(COUNT(*))
     FROM CPUTimeSample GROUP BY 1 ORDER BY 2 DESC LIMIT 25)sql",
   .since_jdk = 25, .if_empty = "the JVM samples CPU time only on Linux"},
  {.name = "cpu-time-statistics", .topic = kApplication, .title = "CPU Time Sample Statistics",
   .answers = "How many CPU time samples failed, were biased or were lost?",
   .query = R"sql(
     SELECT COUNT(*) FILTER (WHERE NOT failed) AS "Successful Samples",
       COUNT(*) FILTER (WHERE failed) AS "Failed Samples",
       COUNT(*) FILTER (WHERE biased) AS "Biased Samples",
       COUNT(CPUTimeSample.startTime) AS "Total Samples", SUM(lostSamples) AS "Lost Samples"
     FROM CPUTimeSample, CPUTimeSamplesLost)sql",
   .is_form = true, .since_jdk = 25, .if_empty = "the JVM samples CPU time only on Linux"},
  {.name = "jdk-agents", .topic = kJvm, .title = "JDK Agents",
   .answers = "Which Java and native agents were loaded?",
   .query = R"sql(
     SELECT initializationTime AS "Time", LAST_KNOWN(initializationDuration) AS "Initialization",
       name AS "Name" WITH (HEIGHT 10, TRUNCATE BEGINNING), options AS "Options" WITH (HEIGHT 10)
     FROM JavaAgent, NativeAgent GROUP BY 1, 3, 4)sql",
   .since_jdk = 21},
  {.name = "jvm-flags", .topic = kEnvironment, .title = "Command Line Flags",
   .answers = "What value did each JVM flag have in the end?",
   .query = R"sql(
     SELECT name, LAST(COALESCE(value, newValue)) AS "Value" WITH (UNSIGNED)
     FROM IntFlag, UnsignedIntFlag, BooleanFlag, LongFlag, UnsignedLongFlag, DoubleFlag, StringFlag,
       IntFlagChanged, UnsignedIntFlagChanged, BooleanFlagChanged, LongFlagChanged,
       UnsignedLongFlagChanged, DoubleFlagChanged, StringFlagChanged
     GROUP BY name)sql"},
  {.name = "jvm-information", .topic = kJvm, .title = "JVM Information",
   .answers = "Which JVM was it, and how was it started?",
   .query = R"sql(
     SELECT LAST(pid) AS "PID", LAST(jvmStartTime) AS "VM Start", LAST(jvmName) AS "Name",
       LAST(jvmVersion) AS "Version", LAST(jvmArguments) AS "VM Arguments",
       LAST(javaArguments) AS "Program Arguments"
     FROM JVMInformation)sql",
   .is_form = true},
  {.name = "latencies-by-type", .topic = kApplication, .title = "Latencies by Type",
   .answers = "What did threads wait for: locks, sleeps, sockets or files?",
   .query = R"sql(
     SELECT eventType.label, COUNT(*), AVG(duration) AS "Average", P99(duration) AS "P 99",
       MAX(duration) AS "Longest", SUM(duration) AS "Total"
     FROM FileRead, FileWrite, JavaMonitorEnter, JavaMonitorWait, SocketRead, SocketWrite, ThreadPark,
       ThreadSleep
     GROUP BY 1 ORDER BY Total DESC)sql"},
  {.name = "memory-leaks-by-class", .topic = kApplication, .title = "Memory Leak Candidates by Class",
   .answers = "Objects of which classes have stayed on the heap?",
   .query = R"sql(
     SELECT LAST_BATCH(allocationTime) AS "Alloc. Time", object.type AS "Object Class",
       LAST_BATCH(objectAge) AS "Object Age", LAST_BATCH(lastKnownHeapUsage) AS "Heap Usage"
     FROM OldObjectSample GROUP BY 2 ORDER BY 1)sql"},
  {.name = "memory-leaks-by-site", .topic = kApplication, .title = "Memory Leak Candidates by Site",
   .answers = "Where were the objects allocated that have stayed on the heap?",
   .query = R"sql(
     SELECT LAST_BATCH(allocationTime) AS "Alloc. Time",
       stackTrace.topApplicationFrame AS "Application Method", LAST_BATCH(objectAge) AS "Object Age",
       LAST_BATCH(lastKnownHeapUsage) AS "Heap Usage"
     FROM OldObjectSample GROUP BY 2 ORDER BY 1)sql"},
  {.name = "method-timing", .topic = kApplication, .title = "Method Timing",
   .answers = "How often did each timed method run, and for how long?",
   .query = R"sql(
     SELECT method AS "Timed Method", LAST_BATCH(invocations) AS "Invocations",
       LAST_BATCH(minimum) AS "Minimum Time" WITH (DECIMALS 6),
       LAST_BATCH(average) AS "Average Time" WITH (DECIMALS 6),
       LAST_BATCH(maximum) AS "Maximum Time" WITH (DECIMALS 6)
     FROM jdk.MethodTiming GROUP BY method ORDER BY "Average Time" DESC)sql",
   .since_jdk = 25,
   .if_empty = "name the methods to time when recording, as in method-timing=com.example.Shop::checkout"},
  {.name = "method-calls", .topic = kApplication, .title = "Method Calls",
   .answers = "Who calls each traced method, and how often?",
   .query = R"sql(
     SELECT method AS "Traced Method", stackTrace.topFrame.method AS "Caller", COUNT(*) AS "Invocations"
     FROM jdk.MethodTrace GROUP BY 1, 2 ORDER BY 3 DESC)sql",
   .since_jdk = 25,
   .if_empty = "name the methods to trace when recording, as in method-trace=com.example.Shop::checkout"},
  {.name = "modules", .topic = kApplication, .title = "Modules",
   .answers = "Which modules were loaded?",
   .query = R"sql(
     SELECT source.name
     FROM ModuleRequire GROUP BY 1)sql",
   .since_jdk = 9},
  {.name = "monitor-inflation", .topic = kApplication, .title = "Monitor Inflation",
   .answers = "Where did light locks turn into full monitors?",
   .query = R"sql(
     SELECT stackTrace, monitorClass, COUNT(*), SUM(duration)
     FROM jdk.JavaMonitorInflate GROUP BY 1, 2 ORDER BY 4 DESC)sql"},
  {.name = "native-libraries", .topic = kEnvironment, .title = "Native Libraries",
   .answers = "Which native libraries were mapped, and where?",
   .query = R"sql(
     SELECT name WITH (HEIGHT 2), LAST_KNOWN(baseAddress), LAST_KNOWN(topAddress)
     FROM NativeLibrary GROUP BY name)sql"},
  {.name = "native-library-failures", .topic = kEnvironment, .title = "Native Library Load/Unload Failures",
   .answers = "Which native libraries failed to load or unload, and why?",
   .query = R"sql(
     SELECT eventType.label AS "Operation", name AS "Library" WITH (TRUNCATE BEGINNING),
       errorMessage AS "Error Message" WITH (HEIGHT 10)
     FROM NativeLibraryLoad, NativeLibraryUnload WHERE NOT success ORDER BY 1)sql",
   .since_jdk = 22},
  {.name = "native-memory-committed", .topic = kJvm, .title = "Native Memory Committed",
   .answers = "How much memory does each part of the JVM use?",
   .query = R"sql(
     SELECT type AS "Memory Type", FIRST(committed) AS "First Observed", AVG(committed) AS "Average",
       LAST(committed) AS "Last Observed", MAX(committed) AS "Maximum"
     FROM NativeMemoryUsage GROUP BY type ORDER BY 5 DESC)sql",
   .since_jdk = 20, .if_empty = "start the JVM with -XX:NativeMemoryTracking=summary"},
  {.name = "native-memory-reserved", .topic = kJvm, .title = "Native Memory Reserved",
   .answers = "How much address space has each part of the JVM set aside?",
   .query = R"sql(
     SELECT type AS "Memory Type", FIRST(reserved) AS "First Observed", AVG(reserved) AS "Average",
       LAST(reserved) AS "Last Observed", MAX(reserved) AS "Maximum"
     FROM NativeMemoryUsage GROUP BY type ORDER BY 5 DESC)sql",
   .since_jdk = 20, .if_empty = "start the JVM with -XX:NativeMemoryTracking=summary"},
  {.name = "native-methods", .topic = kApplication, .title = "Waiting or Executing Native Methods",
   .answers = "In which native methods were threads found, running or blocked?",
   .query = R"sql(
     SELECT stackTrace.topFrame, COUNT(*) AS "Samples"
     FROM NativeMethodSample GROUP BY 1 ORDER BY 2 DESC)sql"},
  {.name = "network-utilization", .topic = kEnvironment, .title = "Network Utilization",
   .answers = "How much traffic did each network interface carry?",
   .query = R"sql(
     SELECT networkInterface, AVG(readRate), MAX(readRate), AVG(writeRate), MAX(writeRate)
     FROM NetworkUtilization GROUP BY 1 ORDER BY 5, 4, 3, 2)sql",
   .since_jdk = 11},
  {.name = "object-statistics", .topic = kApplication, .title = "Objects Occupying More than 1%",
   .answers = "Which classes fill the heap, and are they growing?",
   .query = R"sql(
     SELECT objectClass AS "Class", LAST_BATCH(count) AS "Count", LAST_BATCH(totalSize) AS "Heap Space",
       DIFF(totalSize) AS "Increase"
     FROM ObjectCount, ObjectCountAfterGC GROUP BY 1 ORDER BY 3 DESC)sql"},
  {.name = "pinned-threads", .topic = kApplication, .title = "Pinned Virtual Threads",
   .answers = "Where did virtual threads block without freeing their carrier?",
   .query = R"sql(
     SELECT stackTrace.topApplicationFrame, COUNT(*) AS "Pinned Count",
       MAX(duration) AS "Longest Pinning", SUM(duration) AS "Total Time Pinned"
     FROM VirtualThreadPinned GROUP BY 1 ORDER BY 4 DESC)sql",
   .since_jdk = 19},
  {.name = "thread-count", .topic = kApplication, .title = "Java Thread Statistics",
   .answers = "How did the number of threads change?",
   .query = R"sql(
     SELECT *
     FROM JavaThreadStatistics ORDER BY startTime)sql"},
  {.name = "recording", .topic = kEnvironment, .title = "Recording Information",
   .answers = "What period do the events cover, and why was the file written?",
   .query = R"sql(
     SELECT COUNT(*) AS "Event Count", MIN(startTime) AS "First Recorded Event",
       MAX(startTime) AS "Last Recorded Event",
       MAX(startTime) - MIN(startTime) AS "Length of Recorded Events",
       LAST(reason) FILTER (WHERE eventType.name LIKE '%jdk.Shutdown') AS "Dump Reason"
     FROM *)sql",
   .is_form = true},
  // The misspelt heading is the JDK's, as is `succeded` below.
  {.name = "safepoints", .topic = kJvm, .title = "Safepoints",
   .answers = "When did the JVM stop all threads, and for how long?",
   .query = R"sql(
     SELECT LAST_KNOWN(began.startTime) AS "Start Time",
       DIFF(COALESCE(began.startTime, ended.startTime)) AS "Duration",
       LAST_KNOWN(sync.duration) AS "State Syncronization",
       LAST_KNOWN(jniCriticalThreadCount) AS "JNI Critical Threads",
       LAST_KNOWN(totalThreadCount) AS "Total Threads"
     FROM SafepointBegin AS began, SafepointEnd AS ended, SafepointStateSynchronization AS sync
     GROUP BY safepointId ORDER BY 1)sql"},
  {.name = "longest-compilations", .topic = kJvm, .title = "Longest Compilations",
   .answers = "Which methods took longest to compile?",
   .query = R"sql(
     SELECT startTime, duration, method, compileLevel, succeded
     FROM Compilation ORDER BY duration DESC LIMIT 25)sql"},
  {.name = "longest-class-loading", .topic = kApplication, .title = "Longest Class Loading",
   .answers = "Which classes took longest to load?",
   .query = R"sql(
     SELECT startTime AS "Time", loadedClass AS "Loaded Class", duration AS "Load Time"
     FROM ClassLoad ORDER BY duration DESC LIMIT 25)sql"},
  {.name = "system-properties", .topic = kEnvironment, .title = "System Properties at Startup",
   .answers = "What system properties did the JVM start with?",
   .query = R"sql(
     SELECT key, LAST_KNOWN(value) WITH (HEIGHT 25)
     FROM InitialSystemProperty GROUP BY key)sql"},
  {.name = "socket-writes-by-host", .topic = kApplication, .title = "Socket Writes by Host",
   .answers = "To which hosts was the most sent?",
   .query = R"sql(
     SELECT host AS "Host" WITH (HEIGHT 2), COUNT(*) AS "Writes", SUM(bytesWritten) AS "Total Written"
     FROM SocketWrite GROUP BY host ORDER BY 3 DESC)sql"},
  {.name = "socket-reads-by-host", .topic = kApplication, .title = "Socket Reads by Host",
   .answers = "From which hosts was the most received?",
   .query = R"sql(
     SELECT host AS "Host" WITH (HEIGHT 2), COUNT(*) AS "Reads", SUM(bytesRead) AS "Total Read"
     FROM SocketRead GROUP BY host ORDER BY 3 DESC)sql"},
  {.name = "system-information", .topic = kEnvironment, .title = "System Information",
   .answers = "What machine and operating system did it run on?",
   .query = R"sql(
     SELECT LAST(totalSize) AS "Total Physical Memory Size", LAST(osVersion) AS "OS Version",
       LAST(name) AS "Virtualization", LAST(cpu) AS "CPU Type", LAST(cores) AS "Number of Cores",
       LAST(hwThreads) AS "Number of Hardware Threads", LAST(sockets) AS "Number of Sockets",
       LAST(description) AS "CPU Description"
     FROM CPUInformation, OSInformation, PhysicalMemory, VirtualizationInformation)sql",
   .is_form = true},
  {.name = "system-processes", .topic = kEnvironment, .title = "System Processes",
   .answers = "What else was running on the machine?",
   .query = R"sql(
     SELECT FIRST(startTime) AS "First Observed", LAST(startTime) AS "Last Observed", pid AS "PID",
       FIRST(commandLine) AS "Command Line" WITH (TRUNCATE BEGINNING)
     FROM SystemProcess GROUP BY pid ORDER BY 4, 3)sql"},
  {.name = "tlabs", .topic = kJvm, .title = "Thread Local Allocation Buffers",
   .answers = "How much was allocated inside and outside thread-local buffers?",
   .query = R"sql(
     SELECT COUNT(tlabSize) AS "Inside TLAB Count", MIN(tlabSize) AS "Inside TLAB Minimum Size",
       AVG(tlabSize) AS "Inside TLAB Average Size", MAX(tlabSize) AS "Inside TLAB Maximum Size",
       SUM(tlabSize) AS "Inside TLAB Total Allocation",
       COUNT(outside.allocationSize) AS "Outside TLAB Count",
       MIN(outside.allocationSize) AS "OutSide TLAB Minimum Size",
       AVG(outside.allocationSize) AS "Outside TLAB Average Size",
       MAX(outside.allocationSize) AS "Outside TLAB Maximum Size",
       SUM(outside.allocationSize) AS "Outside TLAB Total Allocation"
     FROM ObjectAllocationInNewTLAB, ObjectAllocationOutsideTLAB AS outside)sql",
   .is_form = true},
  {.name = "thread-allocation", .topic = kApplication, .title = "Thread Allocation Statistics",
   .answers = "How many bytes has each thread allocated since it started?",
   .query = R"sql(
     SELECT thread AS "Thread", LAST(allocated) AS "Allocated", SHARE(LAST(allocated)) AS "Percentage"
     FROM ThreadAllocationStatistics GROUP BY thread ORDER BY 2 DESC)sql"},
  {.name = "thread-cpu-load", .topic = kApplication, .title = "Thread CPU Load",
   .answers = "How busy was each thread when it was last measured?",
   .query = R"sql(
     SELECT eventThread AS "Thread", LAST(system) AS "System", LAST(user) AS "User"
     FROM ThreadCPULoad GROUP BY 1 ORDER BY 3 DESC)sql"},
  {.name = "thread-start", .topic = kApplication, .title = "Platform Thread Start by Method",
   .answers = "Who started each thread, and how long did it live?",
   .query = R"sql(
     SELECT LAST_KNOWN(ThreadStart.startTime) AS "Start Time",
       LAST_KNOWN(ThreadStart.stackTrace) AS "Stack Trace",
       eventThread AS "Thread", DIFF(startTime) AS "Duration"
     FROM ThreadStart, ThreadEnd GROUP BY eventThread ORDER BY 4 DESC, 1)sql"},
  {.name = "vm-operations", .topic = kJvm, .title = "VM Operations",
   .answers = "What did the JVM's own thread do, and for how long?",
   .query = R"sql(
     SELECT operation AS "VM Operation", AVG(duration) AS "Average Duration",
       MAX(duration) AS "Longest Duration", COUNT(*), SUM(duration) AS "Total Duration"
     FROM jdk.ExecuteVMOperation GROUP BY 1 ORDER BY 5 DESC)sql"},
  {.name = "hot-methods-inclusive", .topic = kApplication,
   .title = "Java Methods by Self and Total Samples",
   .answers = "Which methods were most often on the stack, callees included?",
   .query = R"sql(
     SELECT stackTrace.eachMethod,
       COALESCE({weight} FILTER (WHERE stackTrace.topFrame = stackTrace.eachMethod OR stackTrace.topFrame IS NULL), {zero}) AS "Self",
       {weight} AS "Total", SHARE(Self) AS "Self Percent", SHARE(Total, Self) AS "Total Percent"
     FROM {samples} GROUP BY 1 ORDER BY Total DESC, Self DESC LIMIT 25)sql",
   .samples = ProfileKind::kCpu, .is_addition = true},
  {.name = "hot-lines", .topic = kApplication, .title = "Source Lines that Execute the Most",
   .answers = "Which source lines were most often found running?",
   .query = R"sql(
     SELECT stackTrace.topFrame, stackTrace.topFrame.lineNumber AS "Line", {weight} AS "{unit}",
       SHARE({weight})
     FROM {samples} GROUP BY 1, 2 ORDER BY 3 DESC LIMIT 25)sql",
   .samples = ProfileKind::kCpu, .is_addition = true},
  // The condition is activity_of_park() in SQL, so that the query stands alone. A test holds the two together.
  {.name = "locks-by-site", .topic = kApplication, .title = "Lock Waits by Site",
   .answers = "Where did threads lose the most time to monitors and java.util.concurrent locks?",
   .query = R"sql(
     SELECT stackTrace.topOwnFrame AS "Method",
       COALESCE(monitorClass, parkedClass) AS "Lock Class", COUNT(*), AVG(duration) AS "Average",
       MAX(duration) AS "Longest", SUM(duration) AS "Total"
     FROM JavaMonitorEnter, ThreadPark
     WHERE eventType.name LIKE '%MonitorEnter'
       OR parkedClass LIKE 'java.util.concurrent.Semaphore$%'
       OR parkedClass LIKE 'java.util.concurrent.locks.%' AND parkedClass NOT LIKE '%$ConditionObject'
     GROUP BY 1, 2 ORDER BY Total DESC)sql",
   .is_addition = true},
  // Every dump lists the same objects again, all with its own start time, so only the last one counts.
  {.name = "memory-leaks-by-path", .topic = kApplication,
   .title = "Memory Leak Candidates by Retaining Field",
   .answers = "Which fields keep alive the objects that have stayed on the heap?",
   .query = R"sql(
     SELECT LAST_BATCH(object.retainer), COUNT(*), SUM(objectSize) AS "Size", MAX(objectAge) AS "Oldest"
     FROM OldObjectSample
     WHERE object.retainer IS NOT NULL
     GROUP BY object.retainer, startTime ORDER BY 2 DESC, 3 DESC)sql",
   .if_empty = "this view needs the paths to the GC roots: record or dump with path-to-gc-roots=true",
   .is_addition = true},
  {.name = "final-field-mutations", .topic = kApplication, .title = "Final Field Mutations",
   .answers = "Which code changes final fields by reflection?",
   .query = R"sql(
     SELECT declaringClass AS "Class", fieldName AS "Field",
       stackTrace.topOwnFrame AS "Changed By", COUNT(*)
     FROM FinalFieldMutation GROUP BY 1, 2, 3 ORDER BY 4 DESC)sql",
   .since_jdk = 26, .is_addition = true},
  {.name = "string-deduplication", .topic = kJvm, .title = "String Deduplication",
   .answers = "How much memory did the deduplication of strings save, and at what cost?",
   .query = R"sql(
     SELECT COUNT(*) AS "Cycles", SUM(duration) AS "Time", SUM(inspected) AS "Strings Inspected",
       SUM(deduplicated) AS "Strings Deduplicated", SUM(deduplicatedSize) AS "Memory Saved"
     FROM StringDeduplication)sql",
   .is_form = true, .since_jdk = 26,
   .if_empty = "the JVM writes these events only with -XX:+UseStringDeduplication",
   .is_addition = true},
  {.name = "custom-events", .topic = kApplication, .title = "Custom Events",
   .answers = "How frequent and how slow are the application's own events?",
   .query = R"sql(
     SELECT eventType.name, COUNT(*), MEDIAN(duration) AS "Median", P99(duration) AS "P99",
       MAX(duration) AS "Maximum"
     FROM *
     WHERE eventType.name NOT LIKE 'jdk.%' AND eventType.name NOT LIKE 'com.oracle.jdk.%'
     GROUP BY 1 ORDER BY 2 DESC)sql",
   .is_addition = true},
  {.name = "socket-time-by-peer", .topic = kApplication, .title = "Socket Time by Peer",
   .answers = "For which hosts and ports did threads wait longest?",
   .query = R"sql(
     SELECT address || ':' || port AS "Peer", LAST(host) AS "Host", COUNT(*) AS "Calls", P99(duration) AS "P99",
       MAX(duration) AS "Longest", SUM(duration) AS "Total"
     FROM SocketRead, SocketWrite GROUP BY 1 ORDER BY Total DESC LIMIT 25)sql",
   .is_addition = true},
  {.name = "deadlocks", .topic = kApplication, .title = "Deadlocks",
   .answers = "Which threads wait for each other's locks, and which wait behind them?",
   .query = "SELECT COUNT(*) FROM ThreadDump",
   .is_addition = true, .from_thread_dumps = tabulate_deadlocks},
  {.name = "stuck-threads", .topic = kApplication, .title = "Stuck Threads",
   .answers = "Which threads with work to do were waiting in the last thread dump, and for how long?",
   .query = "SELECT COUNT(*) FROM ThreadDump",
   .is_addition = true, .from_thread_dumps = tabulate_stuck_threads},
};
// clang-format on

}  // namespace

std::span<const View> all_views() { return kViews; }

const View* find_view(std::string_view name) {
  for (const View& view : kViews) {
    if (equals_ignoring_case(view.name, name)) return &view;
  }
  return nullptr;
}

std::vector<std::string> names_of_views() {
  std::vector<std::string> names;
  for (const View& view : kViews) names.emplace_back(view.name);
  return names;
}

std::string describe_unknown_view(std::string_view name) {
  return "there is no view named '" + std::string(name) + '\'' + did_you_mean(name, names_of_views());
}

}  // namespace jfr
