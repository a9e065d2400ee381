// Start and Stop events without an activity, which a loss between them makes uncertain.
#pragma once

#include <evtrace/evtrace.hpp>
#include <string>

struct PassStart {
  static constexpr evtrace::event_info info{
      .id = 1, .task = {"Pass", 1}, .opcode = evtrace::opcode::start};
};
struct PassStop {
  static constexpr evtrace::event_info info{
      .id = 2, .task = {"Pass", 1}, .opcode = evtrace::opcode::stop};
};
struct Passes : evtrace::provider<Passes, PassStart, PassStop> {
  static constexpr evtrace::provider_info info{.name = "Passes"};
};

inline void write_pass_with_a_loss() {
  static const std::string too_large(1 << 17, 'x');
  Passes::write(PassStart{});
  EVTRACE_EVENT(Passes, info, "Large", too_large);
  Passes::write(PassStop{});
}
