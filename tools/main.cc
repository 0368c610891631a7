#include <csignal>
#include <cstdio>
#include <new>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "tools/commands/commands.h"

namespace jfr {
namespace {

constexpr Command kComplete{"__complete", "", run_complete};

// Removes the command's name from `arguments`.
std::string take_command_name(std::vector<std::string>& arguments) {
  if (arguments.empty()) return "help";
  std::string name = std::move(arguments.front());
  arguments.erase(arguments.begin());
  if (name == "--help" || name == "-h" || name == "-?") return "help";
  return name == "--version" ? "version" : name;
}

ExitStatus run_or_show_help(const Command& command, CommandLine& line, Console& console) {
  try {
    return command.run(line, console);
  } catch (const HelpRequested& help) {
    console.out().write(help.what());
    return kDone;
  }
}

// The one place where failures become messages and exit statuses.
ExitStatus run_command(const Command& command, std::vector<std::string> arguments) {
  const std::string name(command.name);
  Console console("jfr " + name);
  CommandLine line(name, std::move(arguments));
  try {
    return run_or_show_help(command, line, console);
  } catch (const UsageError& error) {
    console.error(error.what() + ("\n\n" + line.usage_text()) + "'jfr help " + name + "' tells more.");
    return kWrongUsage;
  } catch (const ClosedPipe&) {
    // End as other filters do, even if the parent process left the signal ignored.
    (void)std::signal(SIGPIPE, SIG_DFL);
    (void)std::raise(SIGPIPE);
  } catch (const std::bad_alloc&) {
    console.error("out of memory; fewer --jobs need less");
  } catch (const std::exception& error) {
    console.error(error.what());
  }
  return kFailed;
}

// Each chunk needs much the same memory as the last. Returning it to the system in between, as glibc would,
// costs a page fault for every 4 kB of it.
void keep_freed_memory() {
#ifdef __GLIBC__
  ::mallopt(M_MMAP_THRESHOLD, 4 << 20);
  ::mallopt(M_TRIM_THRESHOLD, 16 << 20);
  ::mallopt(M_TOP_PAD, 1 << 20);
#endif
}

ExitStatus run_program(std::vector<std::string> arguments) {
  keep_freed_memory();
  // The JDK's launcher hands these to its JVM, so existing scripts have them.
  std::erase_if(arguments, [](const std::string& word) { return word.starts_with("-J"); });
  // A file size limit should fail the write, with a message, and not kill the program.
  (void)std::signal(SIGXFSZ, SIG_IGN);
  try {
    const std::string name = take_command_name(arguments);
    return run_command(name == kComplete.name ? kComplete : find_command(name), std::move(arguments));
  } catch (const UsageError& error) {
    Console("jfr").error(error.what() + std::string("\n\n'jfr help' lists the commands."));
    return kWrongUsage;
  }
}

}  // namespace
}  // namespace jfr

int main(int argc, char** argv) { return jfr::run_program({argv + 1, argv + argc}); }
