#include "decoder/events/decoded_event.hpp"

#include "decoder/symbols/symbolizer.hpp"

namespace evtrace::inline v1::decode {

const decoded_event& decoded_event::decode(const event& from) {
  type = from.type;
  schema = type->schema;
  writer = from.writer;
  extras = from.extras;
  record.assign({from.bytes, from.size}, {writer->source, from.buffer, writer->file, from.position},
                from.time, *writer->clock);
  record.header.process_id = writer->process;
  record.header.thread_id = writer->thread;
  record.header.activity = from.activity;
  record.header.descriptor = type->descriptor;
  read(schema->fields, extras->completed.empty() ? record.payload : extras->completed,
       record.pointer_size);
  frames_.reset();
  if (extras->code_pointers.empty()) [[likely]]
    return *this;
  notes_ = extras->symbols->describe(extras->code_pointers);
  std::size_t next = 0;
  for (field_value& value : values) {
    if (next < notes_.size() && is_code_pointer(value)) value.note = &notes_[next++];
  }
  return *this;
}

std::span<const stack_frame> decoded_event::symbolized_stack() const {
  if (!frames_) frames_ = extras->symbols->frames_of(extras->stack);
  return *frames_;
}

}  // namespace evtrace::inline v1::decode
