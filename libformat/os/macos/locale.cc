#include <xlocale.h>

#include "libformat/os/system.h"

namespace jfr::os {

void call_in_utf8_locale(const std::function<void()>& call) {
  static const locale_t utf8 = ::newlocale(LC_CTYPE_MASK, "UTF-8", nullptr);
  const locale_t usual = ::uselocale(utf8);
  call();
  ::uselocale(usual);
}

}  // namespace jfr::os
