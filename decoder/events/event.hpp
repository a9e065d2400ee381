#pragma once

#include <memory_resource>

#include "decoder/events/event_type.hpp"
#include "decoder/machine/code_address.hpp"
#include "decoder/text/time_text.hpp"
#include "etl/read/located_record.hpp"
#include "sdk/common/trace_context.hpp"

namespace evtrace::inline v1::decode {

class symbolizer;
struct tracked_span;

/// A thread of one file, with the names that it had for a while. It never changes.
struct event_writer {
  static constexpr int index_bits = 23;

  std::uint32_t index = 0;  ///< The writers of a reading are numbered from 0.
  std::uint32_t file = 0;
  std::uint32_t machine = 0;  ///< Its file, or the first that is of the same boot of Windows.
  std::uint32_t process = 0;
  std::uint32_t thread = 0;
  const etl::trace_file* source = nullptr;  ///< Null in a live session.
  const trace_clock* clock = nullptr;
  std::string_view host{};
  std::string_view process_name{};
  std::string_view thread_name{};
};

/// What other records have said about this one. Most events have none of it.
struct event_extras {
  call_stack stack{};
  call_stack code_pointers{};  ///< Those among its fields, in their order.
  symbolizer* symbols = nullptr;
  std::optional<detail::trace_id> continued_trace{};

  // The rest is only in traces from Windows.
  /// Unless it is empty, it stands in for the payload. It has drive letters and added fields.
  byte_view completed{};
  /// The process and thread in the header, if the record is about others.
  std::pair<std::uint32_t, std::uint32_t> written_by{etl::no_id, etl::no_id};
  std::int64_t duration = 0;  ///< Its field duration_ns.
  bool is_idle = false;       ///< It is a sample of a processor that had nothing to do.

  /// The copy lasts as long as `arena`.
  [[nodiscard]] const event_extras* copy_to(std::pmr::monotonic_buffer_resource& arena) const {
    auto* const copy = std::pmr::polymorphic_allocator<>{&arena}.new_object<event_extras>(*this);
    copy->completed = copy_bytes(completed, arena);
    return copy;
  }

  static byte_view copy_bytes(byte_view bytes, std::pmr::monotonic_buffer_resource& arena) {
    if (bytes.empty()) return {};
    return {static_cast<std::byte*>(
                std::memcpy(arena.allocate(bytes.size(), 1), bytes.data(), bytes.size())),
            bytes.size()};
  }
};

inline constexpr event_extras no_extras;

/// What a filter says of an event. Time is apart, since a span may reach into it from outside.
struct selection {
  enum class time : std::uint8_t { before, inside, after };

  bool matches = true;  ///< In all but its time.
  time when = time::inside;

  [[nodiscard]] bool passes() const { return matches && when == time::inside; }
};

enum class span_step : std::uint8_t { inside, begins, ends };

/// An event as the pipeline hands it on. Its fields stay in its record until somebody decodes them.
/// The type, the stacks and the writer of a file last as long as the reading, and the rest as its
/// batch.
struct event {
  nanoseconds time;
  const std::byte* bytes;
  guid activity;
  guid related;
  const event_type* type;
  const event_writer* writer;
  const event_extras* extras;
  const tracked_span* span;  ///< The one that it begins or ends, or else is inside of, or null.
  const etl::buffer_entry* buffer;
  std::uint32_t position;  ///< In that buffer.
  std::uint16_t size;
  bool follows_damage;
  span_step step;
  selection selected;
};

}  // namespace evtrace::inline v1::decode
