#include "watch/watched_range.hpp"

#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <tuple>

#include "sdk/linux/system.hpp"

namespace evtrace::inline v1::watching {
namespace {

enum class WatchAccess : std::uint8_t { write, read_or_same_value };
BOOST_DESCRIBE_ENUM(WatchAccess, write, read_or_same_value)

struct WatchHit {
  static constexpr event_info info{
      .id = 1, .message = "{name}+{offset}: {old_bytes} -> {new_bytes} by {code}"};
  std::string_view name;
  std::uint64_t offset;
  WatchAccess access;
  std::span<const std::byte> old_bytes;
  std::span<const std::byte> new_bytes;
  code_pointer code;
};
BOOST_DESCRIBE_STRUCT(WatchHit, (), (name, offset, access, old_bytes, new_bytes, code))

struct WatchProvider : provider<WatchProvider, WatchHit> {
  static constexpr provider_info info{.name = "EvTrace-Watch"};
};

constexpr std::size_t window = 512;

/// Through the kernel, because reading it directly would set off a watch for reads.
bool read_memory(std::uintptr_t address, std::span<std::byte> into) {
  const iovec local{into.data(), into.size()};
  const iovec remote{reinterpret_cast<void*>(address), into.size()};
  return ::process_vm_readv(::getpid(), &local, 1, &remote, 1, 0) ==
         static_cast<ssize_t>(into.size());
}

}  // namespace

watched_range* watched_range::create(std::span<const std::byte> range,
                                     const watch_options& options) {
  std::byte* const memory =
      detail::sys::map(sizeof(watched_range) + range.size(), detail::sys::on_fork::keep);
  if (memory == nullptr) throw std::bad_alloc{};
  auto* const made = new (memory) watched_range{
      {reinterpret_cast<std::uintptr_t>(range.data()), range.size(), options.priority,
       options.reads, options.allow_page_protection && !options.reads, options.threads},
      options.name};
  std::ranges::sort(made->wanted.threads);
  if (!read_memory(made->wanted.address, {memory + sizeof(watched_range), range.size()})) {
    destroy(made);
    throw error{"watch '" + options.name + "': the range cannot be read"};
  }
  std::ignore = WatchProvider::enabled<WatchHit>();  // Connects now, and not in a signal handler.
  return made;
}

void watched_range::destroy(watched_range* range) noexcept {
  const std::size_t size = sizeof(watched_range) + range->wanted.size;
  range->~watched_range();
  detail::sys::unmap(range, size);
}

bool watched_range::covers_this_thread() const noexcept {
  return wanted.threads.empty() || std::ranges::binary_search(wanted.threads, ::gettid());
}

bool watched_range::compare(std::uintptr_t from, std::uintptr_t to, std::uintptr_t code,
                            bool report) noexcept {
  bool changed = false;
  to = std::min(to, wanted.address + wanted.size);
  for (from = std::max(from, wanted.address); from < to; from += window) {
    std::array<std::byte, window> before;
    std::array<std::byte, window> now;
    const std::size_t size = std::min(window, to - from);
    const std::size_t offset = from - wanted.address;
    if (!read_memory(from, std::span{now}.first(size))) break;
    std::size_t first = size;
    std::size_t end = 0;
    for (std::size_t i = 0; i < size; ++i) {
      std::atomic<std::byte>& kept = shadow()[offset + i];
      // Exchanged, so that of two threads only one reports a change.
      before[i] = kept.load(std::memory_order_relaxed) == now[i] ? now[i] : kept.exchange(now[i]);
      if (before[i] == now[i]) continue;
      first = std::min(first, i);
      end = i + 1;
    }
    if (end == 0 || !report) continue;
    changed = true;
    WatchProvider::write(WatchHit{
        name, offset + first, WatchAccess::write, std::span{before}.subspan(first, end - first),
        std::span{now}.subspan(first, end - first), reinterpret_cast<const void*>(code)});
  }
  if (changed) ++hits;
  return changed;
}

void watched_range::report_unchanged(std::uintptr_t address, std::size_t size,
                                     std::uintptr_t code) noexcept {
  std::array<std::byte, 8> value{};
  const std::span bytes = std::span{value}.first(size);
  read_memory(address, bytes);
  ++hits;
  WatchProvider::write(WatchHit{name, address - wanted.address,
                                wanted.reads ? WatchAccess::read_or_same_value : WatchAccess::write,
                                bytes, bytes, reinterpret_cast<const void*>(code)});
}

}  // namespace evtrace::inline v1::watching
