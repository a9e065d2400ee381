#include "decoder/state/name_table.hpp"

#include "manifest/model/session_provider.hpp"

namespace evtrace::inline v1::decode {

void name_table::learn(const decoded_event& event) {
  const etl::event_header& header = event.header();
  if (event.schema->origin == schema_origin::classic) {
    const field_value* const process = event.find("ProcessId");
    const field_value* const thread = event.find("TThreadId");
    if (process == nullptr) return;
    store({all, process->bits(), all}, event.find("ImageFileName"));
    if (thread != nullptr) store({all, process->bits(), thread->bits()}, event.find("ThreadName"));
  } else if (header.id == static_cast<std::uint16_t>(model::session_event::process_name)) {
    store({event.record->file, header.process_id, all}, event.find("Name"));
  } else if (header.id == static_cast<std::uint16_t>(model::session_event::thread_name)) {
    store({event.record->file, header.process_id, header.thread_id}, event.find("Name"));
  }
}

void name_table::store(const owner& named, const field_value* name) {
  if (name == nullptr || name->bytes.empty()) return;
  if (names_.size() >= most_names) names_.clear();
  names_[named] = formatter_.plain_text(*name).substr(0, 256);
  last_writer_.reset();
}

void name_table::look_up(const owner& writer) {
  const auto name_of = [&](std::uint64_t thread) {
    auto found = names_.find({writer.file, writer.process, thread});
    if (found == names_.end()) found = names_.find({all, writer.process, thread});
    return found != names_.end() ? std::string_view{found->second} : "";
  };
  process_name_ = name_of(all);
  thread_name_ = name_of(writer.thread);
  last_writer_ = writer;
  ++writer_serial_;
}

}  // namespace evtrace::inline v1::decode
