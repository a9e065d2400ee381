#pragma once

#include <evtrace/detail/wire/payload.hpp>
#ifdef _WIN32
#include <evtrace/detail/back_end/windows/descriptor_list.hpp>
#endif

namespace evtrace::inline v1::detail {

/// Any payload, for the code that is too slow or too rare to be a template.
class any_payload {
 public:
  template <class Payload>
  explicit any_payload(const Payload& payload) noexcept
      : size_{payload.size()}, payload_{&payload}, write_{[](const void* given, std::byte* out) {
          return static_cast<const Payload*>(given)->write(out);
        }} {
#ifdef _WIN32
    give_ = [](const void* given, descriptor_list& list) {
      static_cast<const Payload*>(given)->give(list);
    };
#endif
  }

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  std::byte* write(std::byte* out) const noexcept { return write_(payload_, out); }
#ifdef _WIN32
  void give(descriptor_list& list) const noexcept { give_(payload_, list); }
#endif

 private:
  std::size_t size_;
  const void* payload_;
  std::byte* (*write_)(const void*, std::byte*);
#ifdef _WIN32
  void (*give_)(const void*, descriptor_list&);
#endif
};

}  // namespace evtrace::inline v1::detail
