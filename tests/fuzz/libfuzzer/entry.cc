// What libFuzzer calls. It leaves options that begin with two dashes to us.
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "tests/fuzz/harness/target.h"
#include "tests/support/files.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace {

const jfr::fuzz::Target* chosen_target = nullptr;

std::string_view text_at(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

void mutate_with_libfuzzer(std::string& bytes) {
  constexpr size_t kMostGrowth = 64;
  const size_t size = bytes.size();
  bytes.resize(size + kMostGrowth);
  bytes.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(bytes.data()), size, bytes.size()));
}

std::string_view option_value(std::span<char*> arguments, std::string_view prefix) {
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(prefix)) return argument.substr(prefix.size());
  }
  return {};
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  const std::span arguments(*argv, static_cast<size_t>(*argc));
  for (const jfr::fuzz::Target& target : jfr::fuzz::targets()) {
    if (target.name == option_value(arguments, "--target=")) chosen_target = &target;
  }
  if (chosen_target == nullptr) {
    std::string names;
    for (const jfr::fuzz::Target& target : jfr::fuzz::targets())
      (names += names.empty() ? "" : "|") += target.name;
    fmt::print(stderr, "usage: jfr_fuzz --target={} [--seed-into=FOLDER] [ARGUMENT...]\n", names);
    std::exit(2);
  }
  if (const std::string_view folder = option_value(arguments, "--seed-into="); !folder.empty()) {
    size_t count = 0;
    for (const std::string& seed : chosen_target->seeds()) {
      jfr::write_file(fmt::format("{}/seed-{}", folder, ++count), seed);
    }
    fmt::print("wrote {} seeds to {}\n", count, folder);
    std::exit(0);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  chosen_target->run(text_at(data, size));
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  jfr::fuzz::Chance chance(seed, mutate_with_libfuzzer);
  std::string input(text_at(data, size));
  chosen_target->mutate(input, chance);
  if (input.size() > max_size) return LLVMFuzzerMutate(data, size, max_size);
  std::copy(input.begin(), input.end(), data);
  return input.size();
}
