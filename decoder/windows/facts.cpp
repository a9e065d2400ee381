#include "decoder/windows/facts.hpp"

#include <filesystem>

#include "base/model/vocabulary.hpp"

namespace evtrace::inline v1::decode {
namespace {

constexpr guid runtime_provider = guid::parse("e13c0d23-ccbc-4e12-931b-d9cc2eee27e4").value();
constexpr guid private_runtime_provider =
    guid::parse("763fd754-7086-4dfe-95eb-c01a46faf4ca").value();
constexpr guid rundown_provider = guid::parse("a669021c-c450-4609-a035-5af59af4df18").value();

// Rundown's MethodDCStartVerbose and MethodDCEndVerbose have the same ids and fields.
constexpr std::uint16_t method_load_verbose = 143;
constexpr std::uint16_t method_unload_verbose = 144;
constexpr std::uint16_t runtime_stack_walk = 82;

constexpr std::size_t longest_method_name = 1024;

fact method_fact(const etl::record& record, life_stage stage) {
  fact found{{subject::method, stage, record.header.process_id}};
  byte_reader payload{record.payload};
  payload.bytes(16);  // MethodID and ModuleID
  found.key = payload.read<std::uint64_t>();
  found.size = payload.read<std::uint32_t>();
  payload.bytes(8);  // MethodToken and MethodFlags
  append_utf16le(found.name, payload.terminated(2));
  append_utf16le(found.name += '.', payload.terminated(2));
  found.name.resize(std::min(found.name.size(), longest_method_name));
  return payload.failed() ? fact{} : found;
}

fact runtime_stack_fact(const etl::record& record) {
  fact found{{.about = subject::runtime_stack}};
  byte_reader payload{record.payload};
  payload.bytes(4);  // ClrInstanceID and padding
  const std::size_t size = std::size_t{payload.read<std::uint32_t>()} * record.pointer_size;
  found.frames = payload.rest().first(std::min(size, payload.rest().size()));
  return found;
}

}  // namespace

fact kernel_fact(const etl::record& record, const event_schema& schema,
                 model::payload_values& values) {
  const model::kernel_meaning& meaning = schema.kernel;
  values.read(std::span{schema.fields}.first(meaning.stored_fields), record.payload,
              record.pointer_size);
  if (values.unfit != nullptr) return {};
  const auto number = [&](field_role role, std::uint64_t otherwise = 0) {
    return meaning.has(role) ? values.field(meaning.field_for(role)).unsigned_bits() : otherwise;
  };
  const auto text = [&](field_role role) {
    if (!meaning.has(role)) return std::string{};
    const model::field_value& value = values.field(meaning.field_for(role));
    return model::is_wide_text(value.field->in) ? from_utf16le(value.bytes)
                                                : from_unknown_code_page(as_text(value.bytes));
  };
  fact found{
      {meaning.about, meaning.stage, static_cast<std::uint32_t>(number(field_role::process, no_id)),
       static_cast<std::uint32_t>(number(field_role::thread, no_id)), number(field_role::key),
       number(field_role::size)},
      number(field_role::object),
      number(field_role::began),
      text(meaning.has(field_role::path) ? field_role::path : field_role::name),
      text(field_role::target)};
  if (meaning.has(field_role::frames)) {
    const std::size_t count = values.field(meaning.field_for(field_role::frames)).descendants;
    found.frames = record.payload.first(record.payload.size() - values.undecoded.size())
                       .last(count * record.pointer_size);
  }
  // The oldest images name no process.
  if (found.about == subject::image && found.process == no_id)
    found.process = record.header.process_id;
  // In 32 bits, a program may have addresses in the upper half too.
  found.is_driver =
      found.about == subject::image && is_in_kernel(found.key, record.pointer_size) &&
      (record.pointer_size == 8 ||
       equal_ignoring_case(std::filesystem::path{found.name}.extension().string(), ".sys"));
  return found;
}

fact runtime_fact(const etl::record& record) {
  const std::uint16_t id = record.header.descriptor.id;
  if (record.kind != etl::record_kind::event) return {};
  const bool is_method = id == method_load_verbose || id == method_unload_verbose;
  if (is_method && record.header.provider == rundown_provider)
    return method_fact(record, life_stage::exists);
  if (record.header.provider != runtime_provider) return {};
  if (is_method)
    return method_fact(record, id == method_load_verbose ? life_stage::begins : life_stage::ends);
  return id == runtime_stack_walk ? runtime_stack_fact(record) : fact{};
}

bool is_of_runtime(const etl::record& record) {
  return record.header.provider == runtime_provider ||
         record.header.provider == private_runtime_provider;
}

}  // namespace evtrace::inline v1::decode
