#pragma once

#include <map>

#include "writer/encode/open_span_list.hpp"
#include "writer/encode/pending_event.hpp"
#include "writer/encode/record_list.hpp"
#include "writer/encode/self_description.hpp"
#include "writer/sinks/sink.hpp"

namespace evtrace::inline v1::collect {

/// What became of an event. With the last two nothing has been written, and the caller tries again.
enum class placement : std::uint8_t {
  written,
  dropped,      ///< The sink has no room for it.
  too_large,    ///< No record has room for it, with the description that it needs.
  buffer_full,  ///< The open buffer must go to the sink first.
  segment_full
};

/// Expands events into .etl records, and precedes each with what its segment has not yet been told:
/// the manifest, which schema the process uses, and the names of the process and the thread.
class encoder {
 public:
  encoder(sink& output, etl::buffer& open, const open_span_list& spans, bool self_describing,
          std::uint32_t sample_one_in)
      : sink_{output},
        open_{open},
        spans_{spans},
        self_describing_{self_describing},
        sample_one_in_{sample_one_in} {}

  placement write(writer_context& writer, const pending_event& event, std::uint64_t time) {
    return event.type->definition != nullptr ? write_event(writer, event, time)
                                             : write_message(writer, event, time);
  }

  /// The event's record, behind all that it needs but its definition. Nothing is written. It is
  /// empty if the event is too large.
  std::vector<std::byte> standing_alone(const saved_event& saved);

  /// Writes records of the session's own.
  placement write(const record_list& own, std::uint64_t time);

  void begin_segment();
  /// Before some types or schemas are destroyed.
  void forget_types();

  [[nodiscard]] std::uint64_t segment() const { return segment_; }
  [[nodiscard]] bool reached_limit() const { return reached_limit_; }

 private:
  placement write_event(writer_context& writer, const pending_event& event, std::uint64_t time) {
    const bool has_items =
        describes(event) || event.related_activity || !event.untrusted_stack.empty();
    const byte_view body = has_items ? body_with_items(event) : event.untrusted_payload;
    if (event.type->undeclared != nullptr && !body_is_described_) [[unlikely]]
      return placement::too_large;
    const std::size_t size = sizeof(etl::event_header) + body.size();
    if (writer.announced_schema != event.type->schema || writer.announced_epoch != epoch_ ||
        size > open_.room() || open_.empty() || !event.modules.empty() || event.continued_trace)
        [[unlikely]] {
      if (const placement front = prepare(writer, event, size, time); front != placement::written)
        return front;
    }
    put_event(open_.append(size), writer, event, body, time);
    return placement::written;
  }

  struct told_thread {
    detail::thread_context context{};
    guid activity{};           ///< Of its log statements, whose records have no room for one.
    std::uint64_t buffer = 0;  ///< In which that was last stated, if it ever was.

    /// Each buffer states it anew, so that a reader can begin there.
    [[nodiscard]] bool lacks(const guid& current, std::uint64_t open_buffer) const {
      return activity != current || (buffer != 0 && buffer != open_buffer);
    }
  };

  /// What a segment has been told of its writers.
  struct told_names {
    [[nodiscard]] told_thread of(const detail::thread_context& thread) const;

    std::map<std::pair<std::uint32_t, guid>, const known_schema*> bindings;
    std::unordered_map<std::uint32_t, std::array<char, 32>> processes;
    std::unordered_map<std::uint64_t, told_thread> threads;  ///< By process and thread.
    std::map<std::pair<std::uint32_t, std::uint64_t>, detail::module_place>
        modules;  ///< By process and end.
  };

  [[nodiscard]] bool is_defined(const known_schema& schema) const {
    return schema.defined_in == segment_;
  }
  [[nodiscard]] bool describes(const pending_event& event) const {
    return self_describing_ || event.type->undeclared != nullptr;
  }
  [[nodiscard]] bool drops_all();
  void begin_buffer(std::uint64_t time);

  /// Threads, processes and modules are then introduced anew.
  void forget_names();

  void add_preamble(record_list& records) const;
  void put_event(std::byte* record, const writer_context& writer, const pending_event& event,
                 byte_view body, std::uint64_t time) const;
  byte_view body_with_items(const pending_event& event);
  bool state_activity(const writer_context& writer, std::size_t then_size, std::uint64_t time);
  placement write_message(writer_context& writer, const pending_event& event, std::uint64_t time);
  placement prepare(writer_context& writer, const pending_event& event, std::size_t size,
                    std::uint64_t time);
  [[nodiscard]] record_list announcements(const told_names& told_so_far,
                                          const writer_context& writer, const pending_event& event,
                                          std::uint64_t time) const;
  void remember(const writer_context& writer, const pending_event& event);

  placement write_with_room_for(const record_list& records, std::size_t then_size,
                                std::uint64_t time);
  void ensure_room(std::size_t size, std::uint64_t time);

  sink& sink_;
  etl::buffer& open_;
  const open_span_list& spans_;
  bool self_describing_;
  std::uint32_t sample_one_in_;
  self_description description_;
  std::vector<std::byte> body_;
  bool body_is_described_ = false;
  bool reached_limit_ = false;
  std::uint64_t open_number_ = 0;  ///< Rises with each buffer.
  etl::event_header activity_header_ =
      record_list::header_of(model::session_event::statement_activity);

  // What this segment has been told. The epoch rises whenever any of it stops being true.
  std::uint64_t epoch_ = 1;
  bool session_defined_ = false;
  std::uint64_t segment_ = 1;
  told_names told_;
  bool any_activity_told_ = false;
};

}  // namespace evtrace::inline v1::collect
