// What the functions of `evtrace generate --c` call. Their payloads are those of --mc.

#include <algorithm>
#include <evtrace/mc.hpp>

#include "sdk/portable/c/sites.hpp"

namespace evtrace::inline v1::detail {
namespace {

class c_parts {
 public:
  c_parts(std::span<const evtrace_detail_part> parts, std::size_t wchar_size) noexcept
      : parts_{parts}, wchar_size_{wchar_size} {
    for (const evtrace_detail_part& part : parts_)
      size_ +=
          with_part(part, [](const auto& made) { return std::min(made.size(), refused_size); });
  }

  [[nodiscard]] std::size_t size() const noexcept { return size_; }

  std::byte* write(std::byte* out) const noexcept {
    std::byte* const end = out + size_;
    for (const evtrace_detail_part& part : parts_) {
      // A string that another thread has lengthened must not overrun the record.
      out = with_part(part, [&](const auto& made) {
        return made.size() <= static_cast<std::size_t>(end - out) ? made.write(out) : out;
      });
    }
    return end;
  }

  template <class List>
  void give(List& list) const noexcept {
    for (const evtrace_detail_part& part : parts_)
      with_part(part, [&](const auto& made) { give_temporary(list, made); });
  }

 private:
  template <class Use>
  auto with_part(const evtrace_detail_part& part, Use use) const noexcept
      -> decltype(use(zeros_part{})) {
    const mc_wide_text wide = wchar_size_ == 2
                                  ? mc_wide_text{static_cast<const char16_t*>(part.data)}
                                  : mc_wide_text{static_cast<const wchar_t*>(part.data)};
    switch (part.kind) {
      case evtrace_detail_text: return use(mc_wire::text(static_cast<const char*>(part.data)));
      case evtrace_detail_wide_text: return use(mc_wire::text(wide));
      case evtrace_detail_wide_units: return use(mc_wire::units(wide, part.size));
      case evtrace_detail_counted_size: return use(mc_wire::as<std::uint16_t>(part.size));
      case evtrace_detail_sid: return use(mc_wire::sid_at(part.data));
      default: return use(mc_wire::bytes(part.data, part.size));
    }
  }

  std::span<const evtrace_detail_part> parts_;
  std::size_t wchar_size_;
  std::size_t size_ = 0;
};

}  // namespace
}  // namespace evtrace::inline v1::detail

void evtrace_detail_write(evtrace_detail_site* site, const evtrace_detail_part* parts,
                          std::size_t count, std::size_t wchar_size) noexcept {
  namespace detail = evtrace::detail;
  detail::write_payload(detail::prepared_of<detail::site>(*site), nullptr,
                        detail::c_parts{{parts, count}, wchar_size});
}
