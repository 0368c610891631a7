#pragma once

#include <string_view>
#include <vector>

#include "libformat/redact/rules/find.h"

namespace jfr {

// A regular expression that matches in every text in which find_accounts() finds anything.
inline constexpr std::string_view kSignOfAccount = R"(@|%40|(?i:home|users)[/\\]|hsperfdata_)";

// Appends e-mail addresses, what stands before the host in a URL or in user/password@host, and the names of
// users in their folders. `finds` must already hold the passwords of the text's URLs.
void find_accounts(std::string_view text, std::vector<Find>& finds);

}  // namespace jfr
