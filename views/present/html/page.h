// A page is the files of assets/ and one JSON element. assets/page_data.d.ts describes that for each page.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "libformat/base/files/output.h"
#include "libformat/base/text/text_buffer.h"
#include "libformat/input/input.h"
#include "libformat/privacy/redact/result_redactor.h"
#include "views/values/text/output_format.h"

namespace jfr::present {

class Sources;

inline constexpr values::OutputFormat kPageFormat{"html", ".html .htm",
                                                  "a page to explore, which works offline"};

// Many numbers, which enter the page as the base64 of deflated varints.
class PageColumn {
 public:
  enum class Form : uint8_t {
    kNumbers,  // None is negative.
    kDeltas,   // Each is near the one before.
    kBytes,    // From add_byte(). The scripts keep these as bytes.
  };

  explicit PageColumn(Form form = Form::kNumbers) : form_(form) {}

  [[gnu::always_inline]] void add(int64_t value) {
    auto rest = static_cast<uint64_t>(value);
    if (form_ == Form::kDeltas) {
      const int64_t delta = value - std::exchange(last_, value);
      rest = static_cast<uint64_t>(delta < 0 ? -2 * delta - 1 : 2 * delta);
    }
    for (; rest >= 0x80; rest >>= 7) add_byte(static_cast<uint8_t>(rest | 0x80));
    add_byte(static_cast<uint8_t>(rest));
  }
  void add_byte(uint8_t byte) { bytes_.push_back(byte); }

  // For the data of write_page(). Leaves it empty.
  nlohmann::json take();

 private:
  Form form_;
  int64_t last_ = 0;
  std::vector<uint8_t> bytes_;
};

// What stands at the top of every page.
struct PageHead {
  struct Note {
    std::string text;
    bool warns = false;
  };

  void add_notes(const input::InputNotes& input, std::string_view prefix = "");

  std::string title;
  std::string subtitle;
  std::vector<Note> notes;
};

struct PageTarget {
  const privacy::ResultRedactor& redactor;
  TaskPool& tasks;
  Output& out;
  std::vector<std::string> paths;  // As the user named the input. A page leaves out their folders.
  Sources* sources = nullptr;
};

// A page that needs no other file and runs the module `script`. Every text of `head` and `data` is redacted.
void write_page(std::string_view script, const PageHead& head, nlohmann::json data, const PageTarget& target);

}  // namespace jfr::present
