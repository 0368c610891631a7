#include "libformat/input/bytes/decompressed_stream.h"

#include <fmt/core.h>

namespace jfr::input {

size_t DecompressedStream::produce(std::span<uint8_t> into) {
  // Small enough for the guard to stop a bomb soon after its limit.
  constexpr size_t kLargestStep = size_t{4} << 20;
  into = into.first(std::min(into.size(), kLargestStep));
  while (!has_failed_ && (is_in_frame_ || begin_frame())) {
    const Decoder::Step step = decoder_->decode(packed_.peek(), into);
    packed_.consume(step.consumed);
    guard_.add(step.produced);
    is_in_frame_ = !step.ends_frame;
    const auto fail = [&](std::string_view problem, std::string_view loss) {
      const std::string cause = fmt::format("the {} data {}", name_of(packing_), problem);
      damage_.add(origin_, FormatError(produced() + step.produced, cause), loss);
      has_failed_ = true;
    };
    if (step.fault != nullptr) {
      fail(fmt::format("is corrupt ({})", step.fault), kLossFromCorruptPacking);
    } else if (step.consumed == 0 && step.produced == 0 && is_in_frame_) {
      fail(fmt::format("is cut short after {} compressed bytes", packed_.position()),
           "anything after that is lost");
    }
    if (step.produced > 0) return step.produced;
  }
  return 0;
}

bool DecompressedStream::begin_frame() {
  const std::optional<Packing> packing = packing_of(packed_.peek(kPackingMagicSize));
  if (!packing) {
    pass_trailing_bytes();
    return false;
  }
  if (auto begun =
          head_starts_ != nullptr ? head_starts_->take(origin_.index, packed_.position()) : nullptr) {
    decoder_ = std::move(begun);
  } else if (decoder_ == nullptr || *packing != packing_) {
    decoder_ = Decoder::create(*packing);
  }
  packing_ = *packing;
  return true;
}

void DecompressedStream::pass_trailing_bytes() {
  const uint64_t end = packed_.position();
  skip_padding(packed_);
  if (!packed_.peek().empty()) {
    const std::string cause =
        fmt::format("something else follows the {} bytes of {} data", end, name_of(packing_));
    damage_.add(origin_, FormatError(produced(), cause), "it is left out");
  } else if (packed_.position() > end) {
    damage_.remark(reader::DamageLog::kWarning, origin_, produced(),
                   fmt::format("the {} data is followed by padding", name_of(packing_)), "it is ignored");
  }
}

}  // namespace jfr::input
