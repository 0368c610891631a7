// Puts the forms of one chunk together again: the original, and copies that hold only some of its events.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "libformat/reader/chunk.h"
#include "libformat/reader/damage_log.h"

namespace jfr {

struct IdentifiedChunk {
  RawChunk raw;
  std::shared_ptr<const Metadata> metadata;
  std::shared_ptr<const Jvm> jvm;
};

// A JVM starts one chunk at a time. Other writers may give the same start to chunks with different events.
bool has_start_of_its_own(const IdentifiedChunk& chunk);

// Chunks with each event of `forms` once, one for each unbroken stretch of time that they cover. A form that
// lacks nothing is given as it is, and the original is preferred. A chunk that is made of several has the
// origin that comes last in the input. Nothing if the forms prove to be unrelated. Throws Error if it cannot
// be known what counts.
std::optional<std::vector<IdentifiedChunk>> unite_forms(const std::vector<IdentifiedChunk>& forms,
                                                        DamageLog& damage, TaskPool& tasks);

[[noreturn]] void refuse_copies(const Origin& first, const Origin& second, std::string_view reason);

}  // namespace jfr
