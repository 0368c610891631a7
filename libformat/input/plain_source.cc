#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "libformat/base/error.h"
#include "libformat/base/file.h"
#include "libformat/input/chunk_source.h"

namespace jfr {
namespace {

// Chunks laid end to end in something that can be read at any offset.
class PlainSource : public ChunkSource {
 public:
  std::optional<RawChunk> next(DamageLog& damage, Diagnostics& /*diagnostics*/) override {
    if (offset_ == size_) return std::nullopt;
    try {
      RawChunk chunk{.origin = origin_, .offset = offset_};
      load(std::min<uint64_t>(ChunkHeader::kSize, size_ - offset_), chunk);
      chunk.header = ChunkHeader::read({chunk.bytes, offset_});
      if (chunk.header.size > size_ - offset_) throw FormatError(offset_, "the chunk is cut short");
      load(chunk.header.size, chunk);
      offset_ += chunk.header.size;
      return chunk;
    } catch (const FormatError& error) {
      damage.add(*origin_, error, "the rest of the file is left out");
      offset_ = size_;
      return std::nullopt;
    }
  }
  void rewind() override { offset_ = 0; }
  Progress progress() const override { return {offset_, size_}; }

 protected:
  virtual void load(uint64_t size, RawChunk& chunk) = 0;

  std::shared_ptr<const Origin> origin_;
  uint64_t size_ = 0;
  uint64_t offset_ = 0;
};

class MappedSource : public PlainSource {
 public:
  explicit MappedSource(const std::string& path) : fd_(open_for_reading(path)) {
    struct stat status {};
    if (::fstat(fd_.get(), &status) != 0) throw_system_error("read", path);
    origin_ = std::make_shared<Origin>(Origin{path});
    size_ = static_cast<uint64_t>(status.st_size);
  }

 private:
  void load(uint64_t size, RawChunk& chunk) override {
    const uint64_t lead = offset_ % static_cast<uint64_t>(::sysconf(_SC_PAGESIZE));
    void* address =
        ::mmap(nullptr, lead + size, PROT_READ, MAP_PRIVATE, fd_.get(), static_cast<off_t>(offset_ - lead));
    if (address == MAP_FAILED) throw_system_error("map", origin_->name);
    chunk.owner = std::shared_ptr<void>(address, [length = lead + size](void* at) { ::munmap(at, length); });
    chunk.bytes = {static_cast<const uint8_t*>(address) + lead, size};
  }

  UniqueFd fd_;
};

class MemorySource : public PlainSource {
 public:
  MemorySource(std::string bytes, std::string name)
      : bytes_(std::make_shared<std::string>(std::move(bytes))) {
    origin_ = std::make_shared<Origin>(Origin{std::move(name)});
    size_ = bytes_->size();
  }

 private:
  void load(uint64_t size, RawChunk& chunk) override {
    chunk.owner = bytes_;
    chunk.bytes = {reinterpret_cast<const uint8_t*>(bytes_->data()) + offset_, size};
  }

  std::shared_ptr<const std::string> bytes_;
};

}  // namespace

std::unique_ptr<ChunkSource> open_paths(std::vector<std::string> paths) {
  if (paths.size() != 1) throw Error("only one recording can be read at a time");
  return std::make_unique<MappedSource>(paths.front());
}

std::unique_ptr<ChunkSource> open_bytes(std::string bytes, std::string name) {
  return std::make_unique<MemorySource>(std::move(bytes), std::move(name));
}

}  // namespace jfr
