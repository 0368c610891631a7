#pragma once

#include <initializer_list>
#include <string_view>

#include "libformat/base/files/output.h"
#include "views/html/page_data.h"
#include "views/text/output_format.h"

namespace jfr {

inline constexpr OutputFormat kPageFormat{"html", ".html .htm",
                                          "a page with flame graphs, which works offline"};

// A page that needs no other file. `scripts` name assets, which follow those that draw a flame graph.
void write_page(std::string_view title, std::initializer_list<std::string_view> scripts, const PageData& data,
                Output& out);

}  // namespace jfr
