#pragma once

#include <atomic>
#include <mutex>
#include <optional>

namespace jfr {

// A value that the first of any number of threads makes. Later calls cost one load, unlike std::call_once.
template <class T>
class Once {
 public:
  template <class Make>
  T& get(Make&& make) {
    if (T* ready = ready_.load(std::memory_order_acquire)) [[likely]] {
      return *ready;
    }
    return create(make);
  }

 private:
  template <class Make>
  [[gnu::noinline]] T& create(Make& make) {
    const std::lock_guard lock(mutex_);
    if (!value_) value_.emplace(make());
    ready_.store(&*value_, std::memory_order_release);
    return *value_;
  }

  std::atomic<T*> ready_ = nullptr;
  std::mutex mutex_;
  std::optional<T> value_;
};

}  // namespace jfr
