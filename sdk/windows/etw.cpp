#include "sdk/windows/etw.hpp"

// clang-format off: the others need it first
#include <windows.h>
// clang-format on
#include <evntprov.h>

namespace evtrace::inline v1::detail::etw {
namespace {

static_assert(sizeof(guid) == sizeof(GUID) &&
              sizeof(event_descriptor) == sizeof(EVENT_DESCRIPTOR) &&
              sizeof(etw_descriptor) == sizeof(EVENT_DATA_DESCRIPTOR));

void NTAPI on_control(LPCGUID /*source*/, ULONG code, UCHAR level, ULONGLONG any_keyword,
                      ULONGLONG all_keywords, PEVENT_FILTER_DESCRIPTOR /*filter*/, PVOID context) {
  enum : ULONG { disable, enable, capture_state };
  listener& told = *static_cast<listener*>(context);
  if (code == disable) told.on_disable();
  // A controller's 0 means all. ETW filters again, so to take it so here can lose nothing.
  if (code == enable) {
    told.on_enable({level != 0 ? level : std::uint8_t{UINT8_MAX},
                    any_keyword != 0 ? any_keyword : UINT64_MAX, all_keywords});
  }
  if (code == capture_state) told.on_capture_state();
}

guid control_activity(ULONG code, guid id) {
  return EventActivityIdControl(code, reinterpret_cast<GUID*>(&id)) == ERROR_SUCCESS ? id : guid{};
}

}  // namespace

handle register_provider(const guid& id, event_data traits, listener& told) noexcept {
  const auto set_traits = std::bit_cast<EVENT_INFO_CLASS>(2);  // MinGW 10 has no name for it.
  REGHANDLE provider = 0;
  if (EventRegister(reinterpret_cast<const GUID*>(&id), on_control, &told, &provider) !=
      ERROR_SUCCESS)
    return 0;
  // This also has ETW heed the descriptors' types. Before Windows 10 it fails, and does no harm.
  EventSetInformation(provider, set_traits, const_cast<std::byte*>(traits.data()),
                      static_cast<ULONG>(traits.size()));
  return provider;
}

void unregister_provider(handle provider) noexcept {
  if (provider != 0) EventUnregister(provider);
}

bool write(handle provider, const event_descriptor& descriptor, const guid* activity,
           const guid* related_activity, std::span<const etw_descriptor> data) noexcept {
  auto* const first =
      reinterpret_cast<EVENT_DATA_DESCRIPTOR*>(const_cast<etw_descriptor*>(data.data()));
  return provider != 0 &&
         EventWriteTransfer(provider, reinterpret_cast<const EVENT_DESCRIPTOR*>(&descriptor),
                            reinterpret_cast<const GUID*>(activity),
                            reinterpret_cast<const GUID*>(related_activity),
                            static_cast<ULONG>(data.size()),
                            data.empty() ? nullptr : first) == ERROR_SUCCESS;
}

guid thread_activity() noexcept { return control_activity(EVENT_ACTIVITY_CTRL_GET_ID, {}); }

guid exchange_thread_activity(guid id) noexcept {
  return control_activity(EVENT_ACTIVITY_CTRL_GET_SET_ID, id);
}

guid create_activity_id() noexcept { return control_activity(EVENT_ACTIVITY_CTRL_CREATE_ID, {}); }

}  // namespace evtrace::inline v1::detail::etw
