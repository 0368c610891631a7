// Access control lists, as far as Permissions can say them. A file is private (0700) if only this user, the
// system and its administrators may read it, and public (0777) if all users may. Any other list counts as a
// group's (0770), and equal lists are the same group.
#pragma once

#include "libformat/os/files.h"
#include "libformat/os/windows/win32.h"

namespace jfr::os {

// Sets its permissions and its group. A list that cannot be read counts as private.
void read_rights(HANDLE file, FileStatus& status);

// For a new file or folder. Null, which gives it the rights of its folder, unless it is to be private.
SECURITY_ATTRIBUTES* rights_for(Permissions permissions);

}  // namespace jfr::os
