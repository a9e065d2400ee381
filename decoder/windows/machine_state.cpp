#include "decoder/windows/machine_state.hpp"

namespace evtrace::inline v1::decode {
namespace {

constexpr std::uint64_t timer_source = 0;

template <class Table, class Key, class Value>
void follow(Table& table, life_stage stage, const Key& key, const Value& value) {
  stage == life_stage::ends ? table.end(key) : static_cast<void>(table.obtain(key) = value);
}

}  // namespace

void machine_state::apply(const fact& found, const etl::located_record& record) {
  switch (found.about) {
    case subject::process:
      if (found.stage == life_stage::begins) processes_.obtain(found.process) = {};
      if (found.stage == life_stage::ends) processes_.end(found.process);
      break;
    case subject::thread:
      follow(process_of_thread_, found.stage, found.thread, found.process);
      break;
    case subject::image:
    case subject::method: apply_to_code(found); break;
    case subject::file: follow(file_names_, found.stage, found.key, found.name); break;
    case subject::file_handle:
      if (found.stage != life_stage::exists)
        follow(file_names_, found.stage, found.object, found.name);
      break;
    case subject::disk_request:
      if (found.stage == life_stage::begins)
        issuer_of_request_.set(found.object, record.header.thread_id);
      if (found.stage != life_stage::begins) issuer_of_request_.erase(found.object);
      break;
    case subject::context_switch: running_[record.processor] = found.thread; break;
    case subject::sample_interval:
      if (found.key == timer_source && found.size != 0) sample_interval_ = found.size;
      break;
    default: break;
  }
}

void machine_state::apply_to_code(const fact& found) {
  if (found.stage == life_stage::ends) {
    if (process_code* const code = processes_.find(found.code_owner()))
      found.about == subject::image ? code->images.erase(found.key)
                                    : code->methods.erase(found.key);
  } else if (found.about == subject::image) {
    processes_.obtain(found.code_owner())
        .images.put(found.key, found.size,
                    {found.key, identities_.keep({.path = found.name, .is_of_windows = true})});
  } else {
    processes_.obtain(found.process)
        .methods.put(found.key, found.size, std::make_shared<const std::string>(found.name));
  }
}

std::uint32_t machine_state::thread_for(const fact& found, const etl::located_record& record) {
  if (found.thread != no_id) return found.thread;
  // These are of a whole process, whichever thread wrote them. An image is loaded by its own.
  if (found.about == subject::process ||
      (found.about == subject::image && found.stage != life_stage::begins))
    return no_id;
  if (record.header.thread_id != no_id) return record.header.thread_id;
  if (found.about == subject::running_thread && running_.contains(record.processor))
    return running_[record.processor];
  const std::uint32_t* const issuer =
      found.about == subject::disk_request ? issuer_of_request_.find(found.object) : nullptr;
  return issuer != nullptr ? *issuer : no_id;
}

void machine_state::identify(const fact& found, etl::located_record& record) {
  etl::event_header& header = record.header;
  const std::uint32_t thread = thread_for(found, record);
  if (found.process != no_id) {
    header.process_id = found.process;
  } else if (thread != no_id && (thread != header.thread_id || header.process_id == no_id)) {
    const std::uint32_t* const owner = process_of_thread_.find(thread);
    header.process_id = thread == 0 ? idle_process : owner != nullptr ? *owner : no_id;
  }
  header.thread_id = thread;
}

code_address machine_state::locate(std::uint32_t process, std::uint64_t address) {
  code_address place{address};
  for (const std::uint32_t owner : {process, idle_process}) {
    const process_code* const code = processes_.find(owner);
    if (code == nullptr) continue;
    if (const auto* const method = code->methods.find(address)) place.method = *method;
    if (const loaded_module* const image = code->images.find(address)) {
      place.module = image->identity;
      place.load_bias = image->bias;
    }
    if (place.module != nullptr || place.method) break;
  }
  return place;
}

std::string_view machine_state::file_name(const fact& found) {
  const std::string* name = file_names_.find_alive(found.key);
  if (name == nullptr && found.about != subject::disk_request)
    name = file_names_.find_alive(found.object);
  if (name == nullptr) name = file_names_.find(found.key);
  return name != nullptr ? *name : std::string_view{};
}

}  // namespace evtrace::inline v1::decode
