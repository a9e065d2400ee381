#include "base/schema_bytes/undeclared_event.hpp"

#include <evtrace/detail/declaring/span_events.hpp>
#include <evtrace/error.hpp>

#include "base/schema_bytes/described_fields.hpp"
#include "sdk/common/provider_identity.hpp"

namespace evtrace::inline v1::model {
namespace {

template <bool WithResult>
struct stop_fields {
  static constexpr void describe(detail::section_builder& out) {
    if (WithResult) detail::describe_scalar<std::int64_t>(out, {"result"});
    detail::describe_span_end(out);
    out.text("");
  }

  static byte_view bytes() {
    return std::as_bytes(std::span{detail::section<stop_fields>::bytes}).subspan(4);
  }
};

}  // namespace

byte_view undeclared_stop_fields(bool with_result) noexcept {
  return with_result ? stop_fields<true>::bytes() : stop_fields<false>::bytes();
}

provider undeclared_events_of(const schema_view& schema, byte_view provider_schema) {
  require_known_version(schema);
  const detail::undeclared_head head{schema.bytes};
  const detail::provider_identity identity{provider_schema};
  provider owner{.name = std::string{identity.name}, .id = identity.id};
  described_field_reader field_reader{owner.maps};
  const auto add = [&](const char* suffix, std::uint8_t code, byte_view fields) {
    byte_reader bytes{fields};
    owner.events.push_back(
        {.descriptor = {.id = detail::undeclared_event_id, .level = head.level, .opcode = code},
         .name = std::string{head.name} + suffix,
         .layout = owner.templates.size(),
         .role = head.role});
    owner.templates.push_back({.fields = field_reader.read(bytes).fields});
    for (field& next : owner.templates.back().fields) next.notes.is_name = next.map.has_value();
    if (bytes.failed() || head.name.empty())
      throw error{"the schema of an undeclared event is damaged"};
  };
  if (head.role != event_role::span) {
    add("", opcode::info, schema.sections.back());
    return owner;
  }
  add("Start", opcode::start, schema.sections.back());
  add("Stop", opcode::stop, stop_fields<false>::bytes());
  add("Stop", opcode::stop, stop_fields<true>::bytes());
  return owner;
}

}  // namespace evtrace::inline v1::model
