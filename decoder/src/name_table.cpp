#include "name_table.hpp"

#include "session_provider.hpp"

namespace evtrace::inline v1::decode {

void name_table::learn(const decoded_event& event) {
  const etl::event_header& header = event.header();
  if (event.schema->origin == schema_origin::classic) {
    const field_value* const process = event.find("ProcessId");
    const field_value* const thread = event.find("TThreadId");
    if (process == nullptr) return;
    store(processes_, process->bits(), event.find("ImageFileName"));
    if (thread != nullptr)
      store(threads_, key(process->bits(), thread->bits()), event.find("ThreadName"));
  } else if (header.id == static_cast<std::uint16_t>(model::session_event::process_name)) {
    store(processes_, header.process_id, event.find("Name"));
  } else if (header.id == static_cast<std::uint16_t>(model::session_event::thread_name)) {
    store(threads_, key(header.process_id, header.thread_id), event.find("Name"));
  }
}

void name_table::store(std::unordered_map<std::uint64_t, std::string>& names, std::uint64_t id,
                       const field_value* name) {
  if (name == nullptr || name->bytes.empty()) return;
  if (names.size() >= most_names) names.clear();
  names[id] = formatter_.plain_text(*name).substr(0, 256);
  stale_ = true;
}

void name_table::look_up(std::uint64_t writer) {
  const auto name_in = [](const auto& names, std::uint64_t id) {
    const auto found = names.find(id);
    return found != names.end() ? std::string_view{found->second} : "";
  };
  process_name_ = name_in(processes_, writer >> 32);
  thread_name_ = name_in(threads_, writer);
  last_writer_ = writer;
  stale_ = false;
}

}  // namespace evtrace::inline v1::decode
