#pragma once

#include "manifest/model/model.hpp"

namespace evtrace::inline v1::model {

/// The provider under which tracerpt shows the kernel's records.
inline constexpr guid kernel_provider_id =
    guid::parse("9e814aad-3204-11d2-9a82-006008a86939").value_or(guid{});
inline constexpr std::string_view kernel_provider_name = "MSNT_SystemTrace";

/// The group that a kernel record would give for this class, if it is one of the kernel's.
std::optional<std::uint8_t> kernel_group_of(const guid& event_class);

/// The kernel's provider with this one event. It has no template if its fields are not known.
provider kernel_record(std::uint8_t group, std::uint8_t opcode, std::uint8_t version);

}  // namespace evtrace::inline v1::model
