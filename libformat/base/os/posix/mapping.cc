#include "libformat/base/os/mapping.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <mutex>

namespace jfr {

// A signal handler can take no lock, so it finds mappings in a list whose slots are reused and never freed.
struct Mapping::Slot {
  static Slot& claim();
  // Keeps a slot from being reused while evict() looks at it. It is never destroyed, since a mapping may
  // outlive main().
  static std::mutex& freeing() {
    static auto* const mutex = new std::mutex;
    return *mutex;
  }
  static void on_bus_error(int signal, siginfo_t* info, void* context);
  // From the page of the address to the end. Empty if the address is not in this mapping.
  std::span<uint8_t> pages_from(uintptr_t address) const;
  bool replace_from(uintptr_t address) const;

  std::atomic<bool> is_claimed = true;
  std::atomic<uint8_t*> begin = nullptr;  // Set last and cleared first.
  std::atomic<size_t> size = 0;
  std::atomic<LossFlag*> lost = nullptr;
  Slot* next = nullptr;

  static inline std::atomic<Slot*> first = nullptr;
  static inline LossFlag any_lost = false;
  static inline struct sigaction previous_action {};
  static inline size_t page_size = 0;
};

Mapping::Slot& Mapping::Slot::claim() {
  [[maybe_unused]] static const int installed = [] {
    page_size = static_cast<size_t>(::sysconf(_SC_PAGESIZE));
    struct sigaction action {};
    action.sa_sigaction = on_bus_error;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    return ::sigaction(SIGBUS, &action, &previous_action);
  }();
  for (Slot* slot = first; slot != nullptr; slot = slot->next) {
    if (!slot->is_claimed && !slot->is_claimed.exchange(true)) return *slot;
  }
  auto* slot = new Slot{.next = first};
  while (!first.compare_exchange_weak(slot->next, slot)) {
  }
  return *slot;
}

std::span<uint8_t> Mapping::Slot::pages_from(uintptr_t address) const {
  uint8_t* const start = begin;
  const size_t length = size;
  size_t offset = address - reinterpret_cast<uintptr_t>(start);
  // Another thread may have reused the slot between the two loads.
  if (start == nullptr || offset >= length || start != begin) return {};
  offset -= offset % page_size;
  return {start + offset, length - offset};
}

bool Mapping::Slot::replace_from(uintptr_t address) const {
  const std::span<uint8_t> pages = pages_from(address);
  if (pages.empty()) return false;
  lost.load()->store(true);
  any_lost = true;
  return ::mmap(pages.data(), pages.size(), PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) !=
         MAP_FAILED;
}

void Mapping::Slot::on_bus_error(int signal, siginfo_t* info, void* context) {
  const bool is_fault = info->si_code > 0;  // As opposed to a signal that a process sent.
  for (const Slot* slot = first; is_fault && slot != nullptr; slot = slot->next) {
    if (slot->replace_from(reinterpret_cast<uintptr_t>(info->si_addr))) return;
  }
  if ((previous_action.sa_flags & SA_SIGINFO) != 0) {
    previous_action.sa_sigaction(signal, info, context);
  } else if (previous_action.sa_handler != SIG_DFL && previous_action.sa_handler != SIG_IGN) {
    previous_action.sa_handler(signal);
  } else if (is_fault || previous_action.sa_handler == SIG_DFL) {
    (void)std::signal(signal, SIG_DFL);
    (void)std::raise(signal);
  }
}

Mapping::Mapping(int fd, uint64_t offset, size_t size, std::shared_ptr<LossFlag> lost)
    : lost_(std::move(lost)), slot_(&Slot::claim()) {
  const size_t lead = offset % Slot::page_size;
  void* address = ::mmap(nullptr, lead + size, PROT_READ, MAP_PRIVATE, fd, static_cast<off_t>(offset - lead));
  if (address == MAP_FAILED) return;
  bytes_ = {static_cast<const uint8_t*>(address) + lead, size};
  slot_->lost = lost_.get();
  slot_->size = lead + size;
  slot_->begin = static_cast<uint8_t*>(address);
}

Mapping::~Mapping() {
  if (!bytes_.empty()) ::munmap(slot_->begin.exchange(nullptr), slot_->size);
  const std::lock_guard lock(Slot::freeing());
  slot_->is_claimed = false;
}

void Mapping::evict(std::span<const uint8_t> bytes) {
  const std::lock_guard lock(Slot::freeing());
  for (const Slot* slot = Slot::first; slot != nullptr; slot = slot->next) {
    if (const std::span<uint8_t> pages = slot->pages_from(reinterpret_cast<uintptr_t>(bytes.data()));
        !pages.empty())
      ::madvise(pages.data(), std::min(pages.size(), bytes.size()), MADV_DONTNEED);
  }
}

bool Mapping::has_any_lost_pages() { return Slot::any_lost; }

}  // namespace jfr
