#include "libformat/assemble/copy_chunks.h"

#include <optional>

#include "libformat/base/files/atomic_file.h"

namespace jfr {
namespace {

template <class Visit>
void visit_chunks_in_order(Input& input, const Visit& visit) {
  input.for_each_chunk([](const ChunkPtr& chunk) { return chunk; },
                       [&](const ChunkPtr& chunk) { visit(*chunk); });
}

void copy_chunk(const Chunk& chunk, Output& out) {
  out.write_bytes(chunk.header().encode());
  out.write_bytes(chunk.body());
}

}  // namespace

void join_chunks(Input& input, Output& out) {
  visit_chunks_in_order(input, [&](const Chunk& chunk) { copy_chunk(chunk, out); });
}

std::vector<ChunkGroup> group_chunks(Input& input, const ChunkGroup& most) {
  std::vector<ChunkGroup> groups;
  visit_chunks_in_order(input, [&](const Chunk& chunk) {
    const uint64_t size = chunk.header().size;
    if (groups.empty() || groups.back().chunks == most.chunks || groups.back().bytes + size > most.bytes) {
      groups.emplace_back();
    }
    ++groups.back().chunks;
    groups.back().bytes += size;
  });
  return groups;
}

void split_chunks(Input& input, std::span<const ChunkGroup> groups, std::span<const std::string> paths,
                  const std::function<void(size_t)>& written) {
  const auto changed = [] { return Error("the recording changed while it was being split"); };
  size_t index = 0;
  size_t chunks_in_file = 0;
  std::optional<AtomicFile> file;
  visit_chunks_in_order(input, [&](const Chunk& chunk) {
    if (index == groups.size()) throw changed();
    if (!file) file.emplace(paths[index]);
    copy_chunk(chunk, *file);
    if (++chunks_in_file < groups[index].chunks) return;
    file->commit();
    file.reset();
    chunks_in_file = 0;
    written(index++);
  });
  if (index < groups.size()) throw changed();
}

}  // namespace jfr
