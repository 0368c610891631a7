#include "libformat/live/jvm/jvm_process.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>

#include "jfr/error.h"
#include "libformat/base/jdk_conventions.h"
#include "libformat/base/text/strings.h"
#include "libformat/live/jvm/perf_data.h"

namespace jfr {
namespace {

class NotPermitted : public Error {
 public:
  using Error::Error;
};

std::string program_name_of(const Process& process) {
  return std::string(trim(process.read("comm").value_or("")));
}

Credentials credentials_of(const Process& process) {
  const std::vector<std::string> users = process.status("Uid");
  const std::vector<std::string> groups = process.status("Gid");
  if (users.size() < 2 || groups.size() < 2) throw Error(fmt::format("process {} has ended", process.id()));
  // The second of each is the effective one.
  Credentials credentials{static_cast<uid_t>(std::stoul(users[1])),
                          static_cast<gid_t>(std::stoul(groups[1]))};
  for (const std::string& group : process.status("Groups")) {
    credentials.other_groups.push_back(static_cast<gid_t>(std::stoul(group)));
  }
  return credentials;
}

bool has_quit_signal_in(const Process& process, std::string_view mask_name) {
  const std::vector<std::string> mask = process.status(mask_name);
  return !mask.empty() && (std::strtoull(mask[0].c_str(), nullptr, 16) >> (SIGQUIT - 1) & 1) != 0;
}

std::string parent_path_of(const std::string& path) { return path.substr(0, path.rfind('/')); }

}  // namespace

struct JvmProcess::Mappings {
  std::string library;
  std::string perf_data;
  bool is_openj9 = false;

