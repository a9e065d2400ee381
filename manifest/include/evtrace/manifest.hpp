#pragma once

#include <evtrace/detail/header_begin.hpp>

#include <evtrace/detail/declaring/schema_format.hpp>
#include <evtrace/detail/library_abi.hpp>
#include <initializer_list>
#include <string>

namespace evtrace::inline v1 {

struct manifest_options {
  /// The manifest's resourceFileName and messageFileName. Windows needs them to register it.
  std::string resource_file{};
};

namespace detail {
EVTRACE_DETAIL_PASSES_STRINGS std::string manifest_of(
    std::initializer_list<const schema_header*> schemas, const manifest_options& options);
}  // namespace detail

/// The XML instrumentation manifest of these providers.
template <class... Providers>
std::string manifest_of(const manifest_options& options = {}) {
  return detail::manifest_of({&detail::schema_access::of<Providers>()...}, options);
}

}  // namespace evtrace::inline v1

#include <evtrace/detail/header_end.hpp>
