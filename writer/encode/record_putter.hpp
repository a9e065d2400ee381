#pragma once

#include "etl/write/buffer.hpp"
#include "writer/encode/record_list.hpp"
#include "writer/encode/self_description.hpp"

namespace evtrace::inline v1::collect {

/// What an event's record has beside a batched_event. It lasts until the next is laid out.
struct event_layout {
  event_body body;
  byte_view untrusted_stack{};

  [[nodiscard]] std::size_t size(bool has_related) const {
    constexpr std::size_t stack_front = sizeof(etl::item_header) + sizeof(std::uint64_t);
    return sizeof(etl::event_header) + (has_related ? etl::packing::related_item.size : 0U) +
           (untrusted_stack.empty() ? 0 : stack_front + untrusted_stack.size()) + body.size();
  }
};

/// Puts the record of one event into the open buffer, which has room for it.
class record_putter {
 public:
  static constexpr std::size_t activity_record_size = sizeof(etl::event_header) + sizeof(guid);

  record_putter(etl::buffer& open, bool self_describing)
      : open_{open}, self_describing_{self_describing} {}

  /// For any but a log statement. Empty if no record has room for it, with the description that it
  /// needs.
  std::optional<event_layout> lay_out(const pending_event& event, remembering remember);

  void add_event(const batched_event& event, const event_layout& layout);

  // These are its two ways. The first needs a usual layout, and a type that has had one in this
  // buffer.
  [[gnu::always_inline]] static void pack_event(etl::packer& packer, const batched_event& event,
                                                byte_view payload) {
    packer.add(event.type->shape,
               {event.ids(), event.time, &event.activity, event.untrusted_related, payload});
  }
  void put_together(const batched_event& event, byte_view description, byte_view payload,
                    byte_view stack);

  void add_statement(const batched_event& event);
  /// The StatementActivity that goes before it.
  void add_activity(const batched_event& event);

  /// With its padding, and for no buffer. It is empty if the event is too large.
  std::vector<std::byte> record_of(const writer_context& writer, const pending_event& event,
                                   std::uint64_t time);

  /// Whether its record begins as most of its type do.
  [[nodiscard]] bool is_usual(const event_layout& layout) const {
    return layout.untrusted_stack.empty() && !(self_describing_ && layout.body.description.empty());
  }

 private:
  etl::buffer& open_;
  etl::packer* packer_ = open_.packing();
  bool self_describing_;
  std::size_t max_record_ = std::min(open_.capacity(), etl::largest_record);
  self_description description_;
  etl::event_header activity_header_ =
      record_list::header_of(model::session_event::statement_activity);
  etl::packed_shape activity_shape_;
};

}  // namespace evtrace::inline v1::collect
