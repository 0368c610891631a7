#pragma once

#include <vector>

#include "libformat/base/diagnostics.h"
#include "libformat/settings/event_catalog.h"
#include "libformat/settings/xml/xml_tree.h"

namespace jfr {

// What a JVM with the events of `catalog` would ignore in `file`, or refuse it for, in order of lines. Likely
// typos, which may also be right, go to `diagnostics`.
std::vector<XmlProblem> check_jfc(XmlDocument& file, const EventCatalog& catalog, Diagnostics& diagnostics);

}  // namespace jfr
