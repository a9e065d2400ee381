#pragma once

#include "analysis/trace_clock.hpp"
#include "decoder/outputs/event_output.hpp"

namespace evtrace::inline v1::views {

struct span_list_options {
  std::string name{};
  std::optional<analysis::nanoseconds> slower_than{};
  std::optional<std::size_t> top{};  ///< Otherwise all, in the order in which they end.
  bool json = false;
};

/// Its end() throws if a name is wrong. The files must outlive it.
std::unique_ptr<decode::event_output> make_span_list(std::span<const etl::trace_file> files,
                                                     span_list_options options);

}  // namespace evtrace::inline v1::views
