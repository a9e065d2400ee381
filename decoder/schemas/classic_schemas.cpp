#include "decoder/schemas/classic_schemas.hpp"

#include "manifest/kernel/kernel_classes.hpp"

namespace evtrace::inline v1::decode {
namespace {

constexpr int no_group = -1;

event_schema make_schema(const etl::record& record) {
  constexpr std::uint8_t process_group = 0x03;
  constexpr std::uint8_t image_group = 0x14;
  const model::event_descriptor& descriptor = record.header.descriptor;
  std::optional<std::uint8_t> group = model::kernel_group_of(record.header.provider);
  if (record.kind == etl::record_kind::kernel)
    group = record.group == process_group && descriptor.opcode == 10 ? image_group : record.group;
  if (!group) {
    return {.origin = schema_origin::classic,
            .event_class = record.header.provider,
            .fields_known = false};
  }
  const model::provider owner = model::kernel_record(*group, descriptor.opcode, descriptor.version);
  event_schema schema = schema_of(owner, owner.events[0], schema_origin::classic);
  schema.fields_known = !schema.fields.empty();
  return schema;
}

}  // namespace

const event_schema& classic_schemas::schema_for(const etl::record& record) {
  const etl::event_header& header = record.header;
  const int group = record.kind == etl::record_kind::kernel ? record.group : no_group;
  const std::tuple key{header.provider, group, header.descriptor.opcode, header.descriptor.version};
  if (const auto found = known_.find(key); found != known_.end()) return *found->second;
  if (arena_.full()) return arena_.unknown();
  return *(known_[key] = &arena_.add(make_schema(record)));
}

}  // namespace evtrace::inline v1::decode
