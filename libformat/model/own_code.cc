#include "libformat/model/own_code.h"

#include <algorithm>

#include "libformat/base/text/strings.h"
#include "libformat/model/waits.h"
#include "libformat/reader/frames.h"
#include "libformat/reader/names.h"

namespace jfr {
namespace {

constexpr std::string_view kJdkPackages[] = {"java.",
                                             "javax.",
                                             "jdk.",
                                             "sun.",
                                             "com.sun.",
                                             "org.w3c.dom.",
                                             "org.xml.sax.",
                                             "org.ietf.jgss.",
                                             "org.jcp.xml.",
                                             "$Proxy",
                                             "com.oracle.jrockit.",
                                             "oracle.jrockit."};
// Generated classes lie in their user's package.
constexpr std::string_view kGeneratedByJdk[] = {"$$Lambda", "$$StringConcat", "$$TypeSwitch",
                                                "$$InjectedInvoker", ".$Proxy"};
constexpr std::string_view kGeneratedByLibraries[] = {"$$EnhancerBy",    "$$FastClass", "$$SpringCGLIB",
                                                      "$HibernateProxy", "$ByteBuddy",  "_ClientProxy"};

// Servers, frameworks, drivers, languages and agents. One that is missing here is still passed over where the
// main class shows the user's package.
// clang-format off
constexpr std::string_view kLibraryPackages[] = {
    "akka.", "brave.", "cats.", "ch.qos.", "clojure.", "co.elastic.", "com.alibaba.druid.", "com.alibaba.fastjson",
    "com.amazonaws.", "com.appdynamics.", "com.azure.", "com.bea.", "com.blogspot.mydailyjava.", "com.caucho.",
    "com.clickhouse.", "com.codahale.", "com.couchbase.", "com.ctc.wstx.", "com.datadog.appsec.",
    "com.datadog.crashtracking.", "com.datadog.ddwaf.", "com.datadog.debugger.", "com.datadog.iast.",
    "com.datadog.profiling.", "com.datadoghq.", "com.datastax.", "com.dynatrace.", "com.esotericsoftware.",
    "com.fasterxml.", "com.github.benmanes.", "com.github.jknack.", "com.github.luben.", "com.google.api.",
    "com.google.auth.", "com.google.cloud.", "com.google.common.", "com.google.flatbuffers.", "com.google.gson.",
    "com.google.inject.", "com.google.protobuf.", "com.google.re2j.", "com.hazelcast.", "com.ibm.",
    "com.intellij.rt.", "com.jayway.", "com.jcraft.", "com.kenai.", "com.linecorp.armeria.", "com.lmax.",
    "com.mchange.", "com.microsoft.sqlserver.", "com.mongodb.", "com.mysql.", "com.netflix.hystrix.",
    "com.netflix.spectator.", "com.netflix.zuul.", "com.newrelic.", "com.nimbusds.", "com.opencsv.",
    "com.querydsl.", "com.rabbitmq.", "com.splunk.", "com.squareup.", "com.thoughtworks.xstream.", "com.timgroup.",
    "com.twitter.", "com.typesafe.", "com.univocity.", "com.vaadin.", "com.yammer.", "com.zaxxer.", "dagger.",
    "datadog.", "feign.", "freemarker.", "graphql.", "groovy.", "io.agroal.", "io.airlift.", "io.confluent.",
    "io.dropwizard.", "io.github.resilience4j.", "io.grpc.", "io.helidon.", "io.jaegertracing.", "io.javalin.",
    "io.jsonwebtoken.", "io.ktor.", "io.lettuce.", "io.micrometer.", "io.micronaut.", "io.nats.", "io.netty.",
    "io.opencensus.", "io.opentelemetry.", "io.opentracing.", "io.perfmark.", "io.prometheus.", "io.pyroscope.",
    "io.quarkus.", "io.r2dbc.", "io.reactivex.", "io.sentry.", "io.smallrye.", "io.swagger.", "io.undertow.",
    "io.vavr.", "io.vertx.", "it.unimi.dsi.", "jakarta.", "javafx.", "javassist.", "jnr.", "joptsimple.", "junit.",
    "kafka.", "kotlin.", "kotlinx.", "liquibase.", "net.bytebuddy.", "net.jpountz.", "net.logstash.", "net.sf.",
    "okhttp3.", "okio.", "one.profiler.", "oracle.", "org.HdrHistogram.", "org.I0Itec.", "org.agrona.",
    "org.antlr.", "org.apache.", "org.aspectj.", "org.asynchttpclient.", "org.bouncycastle.", "org.bson.",
    "org.codehaus.", "org.conscrypt.", "org.datadog.jmxfetch.", "org.dom4j.", "org.eclipse.", "org.ehcache.",
    "org.elasticsearch.", "org.flywaydb.", "org.glassfish.", "org.graalvm.", "org.gradle.", "org.h2.",
    "org.hibernate.", "org.hsqldb.", "org.infinispan.", "org.jboss.", "org.jctools.", "org.jdbi.", "org.jdom2.",
    "org.jetbrains.", "org.jgroups.", "org.joda.", "org.jooq.", "org.jruby.", "org.json.", "org.json4s.",
    "org.jsoup.", "org.junit.", "org.lz4.", "org.mapstruct.", "org.mariadb.", "org.mockito.",
    "org.mozilla.javascript.", "org.msgpack.", "org.mybatis.", "org.neo4j.", "org.objectweb.", "org.objenesis.",
    "org.openjdk.jmh.", "org.opensearch.", "org.postgresql.", "org.quartz.", "org.reactivestreams.",
    "org.redisson.", "org.roaringbitmap.", "org.rocksdb.", "org.slf4j.", "org.sparkproject.",
    "org.springframework.", "org.sqlite.", "org.testng.", "org.thymeleaf.", "org.wildfly.", "org.xerial.",
    "org.xnio.", "org.yaml.", "picocli.", "play.", "py4j.", "reactor.", "redis.clients.", "retrofit2.", "rx.",
    "scala.", "software.amazon.", "tools.jackson.", "weblogic.", "zio.", "zipkin2."};
// clang-format on
static_assert(std::is_sorted(std::begin(kLibraryPackages), std::end(kLibraryPackages)));

bool is_in_library(std::string_view name) {
  const auto* after = std::upper_bound(std::begin(kLibraryPackages), std::end(kLibraryPackages), name);
  return after != std::begin(kLibraryPackages) && name.starts_with(after[-1]);
}

bool holds_any(std::string_view name, std::span<const std::string_view> marks) {
  return std::any_of(marks.begin(), marks.end(), [&](auto mark) { return name.find(mark) != name.npos; });
}

// Native profilers give a frame outside Java no class, or the name of its library.
bool is_native_library(std::string_view name) {
  return name.empty() || name.ends_with(".so") || name.ends_with(".dylib") || name.starts_with('[') ||
         (name.starts_with("lib") && name.find(".so.") != name.npos);
}

// Empty for a jar, a source file, a class without a package or a library's launcher.
std::string_view main_package_of(std::string_view main) {
  if (main.ends_with(".jar") || main.ends_with(".war") || main.ends_with(".java")) return {};
  return usual_owner(main) == CodeOwner::kUnknown ? root_package(main) : std::string_view();
}

// Elsewhere these are libraries. Run as servers they host nobody's code, so their own is what matters.
constexpr std::string_view kServerMainClasses[] = {"kafka.Kafka",
                                                   "org.apache.cassandra.service.CassandraDaemon",
                                                   "org.apache.zookeeper.server.ZooKeeperServerMain",
                                                   "org.apache.zookeeper.server.quorum.QuorumPeerMain",
                                                   "org.elasticsearch.bootstrap.Elasticsearch",
                                                   "org.opensearch.bootstrap.OpenSearch"};

}  // namespace

CodeOwner usual_owner(std::string_view class_name) {
  if (std::any_of(std::begin(kJdkPackages), std::end(kJdkPackages),
                  [&](auto package) { return class_name.starts_with(package); }) ||
      is_native_library(class_name) || holds_any(class_name, kGeneratedByJdk)) {
    return CodeOwner::kJdk;
  }
  return is_in_library(class_name) || holds_any(class_name, kGeneratedByLibraries) ? CodeOwner::kLibrary
                                                                                   : CodeOwner::kUnknown;
}

bool is_core_class(std::string_view class_name) {
  return class_name.starts_with("java.") || class_name.starts_with("jdk.internal.") ||
         class_name.starts_with("sun.") || holds_any(class_name, kGeneratedByJdk);
}

std::string_view root_package(std::string_view class_name) {
  constexpr std::string_view kSharedDomains[] = {"com.github", "io.github", "com.google", "uk.co",
                                                 "br.com",     "au.com",    "jp.co",      "cn.com",
                                                 "za.co",      "nz.co",     "org.apache"};
  const size_t last_dot = class_name.rfind('.');
  if (last_dot == std::string_view::npos) return {};
  const auto next_dot = [&](size_t dot) { return std::min(class_name.find('.', dot + 1), last_dot); };
  size_t end = class_name.find('.');
  // A package that starts with a domain, such as "com" or "de", goes on with its owner.
  if (end <= 3 && !class_name.starts_with("app.")) end = next_dot(end);
  if (std::count(std::begin(kSharedDomains), std::end(kSharedDomains), class_name.substr(0, end)) > 0)
    end = next_dot(end);
  return class_name.substr(0, end);
}

bool is_application_event(const Type& type) {
  constexpr std::string_view kProducers[] = {"jdk.", "com.oracle.jdk.", "profiler.", "datadog."};
  return type.is_event && std::none_of(std::begin(kProducers), std::end(kProducers),
                                       [&](auto start) { return type.name.starts_with(start); });
}

OwnCode::OwnCode(std::vector<std::string> globs, std::string_view main_class)
    : globs_(std::move(globs)), main_package_(main_package_of(main_class)) {
  if (globs_.empty() && std::ranges::count(kServerMainClasses, main_class) > 0)
    globs_.emplace_back(root_package(main_class));
}

OwnCode::OwnCode(const Chunk& chunk)
    : OwnCode({chunk.own_code_globs().begin(), chunk.own_code_globs().end()},
              chunk.jvm().facts().main_class) {}

CodeOwner OwnCode::owner_of(std::string_view class_name) const {
  const CodeOwner usual = usual_owner(class_name);
  const auto is_inside = [&](std::string_view package) {
    return class_name.starts_with(package) && class_name.substr(package.size()).starts_with('.');
  };
  if (!globs_.empty()) {
    const bool matches = std::any_of(globs_.begin(), globs_.end(), [&](const std::string& glob) {
      return matches_glob(glob, class_name) || is_inside(glob);
    });
    const bool is_generated = holds_any(class_name, kGeneratedByJdk) || is_native_library(class_name);
    return matches && !is_generated   ? CodeOwner::kUser
           : usual == CodeOwner::kJdk ? usual
                                      : CodeOwner::kLibrary;
  }
  return usual == CodeOwner::kUnknown && (main_package_.empty() || is_inside(main_package_))
             ? CodeOwner::kUser
             : usual;
}

// A method's mark of being hidden is no guide: Datadog's profiler sets it on the application's own.
CodeOwner OwnCode::owner_of_method(const Datum& method) const {
  return owner_of(binary_class_name(method["type"]).value_or(""));
}

Datum OwnCode::charged_frame(const Datum& stack_trace) const {
  Datum best;
  std::pair best_rank(CodeOwner::kJdk, true);
  bool is_pausing = false;
  for (FrameReader frames(stack_trace); best_rank.first != CodeOwner::kUser && frames.next();) {
    const std::string type = binary_class_name(frames.method()["type"]).value_or("");
    const bool was_pausing =
        std::exchange(is_pausing, is_pause(frames.method()["name"].string().value_or("")));
    const std::pair rank(owner_for_blame(owner_of(type), was_pausing && is_pausing),
                         is_core_class(type) || is_native_library(type));
    if (best && rank >= best_rank) continue;
    best = frames.frame();
    best_rank = rank;
  }
  return best;
}

}  // namespace jfr
