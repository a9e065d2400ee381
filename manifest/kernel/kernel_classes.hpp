#pragma once

#include "base/model/model.hpp"
#include "manifest/kernel/kernel_meaning.hpp"

namespace evtrace::inline v1::model {

/// The provider under which tracerpt shows the kernel's records.
inline constexpr guid kernel_provider_id =
    guid::parse("9e814aad-3204-11d2-9a82-006008a86939").value_or(guid{});
inline constexpr std::string_view kernel_provider_name = "MSNT_SystemTrace";

struct kernel_record_type {
  /// With this one event. That has no template if its fields are not known.
  provider owner;
  kernel_meaning meaning{};
};

/// Of a record whose header names one of the kernel's groups.
kernel_record_type kernel_record(std::uint8_t group, std::uint8_t opcode, std::uint8_t version);

/// Of one that names its class, if that is the kernel's or KernelTraceControl's.
std::optional<kernel_record_type> kernel_record(const guid& event_class, std::uint8_t opcode,
                                                std::uint8_t version);

}  // namespace evtrace::inline v1::model
