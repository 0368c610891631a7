#include "tools/record/delivery.h"

#include "libformat/base/compressed_output.h"
#include "tools/attach/snapshot.h"
#include "tools/cli/command_line.h"
#include "views/text/numbers.h"

namespace jfr {

Delivery::Delivery(std::string path, Console& console) : path_(std::move(path)), console_(console) {
  if (path_ != "-") {
    file_.emplace(path_);
  } else if (console.out_is_terminal()) {
    throw UsageError("a recording is binary; send standard output to a file or a pipe");
  }
}

void Delivery::deliver(UniqueFd file, const std::string& source) {
  CompressedOutput out(file_ ? *file_ : console_.raw_out(), compression_for_name(path_));
  const uint64_t size = copy_jvm_file(std::move(file), source, out, console_);
  out.finish();
  if (!file_) return;
  file_->commit();
  console_.note(describe_written_file(path_, size));
}

std::string describe_written_file(const std::string& path, uint64_t size) {
  TextBuffer text;
  text << "wrote " << path << " (";
  append_data_amount(text, static_cast<int64_t>(size), DataUnit::kBytes);
  text << (compression_for_name(path) == OutputCompression::kNone ? ")" : " before compression)");
  return text.str();
}

}  // namespace jfr
