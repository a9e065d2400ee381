#pragma once

// The field numbers of Perfetto's protos/perfetto/trace, by message.
namespace evtrace::inline v1::exports::perfetto {

inline constexpr unsigned trace_packet = 1;

// clang-format off
namespace packet {
inline constexpr unsigned timestamp = 8, sequence = 10, event = 11, interned = 12, flags = 13,
    compressed = 50, track = 60;
inline constexpr unsigned state_cleared = 1, needs_state = 2;
}
namespace interned {
inline constexpr unsigned categories = 1, event_names = 2, annotation_names = 3;
inline constexpr unsigned id = 1, name = 2;
}
namespace event {
inline constexpr unsigned category_id = 3, annotations = 4, type = 9, name_id = 10, track = 11, name = 23,
    counter_value = 44, flows = 47, ending_flows = 48;
inline constexpr int begin = 1, end = 2, instant = 3, counter = 4;
}
namespace annotation {
inline constexpr unsigned name_id = 1, boolean = 2, large = 3, integer = 4, real = 5, string = 6,
    members = 11, elements = 12;
}
namespace track { inline constexpr unsigned id = 1, name = 2, process = 3, thread = 4, parent = 5, counter = 8; }
namespace process { inline constexpr unsigned pid = 1, name = 6; }
namespace thread { inline constexpr unsigned pid = 1, tid = 2, name = 5; }
namespace counter { inline constexpr unsigned unit_name = 6; }
// clang-format on

}  // namespace evtrace::inline v1::exports::perfetto
