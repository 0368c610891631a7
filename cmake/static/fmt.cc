// Debian has no libfmt.a. Taking the addresses of fmt's entry points in its header-only form emits them here,
// so that every other unit still compiles against the light <fmt/core.h>.
#include <fmt/format.h>

namespace {

using Format = std::string(fmt::string_view, fmt::format_args);
using FormatTo = void(fmt::detail::buffer<char>&, fmt::string_view, fmt::format_args,
                      fmt::detail::locale_ref);

[[gnu::used]] Format* const kFormat = &fmt::vformat;
[[gnu::used]] FormatTo* const kFormatTo = &fmt::detail::vformat_to;
[[gnu::used]] const auto kAssertFail = &fmt::detail::assert_fail;
#if FMT_VERSION >= 90000
[[gnu::used]] bool (*const kIsPrintable)(uint32_t) = &fmt::detail::is_printable;
#endif

}  // namespace