  // Lines such as "7f00-7f10 r-xp 00000000 fe:00 1234   /opt/jdk/lib/server/libjvm.so (deleted)".
  explicit Mappings(const std::string& maps) {
    for (const std::string& line : split_list(maps, '\n')) {
      std::string_view path = std::string_view(line).substr(std::min(line.find('/'), line.size()));
      if (path.ends_with(" (deleted)")) path = path.substr(0, path.rfind(' '));
      const bool is_code = line.compare(line.find(' ') + 1, 3, "r-x") == 0;
      if (is_code && path.ends_with("/libjvm.so")) library = path;
      if (is_code && path.find("/libj9vm") != std::string_view::npos) is_openj9 = true;
      const size_t perf_folder = path.rfind("/hsperfdata_");
      if (perf_folder != std::string_view::npos && line.compare(line.find(' ') + 1, 2, "rw") == 0) {
        perf_data = "/tmp" + std::string(path.substr(perf_folder));
      }
    }
  }
};

JvmProcess::JvmProcess(Process process, JvmFiles files, Credentials inspector, const Mappings& mappings)
    : process_(std::move(process)),
      files_(std::move(files)),
      inspector_(std::move(inspector)),
      own_id_(process_.own_id()),
      library_path_(mappings.library),
      perf_data_path_(mappings.perf_data) {}

JvmProcess JvmProcess::open(int64_t pid) {
  require_attach_support();
  std::optional<Process> process = Process::find(pid);
  if (!process || !process->is_alive()) {
    throw Error(fmt::format("no program is running as process {}; 'jfr ps' lists the JVMs", pid));
  }
  if (const std::vector<std::string> owner = process->status("Tgid");
      !owner.empty() && owner[0] != std::to_string(pid)) {
    throw Error(fmt::format("{} is a thread of process {}; give that id", pid, owner[0]));
  }
  const Credentials user = credentials_of(*process);
  // Root in a container usually may not inspect other users' processes, but may switch to their user id.
  const bool may_look = static_cast<bool>(open_handle(process->folder(), "root", true));
  const Credentials inspector = may_look ? Credentials{::geteuid(), ::getegid()} : user;
  const ActingAs acting(inspector);
  UniqueFd root = open_handle(process->folder(), "root", true);
  const std::optional<std::string> maps = process->read("maps");
  if (!root || !maps) {
    throw NotPermitted(fmt::format(
        "no permission to look into process {}, which belongs to user {}; run this {}", pid, user.user,
        ::geteuid() == 0           ? "with the capability SYS_PTRACE"
        : ::geteuid() == user.user ? "as root"
                                   : "as that user or as root"));
  }
  const Mappings mappings(*maps);
  if (mappings.is_openj9)
    throw Error(fmt::format("process {} is an OpenJ9 JVM; only HotSpot is supported", pid));
  if (mappings.library.empty()) {
    throw Error(
        fmt::format("process {} ({}) is not a JVM; 'jfr ps' lists the JVMs", pid, program_name_of(*process)));
  }
  return {std::move(*process), JvmFiles(std::move(root), user), inspector, mappings};
}

size_t JvmProcess::for_each(const std::function<void(const JvmProcess&)>& visit) {
  require_attach_support();
  size_t hidden = 0;
  for (const int64_t pid : Process::all_ids()) {
    try {
      visit(open(pid));
    } catch (const NotPermitted&) {
      const std::optional<Process> process = Process::find(pid);
      if (process && program_name_of(*process) == "java") ++hidden;
    } catch (const Error&) {
      // Not a JVM, or gone by now.
    }
  }
  return hidden;
}

std::string JvmProcess::name() const { return fmt::format("JVM {}", id()); }

std::string JvmProcess::counter(const std::string& name) const {
  if (perf_data_path_.empty()) return {};
  return read_perf_strings(files_.read_small_file(perf_data_path_).value_or(""))[name];
}

std::vector<std::string> JvmProcess::arguments() const {
  return split_list(process_.read("cmdline").value_or(""), '\0');
}

// /proc gives paths from the root of the mount namespace, which is not the root of a JVM under chroot.
std::string JvmProcess::path_for_files(const std::string& path_in_proc) const {
  const ActingAs acting(inspector_);
  const std::string root = link_target(process_.folder(), "root").value_or("/");
  return path_in_proc.starts_with(root + '/') ? path_in_proc.substr(root.size()) : path_in_proc;
}

std::string JvmProcess::home() const {
  // HOME/lib/server/libjvm.so, and in JDK 8 HOME/lib/amd64/server/libjvm.so.
  const std::string library = path_for_files(library_path_);
  return library.substr(0, library.rfind("/lib/"));
}

std::string JvmProcess::version() const {
  if (std::string known = counter("java.property.java.version"); !known.empty()) return known;
  for (const std::string& folder : {home(), parent_path_of(home())}) {
    std::string known = java_version_in_release(files_.read_small_file(folder + "/release").value_or(""));
    if (!known.empty()) return known;
  }
  return {};
}

int JvmProcess::feature_version() const {
  const std::string text = version();
  return static_cast<int>(std::strtol(text.c_str() + (text.starts_with("1.") ? 2 : 0), nullptr, 10));
}

std::string JvmProcess::command() const {
  std::string text = counter("sun.rt.javaCommand");
  if (!text.empty()) return text;
  for (const std::string& word : arguments()) text += (text.empty() ? "" : " ") + word;
  return text;
}

std::optional<std::string> JvmProcess::repository() const {
  const ActingAs acting(inspector_);
  for (const Process::OpenFile& file : process_.files_open_for_writing()) {
    const std::string folder = parent_path_of(file.path);
    const bool is_chunk = file.path.ends_with(".jfr") || file.path.ends_with(".part");
    if (is_chunk && pid_in_repository_name(folder) == own_id_) return path_for_files(folder);
  }
  return std::nullopt;
}

bool JvmProcess::is_stopped() const {
  const std::vector<std::string> state = process_.status("State");
  return !state.empty() && state[0] == "T";
}

bool JvmProcess::has_attach_disabled() const {
  const std::string capabilities = counter("sun.rt.jvmCapabilities");
  if (!capabilities.empty()) return capabilities[0] == '0';
  const std::vector<std::string> words = arguments();
  return std::find(words.begin(), words.end(), "-XX:+DisableAttachMechanism") != words.end();
}

bool JvmProcess::handles_quit_signal() const {
  if (!has_quit_signal_in(process_, "SigCgt") || has_quit_signal_in(process_, "SigIgn")) return false;
  // A program that embeds a JVM under -Xrs may catch the signal in order to exit. It lacks this thread.
  const std::vector<std::string> threads = names_in_folder(process_.folder(), "task");
  return std::any_of(threads.begin(), threads.end(), [this](const std::string& thread) {
    return process_.read("task/" + thread + "/comm") == "Signal Dispatch\n";
  });
}

}  // namespace jfr
