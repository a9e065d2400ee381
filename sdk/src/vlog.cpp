#include <cstdio>
#include <evtrace/log.hpp>
#include <memory>

#include "pool_layout.hpp"
#include "system.hpp"

namespace evtrace::inline v1::detail {

void write_formatted(site& where, const char* format, va_list arguments) noexcept {
  const sys::errno_keeper keeper;
  const auto print = [&](std::span<char> into) {
    va_list copy;
    va_copy(copy, arguments);
    const int size = std::vsnprintf(into.data(), into.size(), format, copy);
    va_end(copy);
    return size;
  };
  std::array<char, 1024> usual;
  const int size = print(usual);
  std::string_view text =
      size < 0 ? format
               : std::string_view{usual.data(),
                                  std::min(static_cast<std::size_t>(size), usual.size() - 1)};
  // A text that this cannot hold, or for which there is no memory, is counted as too large.
  using largest = std::array<char, largest_chunk>;
  const bool is_long = size >= static_cast<int>(usual.size());
  const std::unique_ptr<largest> spare{is_long ? new (std::nothrow) largest : nullptr};
  if (is_long && !spare) {
    write_payload(where, nullptr, zeros_part{largest_chunk});
    return;
  }
  if (spare)
    text = {spare->data(), std::min(static_cast<std::size_t>(print(*spare)), spare->size() - 1)};
  write_payload(where, nullptr, encode<string_form::counted>(text));
}

}  // namespace evtrace::inline v1::detail
