#include "views/html/page.h"

#include "views/html/assets.h"
#include "views/text/escaping.h"

namespace jfr {

void write_page(std::string_view title, std::initializer_list<std::string_view> scripts, const PageData& data,
                Output& out) {
  // Only the template is searched for marks, never what was filled in.
  std::string_view rest = embedded_asset("page.html");
  TextBuffer page;
  const auto copy_to = [&](std::string_view mark) {
    const size_t at = rest.find(mark);
    page << rest.substr(0, at);
    rest.remove_prefix(at + mark.size());
  };
  copy_to("{{title}}");
  append_xml_text(page, data.redactor().redact(title));
  copy_to("/* {{style}} */");
  page << embedded_asset("page.css");
  copy_to("{{data}}");
  page << data.json();
  copy_to("/* {{scripts}} */");
  for (const std::string_view script : {"common.js", "flame_tree.js", "flame_canvas.js", "flame_view.js"}) {
    page << embedded_asset(script);
  }
  for (const std::string_view script : scripts) page << embedded_asset(script);
  page << rest;
  out.write(page.view());
}

}  // namespace jfr
