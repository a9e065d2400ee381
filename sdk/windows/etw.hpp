#pragma once

#include <evtrace/detail/back_end/windows/descriptor_list.hpp>
#include <evtrace/detail/wire/wire_types.hpp>
#include <evtrace/guid.hpp>

// Every call to ETW, in the SDK's types.
namespace evtrace::inline v1::detail::etw {

/// 0 is none.
using handle = std::uint64_t;

/// What all sessions together want.
struct wanted_events {
  std::uint8_t level;
  std::uint64_t any_keyword;
  std::uint64_t all_keywords;
};

/// ETW calls these on any thread, and perhaps before register_provider returns. They must not
/// block, and so must not allocate.
class listener {
 public:
  virtual void on_enable(const wanted_events& wanted) noexcept = 0;
  virtual void on_disable() noexcept = 0;
  virtual void on_capture_state() noexcept = 0;

 protected:
  ~listener() = default;
};

/// `traits` must last until it is unregistered.
handle register_provider(const guid& id, event_data traits, listener& told) noexcept;
void unregister_provider(handle provider) noexcept;

/// False if a session that wants the event has not got it.
bool write(handle provider, const event_descriptor& descriptor, const guid* activity,
           const guid* related_activity, std::span<const etw_descriptor> data) noexcept;

guid thread_activity() noexcept;

/// Returns the one before.
guid exchange_thread_activity(guid id) noexcept;

/// Unique on this machine until it restarts.
guid create_activity_id() noexcept;

}  // namespace evtrace::inline v1::detail::etw
