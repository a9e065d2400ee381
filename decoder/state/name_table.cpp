#include "decoder/state/name_table.hpp"

#include "manifest/model/session_provider.hpp"

namespace evtrace::inline v1::decode {

namespace {

template <class Key>
std::string name_in(recent_map<Key, std::string>& names, const Key& own, const Key& kernels) {
  const std::string* found = names.find(own);
  if (found == nullptr) found = names.find(kernels);
  return found != nullptr ? *found : "";
}

}  // namespace

template <class Key>
void name_table::store(recent_map<Key, std::string>& names, const Key& owner,
                       const field_value* name) {
  if (name == nullptr || name->bytes.empty()) return;
  names.set(owner, std::string{formatter_.plain_text(*name).substr(0, 256)});
  handed_out_.clear();
  last_ = nullptr;
}

void name_table::learn(const decoded_event& event) {
  const std::uint16_t id = event.header().descriptor.id;
  if (event.schema->origin == schema_origin::classic) {
    const field_value* const process = event.find("ProcessId");
    if (process == nullptr) return;
    const process_key owner{.id = static_cast<std::uint32_t>(process->bits())};
    store(processes_, owner, event.find("ImageFileName"));
    if (const field_value* const thread = event.find("TThreadId"))
      store(threads_, {owner, static_cast<std::uint32_t>(thread->bits())},
            event.find("ThreadName"));
  } else if (id == static_cast<std::uint16_t>(model::session_event::process_name)) {
    store(processes_, process_of(*event.record), event.find("Name"));
  } else if (id == static_cast<std::uint16_t>(model::session_event::thread_name)) {
    store(threads_, thread_of(*event.record), event.find("Name"));
  } else if (id == static_cast<std::uint16_t>(model::session_event::host)) {
    store(hosts_, event.record->file, event.find("Name"));
  }
}

const name_table::writer_map::value_type& name_table::entry_for(const thread_key& writer) {
  if (handed_out_.size() >= most_handed_out) handed_out_.clear();
  auto& entry = *handed_out_.try_emplace(writer).first;
  if (entry.second == nullptr) {
    const thread_key kernels = writer.in_any_file();
    entry.second = std::make_shared<const writer_names>(writer_names{
        name_in(processes_, writer.process, kernels.process), name_in(threads_, writer, kernels),
        ++last_serial_, name_in(hosts_, writer.process.file, process_key::any_file)});
  }
  return entry;
}

}  // namespace evtrace::inline v1::decode
