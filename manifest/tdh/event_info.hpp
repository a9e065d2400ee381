#pragma once

#include <functional>

#include "base/model/model.hpp"
#include "base/text.hpp"

// The structures in which Windows' TDH describes an event, as merged traces carry them.
namespace evtrace::inline v1::model {

/// What an event is looked up by. A classic one has its class here, and its opcode as the id.
struct described_event {
  guid provider{};
  std::uint16_t id = 0;
  std::uint8_t version = 0;
  bool is_classic = false;

  friend auto operator<=>(const described_event&, const described_event&) = default;
};

/// Of a TRACE_EVENT_INFO. Nothing for those of WPP and TraceLogging, which need none.
std::optional<described_event> event_described_by(byte_view info);

/// Null if the provider has no map of that name.
using map_lookup = std::function<const value_map*(const guid& provider, const std::string& name)>;

/// The provider with this one event. Throws if the bytes are no TRACE_EVENT_INFO.
provider read_event_info(byte_view info, const map_lookup& find_map);

/// Of an EVENT_MAP_INFO. A map by patterns or texts has no entries. Throws if the bytes are none.
value_map read_map_info(byte_view info);

}  // namespace evtrace::inline v1::model
