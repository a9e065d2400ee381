#include "decoder/outputs/event_printer.hpp"

#include "decoder/resolve/schema_gaps.hpp"

namespace evtrace::inline v1::decode {

event_printer::event_printer(std::unique_ptr<event_format> format, text_sink sink)
    : trace_consumer{{.threads = true}}, format_{std::move(format)}, out_{std::move(sink)} {
  format_->begin(out_);
}

void event_printer::take(const event_batch& batch) {
  std::vector<std::uint32_t>& depths = lanes_[batch.lane].depths;
  depths.clear();
  for (const event& next : batch.events()) {
    if (next.type->schema->statement != nullptr && next.selected.passes())
      depths.push_back(format_->depth_of(next));
  }
}

void event_printer::work_on(const event_batch& batch) {
  lane& own = lanes_[batch.lane];
  // It is made on its own thread, which keeps its memory apart from that of the others.
  if (!own.format) own.format = format_->twin();
  own.text.clear();
  auto depth = own.depths.begin();
  for (const event& next : batch.events()) {
    if (!next.selected.passes()) continue;
    own.format->print(own.text, own.decoded.decode(next),
                      next.type->schema->statement != nullptr ? *depth++ : 0);
    if (batch.gaps != nullptr) batch.gaps->add_if_unchecked(own.decoded);
  }
}

void event_printer::deliver(const event_batch& batch) {
  out_.write_through(lanes_[batch.lane].text.view());
}

void event_printer::finish() {
  format_->end(out_);
  out_.flush();
}

}  // namespace evtrace::inline v1::decode
