#include "writer/encode/record_putter.hpp"

#include "base/model/tracelogging.hpp"
#include "manifest/schema_bytes/described_statement.hpp"

namespace evtrace::inline v1::collect {
namespace {

etl::statement_header header_of_statement(const batched_event& event) {
  using header = etl::statement_header;
  return {{static_cast<std::uint16_t>(sizeof(header) + event.untrusted_payload.size()),
           etl::header_type::message, etl::message_marker, model::statement_message_number,
           header::options},
          event.type->header.provider,
          event.time,
          event.writer->thread.thread_id,
          event.writer->thread.process_id};
}

void put_statement(std::byte* to, const batched_event& event) {
  detail::copy(etl::put(to, header_of_statement(event)), event_data{event.untrusted_payload});
}

void put_header(std::byte* to, const etl::event_header& common, std::size_t size,
                const batched_event& event) {
  etl::put(to, common);
  etl::put(to, static_cast<std::uint16_t>(size));
  etl::put(to + offsetof(etl::event_header, thread_id), event.ids(), event.time);
}

[[gnu::always_inline]] inline void put_event(std::byte* to, const batched_event& event,
                                             const event_layout& layout, std::size_t size) {
  using header = etl::event_header;
  put_header(to, event.type->header, size, event);
  std::byte* end = etl::put(to + offsetof(header, activity), event.activity);
  const auto add_item = [&](etl::item_type type, std::size_t data_size, bool more,
                            const auto&... data) {
    end = etl::put(
        end,
        etl::item_header{static_cast<std::uint16_t>(sizeof(etl::item_header) + data_size), type,
                         static_cast<std::uint16_t>(more), static_cast<std::uint16_t>(data_size)},
        data...);
  };
  const byte_view stack = layout.untrusted_stack;
  const bool is_described = !layout.body.description.empty();
  if (event.untrusted_related != nullptr)
    add_item(etl::item_type::related_activity, sizeof(guid), !stack.empty() || is_described,
             byte_view{event.untrusted_related, sizeof(guid)});
  if (!stack.empty())
    add_item(etl::item_type::stack64, sizeof(std::uint64_t) + stack.size(), is_described,
             std::uint64_t{0}, stack);
  if (is_described) {
    etl::put(to + offsetof(header, descriptor.channel), model::tracelogging::channel);
    end = detail::copy(end, event_data{layout.body.description});
  }
  if (end != to + sizeof(header)) etl::put(to + offsetof(header, flags), header::has_items);
  detail::copy(end, event_data{layout.body.payload});
}

}  // namespace

std::optional<event_layout> record_putter::lay_out(const pending_event& event,
                                                   remembering remember) {
  const bool has_related = event.related_activity.has_value();
  const bool needs_description = event.type->undeclared != nullptr;
  event_layout layout{{{}, event.untrusted_payload}};
  if (needs_description || self_describing_)
    layout.body = description_.of(event, max_record_ - event_layout{}.size(has_related), remember);
  if (needs_description && layout.body.description.empty()) return std::nullopt;
  layout.untrusted_stack = event.untrusted_stack;
  if (layout.size(has_related) > max_record_) layout.untrusted_stack = {};
  return layout;
}

void record_putter::put_together(const batched_event& event, byte_view description,
                                 byte_view payload, byte_view stack) {
  const event_layout layout{{description, payload}, stack};
  const std::size_t size = layout.size(event.untrusted_related != nullptr);
  open_.add(size, [&](std::byte* to) { put_event(to, event, layout, size); });
}

void record_putter::add_event(const batched_event& event, const event_layout& layout) {
  if (packer_ == nullptr || !is_usual(layout))
    return put_together(event, layout.body.description, layout.body.payload,
                        layout.untrusted_stack);
  // The usual records of a type begin alike, so the packer needs only the rest of each.
  if (const event_type& type = *event.type; !packer_->has(type.shape)) {
    etl::event_header header = type.header;
    if (!layout.body.description.empty()) {
      header.flags = etl::event_header::has_items;
      header.descriptor.channel = model::tracelogging::channel;
    }
    type.shape = packer_->define(header, layout.body.description, layout.body.payload);
  }
  pack_event(*packer_, event, layout.body.payload);
}

void record_putter::add_statement(const batched_event& event) {
  const byte_view payload = event.untrusted_payload;
  if (packer_ == nullptr)
    return open_.add(sizeof(etl::statement_header) + payload.size(),
                     [&](std::byte* to) { put_statement(to, event); });
  etl::packed_shape& shape = event.type->shape;
  if (!packer_->has(shape)) [[unlikely]]
    shape = packer_->define(header_of_statement(event), payload);
  packer_->add_statement(shape, event.ids(), event.time, payload);
}

void record_putter::add_activity(const batched_event& event) {
  if (packer_ == nullptr) {
    return open_.add(activity_record_size, [&](std::byte* to) {
      put_header(to, activity_header_, activity_record_size, event);
      etl::put(to + sizeof activity_header_, event.activity);
    });
  }
  if (!packer_->has(activity_shape_)) [[unlikely]]
    activity_shape_ = packer_->define(activity_header_, {}, {}, true);
  packer_->add(activity_shape_, {event.ids(), event.time, &event.activity, nullptr, {}});
}

std::vector<std::byte> record_putter::record_of(const writer_context& writer,
                                                const pending_event& event, std::uint64_t time) {
  if (event.type->definition == nullptr) {
    std::vector<std::byte> bytes(
        etl::align8(sizeof(etl::statement_header) + event.untrusted_payload.size()));
    put_statement(bytes.data(), event.without_extras(writer, time));
    return bytes;
  }
  const std::optional<event_layout> layout = lay_out(event, remembering::no);
  const std::size_t size = layout ? layout->size(event.related_activity.has_value()) : 0;
  std::vector<std::byte> bytes(etl::align8(size));
  if (!bytes.empty()) put_event(bytes.data(), event.without_extras(writer, time), *layout, size);
  return bytes;
}

}  // namespace evtrace::inline v1::collect
