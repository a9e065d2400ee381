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
  encoder(sink& output, etl::buffer& open, bool self_describing, std::uint32_t sample_one_in)
      : sink_{output},
        open_{open},
        self_describing_{self_describing},
        sample_one_in_{sample_one_in} {}

  placement write(writer_context& writer, const pending_event& event, std::uint64_t time) {
    const placement result = event.type->definition != nullptr ? write_event(writer, event, time)
                                                               : write_message(writer, event, time);
    if (event.type->edge != model::scope_edge::none && result == placement::written &&
        unpaired_since_ == UINT64_MAX)
      follow_span(writer, *event.type, time);
    return result;
  }

  /// Writes records of the session's own.
  placement write(const record_list& own, std::uint64_t time);

  void begin_segment();
  /// Its buffers then do not say since when spans are open. A recovery does not know that.
  void forget_open_spans() { unpaired_since_ = 0; }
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
    append(writer, event, body, time);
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

  [[nodiscard]] bool is_defined(const known_schema& schema) const {
    return schema.serial < defined_.size() && defined_[schema.serial];
  }
  [[nodiscard]] bool describes(const pending_event& event) const {
    return self_describing_ || event.type->undeclared != nullptr;
  }
  [[nodiscard]] bool drops_all();
  void begin_buffer(std::uint64_t time);
  void follow_span(const writer_context& writer, const event_type& type, std::uint64_t time);
  /// Threads, processes and modules are then introduced anew.
  void forget_names();
  [[nodiscard]] told_thread told_of(const detail::thread_context& thread) const;
  void add_preamble(record_list& records) const;
  void append(const writer_context& writer, const pending_event& event, byte_view body,
              std::uint64_t time);
  byte_view body_with_items(const pending_event& event);
  bool state_activity(const writer_context& writer, std::size_t then_size, std::uint64_t time);
  placement write_message(writer_context& writer, const pending_event& event, std::uint64_t time);
  placement prepare(writer_context& writer, const pending_event& event, std::size_t size,
                    std::uint64_t time);
  [[nodiscard]] record_list announcements(const writer_context& writer, const pending_event& event,
                                          std::uint64_t time) const;
  void remember(const writer_context& writer, const pending_event& event);

  placement write_with_room_for(const record_list& records, std::size_t then_size,
                                std::uint64_t time);
  void ensure_room(std::size_t size, std::uint64_t time);

  sink& sink_;
  etl::buffer& open_;
  bool self_describing_;
  std::uint32_t sample_one_in_;
  self_description description_;
  std::vector<std::byte> body_;
  bool body_is_described_ = false;
  bool reached_limit_ = false;
  std::uint64_t open_number_ = 0;  ///< Rises with each buffer.
  open_span_list open_spans_;
  /// When the first span began that is not in that list. None is followed from then on.
  std::uint64_t unpaired_since_ = UINT64_MAX;
  etl::event_header activity_header_ =
      record_list::header_of(model::session_event::statement_activity);

  // What this segment has been told. The epoch rises whenever any of it stops being true.
  std::uint64_t epoch_ = 1;
  bool session_defined_ = false;
  std::vector<bool> defined_;  ///< By the schema's serial.
  std::map<std::pair<std::uint32_t, guid>, const known_schema*> bindings_;
  std::unordered_map<std::uint32_t, std::array<char, 32>> process_names_;
  std::unordered_map<std::uint64_t, told_thread> threads_;  ///< By process and thread.
  bool any_activity_told_ = false;
  /// By process and end.
  std::map<std::pair<std::uint32_t, std::uint64_t>, detail::module_place> modules_;
};

}  // namespace evtrace::inline v1::collect
