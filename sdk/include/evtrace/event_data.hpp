#pragma once

#include <evtrace/detail/header_begin.hpp>

#include <cstddef>
#include <cstdint>
#include <evtrace/detail/config.hpp>
#include <span>
#include <type_traits>

namespace evtrace::inline v1 {
namespace detail {

template <class T>
concept contiguous = requires(const T& range) { std::span{range}; };

template <class T>
concept plain_value = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T> &&
                      !std::is_null_pointer_v<T> && !contiguous<T>;

template <class T>
concept plain_range =
    contiguous<T> &&
    plain_value<typename decltype(std::span{std::declval<const T&>()})::value_type>;

template <class T>
concept owning_range = contiguous<T> && !std::ranges::enable_borrowed_range<T>;

}  // namespace detail

/// A view of one piece of a payload, with the layout of ETW's EVENT_DATA_DESCRIPTOR. Its size
/// always comes from what it views, and it refuses a temporary that it would outlive.
class event_data {
 public:
  constexpr event_data() = default;

  /// The bytes of one value.
  template <detail::plain_value T>
  explicit event_data(const T& value) noexcept : event_data{&value, sizeof(T)} {}

  /// The elements of a span, view, array, string or vector.
  template <detail::plain_range T>
  explicit event_data(const T& range) noexcept(noexcept(std::data(range), std::size(range)))
      : event_data{std::data(range), std::size(range) * sizeof(*std::data(range))} {}

  template <class T>
    requires(detail::plain_value<T> || detail::owning_range<T>)
  explicit event_data(const T&& temporary) = delete;

  [[nodiscard]] const std::byte* data() const noexcept { return data_; }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }

 private:
  event_data(const void* data, std::size_t size) noexcept
      : data_{static_cast<const std::byte*>(data)}, size_{size} {}

  const std::byte* data_ = nullptr;
  /// ETW's Size, and its Reserved, which is 0 in all that can be written.
  std::uint64_t size_ = 0;
};
static_assert(sizeof(event_data) == 16 && std::is_standard_layout_v<event_data>);

}  // namespace evtrace::inline v1

#include <evtrace/detail/header_end.hpp>
