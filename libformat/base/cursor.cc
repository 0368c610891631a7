#include "libformat/base/cursor.h"

#include <fmt/core.h>

#include "libformat/base/error.h"

namespace jfr {

void Cursor::fail_at(uint64_t offset, const std::string& cause) { throw FormatError(offset, cause); }

void Cursor::fail_short(uint64_t offset, uint64_t wanted, size_t left) {
  fail_at(offset, fmt::format("a value needs {} bytes, but its record has {} left", wanted, left));
}

void Cursor::fail_count(uint64_t offset, uint64_t count, size_t left) {
  fail_at(offset, fmt::format("a count of {} exceeds the {} bytes left in its record", count, left));
}

void Cursor::fail_number(uint64_t offset) { fail_at(offset, "a number runs past the end of its record"); }

}  // namespace jfr
