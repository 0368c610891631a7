#include "views/present/html/page.h"

#include <zlib.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "views/present/html/assets.h"
#include "views/present/html/script_bundle.h"
#include "views/values/text/escaping.h"

namespace jfr::present {
namespace {

std::vector<uint8_t> deflated(std::span<const uint8_t> bytes) {
  z_stream stream{};
  // Columns have runs of equal bytes but few other repeats. Searching for those would dominate the time to
  // write a page.
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS, MAX_MEM_LEVEL, Z_RLE) != Z_OK)
    throw std::bad_alloc();
  std::vector<uint8_t> result(deflateBound(&stream, bytes.size()));
  stream.next_in = const_cast<Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = result.data();
  stream.avail_out = static_cast<uInt>(result.size());
  deflate(&stream, Z_FINISH);
  result.resize(stream.total_out);
  deflateEnd(&stream);
  if (stream.total_in != bytes.size()) throw Error("the page would be larger than a browser can open");
  return result;
}

// Without padding, which atob() does not need.
std::string as_base64(std::span<const uint8_t> bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text((4 * bytes.size() + 2) / 3, '\0');
  for (size_t i = 0; i < text.size(); ++i) {
    const size_t at = 3 * i / 4;
    const unsigned pair = unsigned{bytes[at]} << 8 | (at + 1 < bytes.size() ? bytes[at + 1] : 0U);
    text[i] = kDigits[pair >> (10 - 6 * i % 8) & 0x3F];
  }
  return text;
}

// The scripts compare the values of these keys with fixed words. So they are not redacted, even if a secret
// equals one.
bool is_word_of_scripts(std::string_view key) {
  return key == "unit" || key == "kind" || key == "profile" || key == "severity" || key == "verdict";
}

void find_texts_and_columns(nlohmann::json& value, std::vector<nlohmann::json*>& texts,
                            std::vector<nlohmann::json*>& columns) {
  if (value.is_string()) texts.push_back(&value);
  if (value.is_binary()) columns.push_back(&value);
  if (!value.is_structured()) return;
  for (auto member = value.begin(); member != value.end(); ++member) {
    if (value.is_array() || !is_word_of_scripts(member.key()))
      find_texts_and_columns(*member, texts, columns);
  }
}

std::string without_folders_of(std::span<const std::string> paths, std::string text) {
  for (const std::string& path : paths) {
    const size_t folder = path.size() < 2 ? 0 : path.rfind('/', path.size() - 2) + 1;
    for (size_t at = 0; folder > 0 && (at = text.find(path, at)) != std::string::npos;
         at += path.size() - folder)
      text.erase(at, folder);
  }
  return text;
}

// Returns the text of each column, in the order of the data.
std::vector<std::string> redact_and_pack(nlohmann::json& data, const PageTarget& target) {
  constexpr size_t kTextsInATask = 1024;
  std::vector<nlohmann::json*> texts;
  std::vector<nlohmann::json*> columns;
  find_texts_and_columns(data, texts, columns);
  std::vector<std::string> packed(columns.size());
  OrderedTasks<bool> tasks(target.tasks);
  for (size_t i = 0; i < columns.size(); ++i) {
    tasks.push([&, i] {
      const nlohmann::json::binary_t bytes = std::move(columns[i]->get_binary());
      packed[i] = as_base64(deflated(bytes));
      *columns[i] = {{"packed", ""}, {"form", bytes.subtype()}};
      return true;
    });
  }
  for (size_t first = 0; first < texts.size(); first += kTextsInATask) {
    tasks.push([&, first] {
      for (size_t i = first; i < std::min(first + kTextsInATask, texts.size()); ++i)
        *texts[i] = target.redactor.redact(texts[i]->get_ref<const std::string&>());
      return true;
    });
  }
  while (!tasks.empty()) tasks.pop();
  return packed;
}

// The packed columns are spliced in after dump(), which would slowly check each of their characters for
// escaping.
void append_data(const nlohmann::json& data, std::span<const std::string> columns, std::string& page) {
  constexpr std::string_view kColumn =
      R"("packed":")";  // No text can hold it, as its quotes would be escaped.
  const std::string text = data.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  std::string_view rest = text;
  const auto copy = [&](size_t size) {
    // Without a "<", no text can end the element around it.
    for (const char c : rest.substr(0, size)) c == '<' ? page += "\\u003c" : page += c;
    rest.remove_prefix(size);
  };
  for (const std::string& column : columns) {
    copy(rest.find(kColumn) + kColumn.size());
    page += column;
  }
  copy(rest.size());
}

}  // namespace

nlohmann::json PageColumn::take() {
  return nlohmann::json::binary(std::exchange(bytes_, {}), static_cast<uint8_t>(form_));
}

void PageHead::add_notes(const input::InputNotes& input, std::string_view prefix) {
  const std::vector<std::string> all = input.all();
  const size_t warnings = all.size() - input.remarks.size() - input.filters.size();
  for (size_t i = 0; i < all.size(); ++i) notes.push_back({std::string(prefix) + all[i], i < warnings});
}

void write_page(std::string_view script, const PageHead& head, nlohmann::json data,
                const PageTarget& target) {
  data["title"] = head.title;
  data["subtitle"] = head.subtitle;
  data["notes"] = nlohmann::json::array();
  for (const auto& [text, warns] : head.notes)
    data["notes"].push_back({{"text", without_folders_of(target.paths, text)}, {"warns", warns}});
  OrderedTasks<std::string> bundling(target.tasks);
  bundling.push([&] { return bundle_modules(script, embedded_asset); });
  const std::vector<std::string> columns = redact_and_pack(data, target);

  // Only the template is searched for placeholders, never what was filled in.
  std::string_view rest = embedded_asset("page.html");
  std::string page;
  const auto copy_to = [&](std::string_view mark) {
    const size_t at = rest.find(mark);
    page += rest.substr(0, at);
    rest.remove_prefix(at + mark.size());
  };
  copy_to("{{title}}");
  TextBuffer title;
  values::append_xml_text(title, data["title"].get_ref<const std::string&>());
  page += title.view();
  copy_to("/* {{style}} */");
  page += embedded_asset("page.css");
  copy_to("{{data}}");
  append_data(data, columns, page);
  copy_to("/* {{scripts}} */");
  page += bundling.pop();
  page += rest;
  target.out.write(page);
}

}  // namespace jfr::present
