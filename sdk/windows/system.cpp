#include "sdk/windows/system.hpp"

#include <windows.h>

#include <evtrace/detail/back_end/windows/descriptor_list.hpp>

namespace evtrace::inline v1::detail {
namespace {

constinit std::array<std::atomic<std::byte*>, 64> idle_buffers{};

}  // namespace

std::byte* spare_buffer::get() noexcept {
  for (std::size_t i = 0; bytes_ == nullptr && i < idle_buffers.size(); ++i) {
    if (idle_buffers[i].load(std::memory_order_relaxed) != nullptr)
      bytes_ = idle_buffers[i].exchange(nullptr);
  }
  return bytes_ != nullptr ? bytes_ : bytes_ = sys::map(size);
}

spare_buffer::~spare_buffer() {
  if (bytes_ == nullptr) return;
  for (std::atomic<std::byte*>& place : idle_buffers) {
    if (std::byte* empty = nullptr; place.compare_exchange_strong(empty, bytes_)) return;
  }
  sys::unmap(bytes_, size);
}

namespace sys {

host_guard::host_guard() noexcept : last_error_{GetLastError()}, errno_{errno} {}

host_guard::~host_guard() {
  errno = errno_;
  SetLastError(last_error_);
}

std::byte* map(std::size_t size, on_fork /*unused*/) noexcept {
  return static_cast<std::byte*>(
      VirtualAlloc(nullptr, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE));
}

void unmap(void* address, std::size_t /*size*/) noexcept { VirtualFree(address, 0, MEM_RELEASE); }

std::uintptr_t thread_number::get() const noexcept {
  const std::uint32_t after = after_index_;
  return after != 0 ? reinterpret_cast<std::uintptr_t>(TlsGetValue(after - 1)) : 0;
}

void thread_number::set(std::uintptr_t value) noexcept {
  std::uint32_t after = after_index_;
  if (after == 0) {
    const DWORD index = TlsAlloc();
    if (index == TLS_OUT_OF_INDEXES) return;
    if (after_index_.compare_exchange_strong(after, index + 1)) {
      after = index + 1;
    } else {
      TlsFree(index);
    }
  }
  TlsSetValue(after - 1, reinterpret_cast<void*>(value));
}

void thread_number::release() noexcept {
  if (const std::uint32_t after = after_index_.exchange(0)) TlsFree(after - 1);
}

void release_all() noexcept {
  for (std::atomic<std::byte*>& place : idle_buffers) {
    if (std::byte* const bytes = place.exchange(nullptr)) unmap(bytes, spare_buffer::size);
  }
  open_scopes.release();
  is_preparing.release();
}

}  // namespace sys
}  // namespace evtrace::inline v1::detail
