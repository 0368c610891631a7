#include "views/export/collapsed.h"

#include <cstring>

#include "libformat/base/text/text_buffer.h"

namespace jfr {
namespace {

// Each frame's name and a semicolon. The output is little but copies of these.
class CollapsedNames {
 public:
  explicit CollapsedNames(const FrameTable& table) {
    for (FrameId frame = 0; frame < table.frames().size(); ++frame) {
      starts_.push_back(text_.size());
      for (const char c : table.label(frame)) text_ += c == ';' || static_cast<uint8_t>(c) < ' ' ? '_' : c;
      text_ += ';';
    }
    starts_.push_back(text_.size());
    text_.append(kStep, ' ');
  }

  // Copies whole steps, since a copy of fixed size needs no call and most names fit into one.
  void append(TextBuffer& out, FrameId frame) const {
    const char* from = text_.data() + starts_[frame];
    const size_t size = starts_[frame + 1] - starts_[frame];
    char* to = out.room(size + kStep);
    for (size_t at = 0; at < size; at += kStep) std::memcpy(to + at, from + at, kStep);
    out.advance_to(to + size);
  }

 private:
  static constexpr size_t kStep = 96;

  std::string text_;
  std::vector<size_t> starts_;
};

}  // namespace

void write_collapsed(const Profile& profile, Output& out) {
  constexpr size_t kBatchSize = 128 << 10;  // Stays in the CPU's cache.
  const CollapsedNames names(profile.table());
  TextBuffer text;
  for (const Profile::Stack& stack : profile.stacks()) {
    if (stack.weight.total == 0) continue;
    for (size_t i = stack.frames.size(); i-- > 0;) names.append(text, stack.frames[i]);
    text.truncate(text.size() - 1);
    text << ' ';
    text.append_signed(stack.weight.total);
    text << '\n';
    if (text.size() >= kBatchSize) {
      out.write(text.view());
      text.clear();
    }
  }
  out.write(text.view());
}

}  // namespace jfr
