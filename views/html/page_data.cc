#include "views/html/page_data.h"

#include <cmath>

#include "views/text/escaping.h"
#include "views/text/numbers.h"

namespace jfr {

void PageData::separate() {
  const char last = json_.empty() ? '[' : json_.view().back();
  if (last != '[' && last != '{' && last != ':') json_ << ',';
}

PageData& PageData::open(char bracket) {
  separate();
  json_ << bracket;
  return *this;
}

PageData& PageData::close(char bracket) {
  json_ << bracket;
  return *this;
}

PageData& PageData::key(std::string_view name) {
  quoted(name);
  json_ << ':';
  return *this;
}

PageData& PageData::text(std::string_view value) { return quoted(redactor_.redact(value)); }

PageData& PageData::quoted(std::string_view value) {
  separate();
  scratch_.clear();
  append_json_string(scratch_, value);
  for (const char c : scratch_.view()) {
    if (c == '<') {
      json_ << "\\u003c";
    } else {
      json_ << c;
    }
  }
  return *this;
}

PageData& PageData::integer(int64_t value) {
  separate();
  json_.append_signed(value);
  return *this;
}

PageData& PageData::number(double value) {
  separate();
  append_java_double(json_, std::isfinite(value) ? value : 0);
  return *this;
}

}  // namespace jfr
