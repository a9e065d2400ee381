#pragma once

#include <evtrace/detail/back_end/site.hpp>
#include <string>

#include "sdk/windows/etw.hpp"
#include "sdk/windows/traits.hpp"

namespace evtrace::inline v1::detail {

inline constinit std::atomic<std::uint64_t> refused_events{0};

/// One provider of this binary, registered with ETW until the binary goes.
struct registration final : etw::listener {
  /// Registers it at first use. Null if that cannot be done now.
  static registration* of(const schema_header& schema) noexcept;

  explicit registration(const schema_header& schema);

  [[nodiscard]] bool wants(const site& where) const noexcept;
  [[nodiscard]] event_data traits() const noexcept { return event_data{traits_.bytes}; }

  /// Counts it if it is refused.
  void write(const event_descriptor& event, const guid* activity, const guid* related_activity,
             const descriptor_list& data) const noexcept;

  /// Grows whenever a session enables the provider or asks for its state.
  [[nodiscard]] std::uint64_t requests() const noexcept { return requests_; }

 private:
  friend struct unregisterer;

  static registration* find(registration* first, std::uint64_t hash) noexcept;
  void on_enable(const etw::wanted_events& wanted) noexcept override;
  void on_disable() noexcept override;
  void on_capture_state() noexcept override;
  void send_manifest_if_due() noexcept;

  std::uint64_t hash_;
  std::string manifest_;  ///< Made beforehand, as the callback must not allocate.
  provider_traits traits_;
  registration* next_ = nullptr;
  std::atomic<etw::handle> handle_{0};
  std::atomic<int> level_{-1};  ///< Negative while no session wants the provider.
  std::atomic<std::uint64_t> any_keyword_{0};
  std::atomic<std::uint64_t> all_keywords_{0};
  std::atomic<std::uint64_t> requests_{0};
  std::atomic<bool> is_manifest_due_{false};
};

}  // namespace evtrace::inline v1::detail
