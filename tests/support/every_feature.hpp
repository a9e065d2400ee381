#pragma once

#include <evtrace/evtrace.hpp>

namespace features {

inline constexpr evtrace::keyword network{"Network", 0x1};
inline constexpr evtrace::task connect{"Connect", 7};

struct Retry {
  static constexpr evtrace::event_info info{.id = 1,
                                            .version = 3,
                                            .name = "Try again",
                                            .level = evtrace::level::warning,
                                            .keywords = network | 0x40,
                                            .task = connect,
                                            .opcode = {"Again", 11},
                                            .channel = evtrace::channel::operational,
                                            .message = "{{{0}}}! 100%\t{0}7 {0}! <&\">"};
  std::int32_t attempt;
};
BOOST_DESCRIBE_STRUCT(Retry, (), (attempt))

struct OldRetry {
  static constexpr evtrace::event_info info{
      .id = 1, .name = "Try again", .level = evtrace::level{20}, .task = 9, .opcode = 12};
};
struct ReadStop {
  static constexpr evtrace::event_info info{.id = 2};
};
struct ReadStart {
  static constexpr evtrace::event_info info{.id = 9};
};

struct Features : evtrace::provider<Features, Retry, OldRetry, ReadStop, ReadStart> {
  static constexpr evtrace::provider_info info{.name = "Demo-Features"};
};

struct Bare : evtrace::provider<Bare> {
  static constexpr evtrace::provider_info info{.name = "Grüße",
                                               .guid = "{00000001-0002-0003-0004-000000000005}",
                                               .eventsource_conventions = false};
};

}  // namespace features
