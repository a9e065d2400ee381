#pragma once

#include <evtrace/detail/back_end/site.hpp>
#include <evtrace/detail/back_end/windows/descriptor_list.hpp>

namespace evtrace::inline v1::detail {

/// Hands a payload on in the form that model::tracelogging describes: a mapped value becomes its
/// name, and arrays and fixed bytes get a count. The rest is still only pointed at.
void give_as_tracelogging(const site& where, std::span<const etw_descriptor> payload,
                          descriptor_list& to) noexcept;

}  // namespace evtrace::inline v1::detail
