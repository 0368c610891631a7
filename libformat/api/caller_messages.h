#pragma once

#include <string>
#include <utility>

#include "jfr/recording.h"
#include "libformat/input/input.h"

namespace jfr {

// Passes what a pass has to tell to the handlers in a caller's options.
class CallerMessages : public Diagnostics {
 public:
  explicit CallerMessages(Recording::Options options) : options_(std::move(options)) {}

  size_t jobs() const { return options_.jobs == 0 ? available_cpus() : options_.jobs; }

  void note(std::string_view message) override { warning(message); }
  void warning(std::string_view message) override {
    if (options_.on_warning) options_.on_warning(std::string(message));
  }

  // Throws DamagedRecording if there is damage and no handler for it.
  void report_damage(const Input& input) const {
    std::string unheard;
    for (const std::string& message : input.damage().messages()) {
      if (options_.on_damage) {
        options_.on_damage(message);
      } else {
        unheard += (unheard.empty() ? "" : "\n") + message;
      }
    }
    if (!unheard.empty()) throw DamagedRecording(unheard);
  }

 private:
  Recording::Options options_;
};

}  // namespace jfr
