#pragma once

#include <optional>
#include <string>

#include "libformat/reader/datum.h"

namespace jfr {

// The field that keeps an old object alive, as "pkg.Class.field". Nothing if its path was not recorded, or
// has no field in it.
//
// A leak is a collection that grows, so this follows the path from the object toward its root and takes the
// first field of the application beyond an array or a collection. Failing that it takes the application's
// field nearest to the object, and then the field nearest to the root.
std::optional<std::string> find_retainer(const Datum& old_object);

}  // namespace jfr
