#include "decoder/schemas/event_info_store.hpp"

#include "support/fail.hpp"

namespace evtrace::inline v1::decode {
namespace {

constexpr std::size_t max_faults = 20;

/// Each schema has its own copy of its maps.
constexpr std::size_t max_map_bytes = 128 << 20;

}  // namespace

bool event_info_records::has_room_for(const etl::located_record& record) {
  if (bytes_ > max_bytes) return false;
  bytes_ += record.payload.size();
  if (bytes_ > max_bytes)
    faults.push_back(record.describe("the embedded schemas exceed the limit of 64 MiB"));
  return bytes_ <= max_bytes;
}

void event_info_records::add_event(const etl::located_record& record) {
  const std::optional<model::described_event> key = model::event_described_by(record.payload);
  if (key && !events.contains(*key) && has_room_for(record))
    events[*key] = {{record.payload.begin(), record.payload.end()}, record.describe("")};
}

void event_info_records::add_map(const etl::located_record& record) try {
  byte_reader payload{record.payload};
  const auto provider = payload.read<guid>();
  model::value_map map = model::read_map_info(payload.rest());
  std::pair key{provider, map.name};
  if (!maps.contains(key) && has_room_for(record)) maps.emplace(std::move(key), std::move(map));
} catch (const error& cause) {
  if (faults.size() < max_faults)
    faults.push_back(
        record.describe(std::string{"an embedded map cannot be read: "} + cause.what()));
}

event_info_store::event_info_store(const event_info_records& records, schema_arena& arena,
                                   const diagnostics& complain)
    : records_{records}, arena_{arena}, complain_{complain} {
  for (const std::string& fault : records.faults) complain.damage(fault);
}

const event_schema* event_info_store::schema_for(const etl::record& record) {
  const model::event_descriptor& descriptor = record.header.descriptor;
  const bool is_classic = record.kind != etl::record_kind::event;
  const model::described_event key{record.header.provider,
                                   is_classic ? std::uint16_t{descriptor.opcode} : descriptor.id,
                                   descriptor.version, is_classic};
  if (const auto known = schemas_.find(key); known != schemas_.end()) return known->second;
  const auto info = records_.events.find(key);
  if (info == records_.events.end()) return nullptr;
  return schemas_[key] = arena_.full() ? nullptr : make_schema(info->second, is_classic);
}

const event_schema* event_info_store::make_schema(const event_info_records::stored_info& info,
                                                  bool is_classic) try {
  const auto find_map = [&](const guid& provider, const std::string& name) {
    const auto found = records_.maps.find({provider, name});
    if (found == records_.maps.end() || map_bytes_ > max_map_bytes)
      return static_cast<const model::value_map*>(nullptr);
    map_bytes_ += model::memory_of(found->second.entries);
    return &found->second;
  };
  const model::provider& owner =
      providers_.emplace_back(model::read_event_info(info.bytes, find_map));
  event_schema made = schema_of(owner, owner.events[0],
                                is_classic ? schema_origin::classic : schema_origin::manifest);
  read_as_windows_does(made);
  return &arena_.add(std::move(made));
} catch (const error& cause) {
  complain_.damage(info.place + "an embedded schema cannot be read: " + cause.what());
  return nullptr;
}

}  // namespace evtrace::inline v1::decode
