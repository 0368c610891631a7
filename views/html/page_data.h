#pragma once

#include <cstdint>
#include <string_view>

#include "libformat/base/text/text_buffer.h"

namespace jfr {

// The JSON that a page's scripts read. It holds no "<", so no text can end the element around it.
//
//   data.open('{').key("files").open('[').text("a.jfr").close(']').close('}');
class PageData {
 public:
  PageData& open(char bracket);
  PageData& close(char bracket);
  PageData& key(std::string_view name);
  PageData& text(std::string_view value);
  PageData& integer(int64_t value);
  // What is not finite becomes 0.
  PageData& number(double value);

  std::string_view json() const { return json_.view(); }

 private:
  void separate();

  TextBuffer json_;
  TextBuffer scratch_;
};

}  // namespace jfr
