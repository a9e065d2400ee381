#pragma once

#include <evtrace/detail/header_begin.hpp>

#include <evtrace/provider.hpp>

// What `evtrace generate --mc` builds mc.exe's EventWrite functions from. Their callers pass
// pointers and lengths.
namespace evtrace::inline v1 {

namespace detail {
struct utf16_part;
}

/// Call sites from Windows pass L"...", which has 32-bit characters on Linux.
class mc_wide_text {
 public:
  mc_wide_text(const wchar_t* text) noexcept : wide_{text} {}
  mc_wide_text(const char16_t* text) noexcept : utf16_{text} {}
  mc_wide_text(std::nullptr_t) noexcept {}

 private:
  friend struct detail::utf16_part;
  friend struct mc_wire;

  [[nodiscard]] bool is_null() const noexcept { return wide_ == nullptr && utf16_ == nullptr; }
  [[nodiscard]] char32_t operator[](std::size_t at) const noexcept {
    return wide_ != nullptr ? static_cast<char32_t>(wide_[at]) : static_cast<char32_t>(utf16_[at]);
  }

  const wchar_t* wide_ = nullptr;
  const char16_t* utf16_ = nullptr;
};

namespace detail {

/// `characters` of the text in `units` of UTF-16. One with no room for its second unit is U+FFFD.
struct utf16_part {
  mc_wide_text text;
  std::size_t characters;
  std::size_t units;

  [[nodiscard]] std::size_t size() const noexcept {
    return text.is_null() && units != 0 ? refused_size : 2 * units;
  }

  std::byte* write(std::byte* out) const noexcept {
    const auto put = [&out](char32_t unit) {
      out = value_part<char16_t>{static_cast<char16_t>(unit)}.write(out);
    };
    std::byte* const end = out + 2 * units;
    for (std::size_t at = 0, spare = units - characters; at < characters; ++at) {
      const char32_t code = text[at];
      if (code > 0xFFFF && spare != 0) {
        --spare;
        put(0xD7C0 + (code >> 10));
        put(0xDC00 + (code & 0x3FF));
      } else {
        put(code > 0xFFFF ? 0xFFFD : code);
      }
    }
    return end;
  }
  template <class List>
  void give(List& list) const noexcept {
    if (text.wide_ != nullptr && sizeof(wchar_t) != 2) return list.convert(*this);
    text.wide_ != nullptr ? list.refer(event_data{std::span{text.wide_, units}})
                          : list.refer(event_data{std::span{text.utf16_, units}});
  }
};

}  // namespace detail

struct mc_wire : wire {
  static auto bytes(const void* data, std::size_t size) noexcept {
    return detail::checked_part<detail::bytes_part>{
        {event_data{std::span{static_cast<const std::byte*>(data), data != nullptr ? size : 0}}},
        data != nullptr || size == 0};
  }

  static auto units(const char* text, std::size_t count) noexcept { return bytes(text, count); }
  static auto units(mc_wide_text text, std::size_t count) noexcept {
    return detail::utf16_part{text, count, count};
  }

  /// As in mc's code, a null pointer is the text NULL.
  static auto text(const char* given) noexcept {
    return terminated(std::string_view{given != nullptr ? given : "NULL"});
  }

  static auto text(mc_wide_text given) noexcept {
    detail::utf16_part part{given.is_null() ? u"NULL" : given, 0, 0};
    for (; part.text[part.characters] != 0; ++part.characters)
      part.units += part.text[part.characters] > 0xFFFF ? 2U : 1U;
    return all(part, detail::value_part<char16_t>{});
  }

  static auto sid_at(const void* data) noexcept {
    return bytes(
        data, data != nullptr ? 8 + std::size_t{4} * static_cast<const std::uint8_t*>(data)[1] : 8);
  }

  template <class Provider, class Event, class... Parts>
  EVTRACE_DETAIL_HIDDEN static void write(const Parts&... parts) noexcept {
    detail::write_payload(detail::event_site<Provider, Event>, nullptr, all(parts...));
  }
};

}  // namespace evtrace::inline v1

#include <evtrace/detail/header_end.hpp>
