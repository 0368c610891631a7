#include "libformat/base/os/mapping.h"

#include "libformat/base/os/windows/win32.h"

namespace jfr {
namespace {

// A view starts at a multiple of this, in the file and in memory.
constexpr uint64_t kViewAlignment = 64 << 10;

}  // namespace

Mapping::Mapping(int fd, uint64_t offset, size_t size, std::shared_ptr<LossFlag>) {
  const HANDLE section = ::CreateFileMappingW(os::handle_of(fd), nullptr, PAGE_READONLY, 0, 0, nullptr);
  if (!os::succeeded(section != nullptr)) return;
  const size_t lead = offset % kViewAlignment;
  const void* view = ::MapViewOfFile(section, FILE_MAP_READ, static_cast<DWORD>(offset >> 32),
                                     static_cast<DWORD>(offset - lead), lead + size);
  if (os::succeeded(view != nullptr)) bytes_ = {static_cast<const uint8_t*>(view) + lead, size};
  ::CloseHandle(section);
}

Mapping::~Mapping() {
  if (!bytes_.empty())
    ::UnmapViewOfFile(bytes_.data() - reinterpret_cast<uintptr_t>(bytes_.data()) % kViewAlignment);
}

void Mapping::evict(std::span<const uint8_t> /*bytes*/) {}

bool Mapping::has_any_lost_pages() { return false; }

}  // namespace jfr
