#include "writer/encode/encoder.hpp"

#include <evtrace/detail/wire/payload.hpp>

#include "base/model/tracelogging.hpp"
#include "manifest/schema_bytes/described_statement.hpp"
#include "sdk/common/fixed_text.hpp"

namespace evtrace::inline v1::collect {
namespace {

/// Beyond this the names are forgotten, and stated again, so that memory stays bounded.
constexpr std::size_t max_remembered_threads = 65536;

template <class Map>
bool holds(const Map& map, const typename Map::key_type& key,
           const typename Map::mapped_type& value) {
  const auto found = map.find(key);
  return found != map.end() && found->second == value;
}

std::uint64_t key_of(const detail::thread_context& thread) {
  return std::uint64_t{thread.process_id} << 32 | thread.thread_id;
}

std::size_t buffers_needed(const etl::buffer& open, const record_list& records,
                           std::size_t then_size) {
  std::size_t buffers = 1;
  std::size_t room = open.room();
  const auto place = [&](std::size_t size) {
    if (size > room) {
      ++buffers;
      room = open.capacity();
    }
    room -= etl::align8(size);
  };
  for (const auto& record : records.records()) place(record.size());
  place(then_size);
  return buffers;
}

void put_message(std::byte* record, const writer_context& writer, const pending_event& event,
                 std::uint64_t time) {
  using header = etl::statement_header;
  const etl::message_header front{
      static_cast<std::uint16_t>(sizeof(header) + event.untrusted_payload.size()),
      etl::header_type::message, etl::message_marker, model::statement_message_number,
      header::options};
  detail::copy(etl::put(record, front, event.type->header.provider, time, writer.thread.thread_id,
                        writer.thread.process_id),
               event_data{event.untrusted_payload});
}

}  // namespace

byte_view encoder::body_with_items(const pending_event& event) {
  constexpr std::size_t related_size = sizeof(etl::item_header) + sizeof(guid);
  const std::size_t room = std::min(open_.capacity(), etl::largest_record) -
                           sizeof(etl::event_header) - (event.related_activity ? related_size : 0);
  const byte_view described = describes(event) ? description_.of(event, room) : byte_view{};
  body_is_described_ = !described.empty();
  const byte_view rest = body_is_described_ ? described : event.untrusted_payload;
  const std::size_t stack_size = sizeof(std::uint64_t) + event.untrusted_stack.size();
  const bool with_stack =
      !event.untrusted_stack.empty() && rest.size() + sizeof(etl::item_header) + stack_size <= room;

  body_.resize(related_size + sizeof(etl::item_header) + stack_size + rest.size());
  std::byte* end = body_.data();
  const auto add_item = [&end](etl::item_type type, std::size_t size, bool more,
                               const auto&... data) {
    end = etl::put(
        end,
        etl::item_header{static_cast<std::uint16_t>(sizeof(etl::item_header) + size), type,
                         static_cast<std::uint16_t>(more), static_cast<std::uint16_t>(size)},
        data...);
  };
  if (event.related_activity)
    add_item(etl::item_type::related_activity, sizeof(guid), with_stack || body_is_described_,
             *event.related_activity);
  if (with_stack)
    add_item(etl::item_type::stack64, stack_size, body_is_described_, std::uint64_t{0},
             event.untrusted_stack);
  if (end == body_.data()) return rest;
  return {body_.data(), etl::put(end, rest)};
}

void encoder::put_event(std::byte* record, const writer_context& writer, const pending_event& event,
                        byte_view body, std::uint64_t time) const {
  using header = etl::event_header;
  const std::size_t size = sizeof(header) + body.size();
  detail::copy(etl::put(record, event.type->header), event_data{body});
  etl::put(record + offsetof(header, size), static_cast<std::uint16_t>(size));
  etl::put(record + offsetof(header, thread_id), writer.thread.thread_id, writer.thread.process_id,
           time);
  etl::put(record + offsetof(header, activity), writer.activity);
  if (body.data() == event.untrusted_payload.data()) [[likely]]
    return;
  etl::put(record + offsetof(header, flags), header::has_items);
  if (body_is_described_)
    etl::put(record + offsetof(header, descriptor.channel), model::tracelogging::channel);
}

/// What prepare() would do, without its cost. False if there is no room for that.
bool encoder::state_activity(const writer_context& writer, std::size_t then_size,
                             std::uint64_t time) {
  if (!any_activity_told_) return writer.activity == guid{};
  told_thread& told = told_.threads[key_of(writer.thread)];
  if (!told.lacks(writer.activity, open_number_)) return true;
  constexpr std::size_t size = sizeof(etl::event_header) + sizeof(guid);
  if (size + then_size > open_.room()) return false;
  std::byte* const record = open_.append(size);
  etl::put(record, activity_header_, writer.activity);
  etl::put(record + offsetof(etl::event_header, size), static_cast<std::uint16_t>(size));
  etl::put(record + offsetof(etl::event_header, thread_id), writer.thread.thread_id,
           writer.thread.process_id, time);
  told.activity = writer.activity;
  told.buffer = open_number_;
  return true;
}

placement encoder::write_message(writer_context& writer, const pending_event& event,
                                 std::uint64_t time) {
  using header = etl::statement_header;
  const std::size_t size = sizeof(header) + event.untrusted_payload.size();
  if (!is_defined(*event.type->schema) || writer.announced_epoch != epoch_ || size > open_.room() ||
      open_.empty() || !state_activity(writer, size, time)) [[unlikely]] {
    if (const placement front = prepare(writer, event, size, time); front != placement::written)
      return front;
  }
  put_message(open_.append(size), writer, event, time);
  return placement::written;
}

void encoder::add_preamble(record_list& records) const {
  if (session_defined_ || !sink_.wants_definitions()) return;
  records.add_session_manifest();
  records.add_session_facts(sample_one_in_);
}

encoder::told_thread encoder::told_names::of(const detail::thread_context& thread) const {
  const auto found = threads.find(key_of(thread));
  return found != threads.end() ? found->second : told_thread{};
}

record_list encoder::announcements(const told_names& told_so_far, const writer_context& writer,
                                   const pending_event& event, std::uint64_t time) const {
  const detail::thread_context& thread = writer.thread;
  record_list records{{thread.process_id, thread.thread_id, time}, open_.capacity()};
  add_preamble(records);
  if (!holds(told_so_far.processes, thread.process_id, thread.process_name)) {
    records.add_name(model::session_event::process_name, detail::padded_text(thread.process_name));
    if (writer.inner_id != 0)
      records.add(model::session_event::process_origin, writer.origin.pid_namespace,
                  writer.inner_id);
  }
  told_thread told = told_so_far.of(thread);
  if (told.context != thread) {
    records.add_name(model::session_event::thread_name, detail::padded_text(thread.thread_name));
    told = {};
  }
  if (event.type->schema->is_statement && told.lacks(writer.activity, open_number_))
    records.add(model::session_event::statement_activity, writer.activity);
  for (const auto& [place, module] : event.modules) {
    if (holds(told_so_far.modules, {thread.process_id, place.start + place.size}, place)) continue;
    records.add(model::session_event::module_load, place.start, place.size, place.load_bias,
                bytes_of(module->build_id), '\0', bytes_of(module->path), '\0');
  }
  const known_schema& schema = *event.type->schema;
  if (!schema.is_statement &&
      !holds(told_so_far.bindings, {thread.process_id, schema.provider}, &schema))
    records.add_binding(schema);
  if (!is_defined(schema) && sink_.wants_definitions()) records.add_definition(schema);
  if (event.continued_trace)
    records.add(model::session_event::trace_context, writer.activity,
                detail::to_hex(event.continued_trace->trace), '\0');
  return records;
}

void encoder::remember(const writer_context& writer, const pending_event& event) {
  const detail::thread_context& thread = writer.thread;
  const event_type& type = *event.type;
  told_thread told = told_.of(thread);
  if (told.context != thread) told = {thread};
  if (type.schema->is_statement && told.lacks(writer.activity, open_number_))
    told = {thread, writer.activity, open_number_};
  any_activity_told_ = any_activity_told_ || told.activity != guid{};
  if (told_.threads.size() + told_.modules.size() >= max_remembered_threads) forget_names();
  type.schema->used_in = type.schema->defined_in = segment_;
  // Programs whose pid namespaces are unknown may have one id. Each must then be named anew.
  auto& name = told_.processes.try_emplace(thread.process_id, thread.process_name).first->second;
  if (std::exchange(name, thread.process_name) != thread.process_name) ++epoch_;
  told_.threads[key_of(thread)] = told;
  for (const auto& [place, module] : event.modules) {
    // A reader forgets the modules that this one overlaps, so they must be stated again.
    const std::pair key{thread.process_id, place.start + place.size};
    auto old = told_.modules.upper_bound({key.first, place.start});
    while (old != told_.modules.end() && old->first.first == key.first &&
           old->second.start < key.second)
      old = told_.modules.erase(old);
    told_.modules[key] = place;
  }
  if (type.schema->is_statement) return;
  const known_schema*& bound = told_.bindings[{thread.process_id, type.schema->provider}];
  if (bound != nullptr && bound != type.schema) ++epoch_;
  bound = type.schema;
}

void encoder::begin_buffer(std::uint64_t time) {
  ++open_number_;
  open_.mark_spans_since(spans_.open_since(time));
}

std::vector<std::byte> encoder::standing_alone(const saved_event& saved) {
  const pending_event& event = saved.event;
  const bool is_message = event.type->definition == nullptr;
  const byte_view body = is_message ? event.untrusted_payload : body_with_items(event);
  if (event.type->undeclared != nullptr && !body_is_described_) return {};
  std::vector<std::byte> records = announcements({}, saved.writer, event, saved.time).joined();
  const std::size_t start = records.size();
  records.resize(start + etl::align8(body.size() + (is_message ? sizeof(etl::statement_header)
                                                               : sizeof(etl::event_header))));
  is_message ? put_message(&records[start], saved.writer, event, saved.time)
             : put_event(&records[start], saved.writer, event, body, saved.time);
  return records;
}

bool encoder::drops_all() {
  return reached_limit_ ||
         (!sink_.has_room(1) && sink_.on_overflow() == sink::overflow::drop_event);
}

/// The records and what follows them go into one segment.
placement encoder::write_with_room_for(const record_list& records, std::size_t then_size,
                                       std::uint64_t time) {
  const std::size_t buffers = buffers_needed(open_, records, then_size);
  if (!sink_.has_room(buffers)) {
    const sink::overflow rule = sink_.on_overflow();
    reached_limit_ = rule == sink::overflow::stop_session;
    if (reached_limit_) ++epoch_;
    if (rule != sink::overflow::next_segment) return placement::dropped;
    // An empty segment has to take them, however large they are.
    if (session_defined_) return placement::segment_full;
  }
  const bool needs_another = buffers > 1;
  const bool is_lasting = records.has_lasting_record();
  if (!open_.empty() &&
      (is_lasting ? records.records().front().size() > open_.room() : needs_another))
    return placement::buffer_full;
  session_defined_ = true;
  for (const auto& record : records.records()) {
    ensure_room(record.size(), time);
    etl::put(open_.append(record.size()), record);
    if (is_lasting || needs_another) open_.mark_as_needed();
  }
  ensure_room(then_size, time);
  return placement::written;
}

void encoder::ensure_room(std::size_t size, std::uint64_t time) {
  if (size <= open_.room()) return;
  sink_.add(open_, time);
  begin_buffer(time);
}

placement encoder::prepare(writer_context& writer, const pending_event& event, std::size_t size,
                           std::uint64_t time) {
  if (drops_all()) return placement::dropped;
  if (open_.empty()) begin_buffer(time);
  const placement result =
      write_with_room_for(announcements(told_, writer, event, time), size, time);
  if (result != placement::written) return result;
  remember(writer, event);
  writer.announced_schema = event.type->definition != nullptr ? event.type->schema : nullptr;
  writer.announced_epoch = epoch_;
  return result;
}

placement encoder::write(const record_list& own, std::uint64_t time) {
  if (drops_all()) return placement::dropped;
  if (open_.empty()) begin_buffer(time);
  record_list records{{.time = time}, open_.capacity()};
  add_preamble(records);
  records.append(own);
  return write_with_room_for(records, 0, time);
}

void encoder::begin_segment() {
  session_defined_ = false;
  ++segment_;
  forget_names();
}

void encoder::forget_names() {
  ++epoch_;
  told_ = {};
}

void encoder::forget_types() {
  forget_names();
  description_ = {};
}

}  // namespace evtrace::inline v1::collect
