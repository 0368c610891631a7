#include "tools/jdk/empty_recording.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <vector>

#include "libformat/base/error.h"
#include "libformat/base/files/atomic_file.h"
#include "libformat/base/text/strings.h"

namespace jfr {
namespace {

// Returns whether the program succeeded. All that it prints goes to the file `log`.
bool run_in_empty_environment(std::vector<std::string> command, const std::string& folder,
                              const std::string& log) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  char* no_variables = nullptr;

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  pid_t child = 0;
  const int failure = ::posix_spawn(&child, arguments[0], &actions, nullptr, arguments.data(), &no_variables);
  posix_spawn_file_actions_destroy(&actions);
  errno = failure;
  if (failure != 0) throw_system_error("run", command.front());

  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

}  // namespace

std::string make_empty_recording(const InstalledJdk& jdk) {
  constexpr size_t kLargestFile = size_t{64} << 20;
  const TemporaryFolder folder;
  // JDK 8 and 11 do not know "settings=none".
  AtomicFile settings(folder / "nothing.jfc");
  settings.write("<configuration version=\"2.0\"/>\n");
  settings.commit();
  // The environment is empty so that JAVA_TOOL_OPTIONS cannot load an agent or open a port.
  const std::string log = absolute_path(folder / "log");
  const bool succeeded = run_in_empty_environment(
      {absolute_path(jdk.home + "/bin/java"), "-XX:TieredStopAtLevel=1",
       "-XX:StartFlightRecording=settings=./nothing.jfc,filename=types.jfr,dumponexit=true", "-version"},
      folder.path(), log);
  const std::string recording = folder / "types.jfr";
  if (!succeeded || !path_exists(recording)) {
    throw Error(fmt::format("a file is needed, since the JDK in {} could not make a recording. It said:\n{}",
                            jdk.home, trim(read_file(log, kLargestFile))));
  }
  return read_file(recording, kLargestFile);
}

}  // namespace jfr
