#pragma once

#include <memory>
#include <string_view>

#include "libformat/base/files/output.h"

namespace jfr {

enum class OutputCompression { kNone, kGzip, kZstd };

// By the ending `.gz` or `.zst`, in either case.
OutputCompression compression_for_name(std::string_view path);

// Compresses into another output. The same bytes always give the same result.
class CompressedOutput : public Output {
 public:
  // `target` must outlive this. With kNone, writes pass straight through.
  CompressedOutput(Output& target, OutputCompression compression);
  CompressedOutput(const CompressedOutput&) = delete;
  CompressedOutput& operator=(const CompressedOutput&) = delete;
  ~CompressedOutput() override;

  void write(std::string_view bytes) override;
  void begin_chunk() override;
  // Ends the stream. Without it the target holds a stream that is cut short.
  void finish();

 private:
  class Codec;
  class Gzip;
  class Zstd;

  Output& target_;
  OutputCompression compression_;
  std::unique_ptr<Codec> codec_;
  size_t frame_size_ = 0;
};

}  // namespace jfr
