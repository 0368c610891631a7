// This process and its machine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "libformat/os/thread.h"

namespace jfr::os {

// What ends the name of a program's file, and what parts the folders in PATH.
extern const std::string_view kProgramEnding;
extern const char kPathListSeparator;
// Those of Windows, cmd and PowerShell, quote in other ways, and leave wildcards for the program to expand.
enum class Shells : uint8_t { kUnix, kWindows };
extern const Shells kShells;

// The first call in main(). Returns the arguments after the program's name, in UTF-8.
std::vector<std::string> start_program(int count, char** words);

// Each chunk needs much the same memory as the last, so it is not returned to the system in between.
void keep_freed_memory();

// As other filters do when their reader has gone. Returns where there is no such custom.
void end_by_closed_pipe();

// Runs a program in `folder` with an empty environment, and waits for it. All that it prints goes to the new
// file `log`. Returns whether it succeeded, or nothing if it could not be started.
std::optional<bool> run_isolated(std::vector<std::string> command, const std::string& folder,
                                 const std::string& log);

int64_t own_process_id();
size_t most_open_files();
// Those that this process may be run on, whatever its quota.
size_t schedulable_cpus();
// For a new thread, which is then free to move. Some kernels otherwise leave it on its creator's CPU for up
// to 20 ms, which is longer than most scans take.
void move_to_other_cpu(const Thread& thread);

// How far local time is ahead of UTC at a time since 1970.
int32_t local_zone_seconds(int64_t epoch_seconds);

// For a C library that gives text in the encoding of the thread's locale.
void call_in_utf8_locale(const std::function<void()>& call);

}  // namespace jfr::os
