// Puts an incident into a day of the same JVM's healthy time.
//
// That time is a calm stretch of a real recording, repeated at each hour. The hours between are not recorded,
// which keeps the input small. The start-up stays at the start of the JVM's life, and the rest comes later.
#pragma once

#include <optional>
#include <string>

#include "tests/views/diagnosis/incidents.h"

namespace jfr {
inline namespace test {

struct HealthyDay {
  std::string recording;
  double delay_seconds = 0;  // How much later the incident comes than it did.
};

// Nothing if no recording shows the same program in health. Trouble that does not end, such as a hang, a leak
// or the JVM's exit, has the whole day before it, and any other has half of it on each side.
std::optional<HealthyDay> in_a_healthy_day(const Incident& incident);

}  // namespace test
}  // namespace jfr
