#pragma once

#include "decoder/machine/code_map.hpp"
#include "decoder/machine/stack_table.hpp"
#include "decoder/machine/thread_table.hpp"

namespace evtrace::inline v1::decode {

/// What ran on the traced machines, at the time of the record that is being resolved. evtrace's own
/// records and those of Windows feed the same tables.
struct machine_model {
  thread_table threads;
  code_map code{};
  stack_table stacks{};
};

}  // namespace evtrace::inline v1::decode
