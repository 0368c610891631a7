#pragma once

#include <cstdint>
#include <string_view>

#include "libformat/base/text/text_buffer.h"
#include "libformat/redact/page_redactor.h"

namespace jfr {

// The JSON that a page's scripts read. It holds no "<", so no text can end the element around it.
//
//   data.open('{').key("files").open('[').text("a.jfr").close(']').close('}');
class PageData {
 public:
  explicit PageData(const PageRedactor& redactor) : redactor_(redactor) {}

  PageData& open(char bracket);
  PageData& close(char bracket);
  PageData& key(std::string_view name);
  // Without its secrets.
  PageData& text(std::string_view value);
  PageData& integer(int64_t value);
  // What is not finite becomes 0.
  PageData& number(double value);

  std::string_view json() const { return json_.view(); }
  const PageRedactor& redactor() const { return redactor_; }

 private:
  void separate();
  PageData& quoted(std::string_view value);

  const PageRedactor& redactor_;
  TextBuffer json_;
  TextBuffer scratch_;
};

}  // namespace jfr
