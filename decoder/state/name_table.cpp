#include "decoder/state/name_table.hpp"

#include "manifest/model/session_provider.hpp"

namespace evtrace::inline v1::decode {

namespace {

template <class Key>
std::string name_in(recent_map<Key, std::string>& names, const Key& owner) {
  const std::string* const found = names.find(owner);
  return found != nullptr ? *found : "";
}

}  // namespace

void name_table::learn(const decoded_event& event) {
  const field_value* const name = event.find("Name");
  if (name == nullptr || name->bytes.empty()) return;
  const std::string_view text = formatter_.plain_text(*name);
  switch (static_cast<model::session_event>(event.header().descriptor.id)) {
    case model::session_event::process_name: return name_process(process_of(*event.record), text);
    case model::session_event::thread_name: return name_thread(thread_of(*event.record), text);
    case model::session_event::host: return name_host(event.record->file, text);
    default: break;
  }
}

const name_table::writer_map::value_type& name_table::entry_for(const thread_key& writer,
                                                                std::size_t machine) {
  if (handed_out_.size() >= most_handed_out) handed_out_.clear();
  auto& entry = *handed_out_.try_emplace(writer).first;
  if (entry.second == nullptr) {
    const process_key process{machine, writer.process.id};
    entry.second = std::make_shared<const writer_names>(
        writer_names{name_in(processes_, process), name_in(threads_, {process, writer.id}),
                     ++last_serial_, name_in(hosts_, machine)});
  }
  return entry;
}

}  // namespace evtrace::inline v1::decode
