#pragma once

#include <evtrace/detail/c_sites.h>

#include <evtrace/detail/undeclared/schema.hpp>

#include "sdk/portable/c/arguments.hpp"

namespace evtrace::inline v1::detail {

/// What stands behind a statement, an event or a span in C, once it has been reached.
struct formatted_c_site {
  site where;
  stop_sites* stops;  ///< Of a span.
  c_plan plan;
};

/// Only after evtrace_detail_enabled has said yes.
template <class Prepared>
Prepared& prepared_of(const evtrace_detail_site& given) noexcept {
  return *static_cast<Prepared*>(EVTRACE_DETAIL_LOAD_ACQUIRE(&given.prepared));
}

}  // namespace evtrace::inline v1::detail
