#include "manifest/kernel/kernel_classes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "manifest/kernel/kernel_layouts.hpp"
#include "manifest/model/vocabulary.hpp"

namespace evtrace::inline v1::model {

namespace {

enum class kernel_group : std::uint8_t {
  event_trace = 0x00,
  disk_io = 0x01,
  page_fault = 0x02,
  process = 0x03,
  file_io = 0x04,
  thread = 0x05,
  tcp_ip = 0x06,
  udp_ip = 0x08,
  registry = 0x09,
  system_config = 0x0B,
  perf_info = 0x0F,
  image = 0x14,
  stack_walk = 0x18,
  alpc = 0x1A,
  split_io = 0x1B
};

struct kernel_class {
  kernel_group group;
  std::string_view name;
  guid id;
};

consteval guid class_id(std::string_view text) { return guid::parse(text).value(); }

constexpr auto kernel_classes = std::to_array<kernel_class>({
    {kernel_group::event_trace, "EventTrace", class_id("68fdd900-4a3e-11d1-84f4-0000f80464e3")},
    {kernel_group::disk_io, "DiskIo", class_id("3d6fa8d4-fe05-11d0-9dda-00c04fd7ba7c")},
    {kernel_group::page_fault, "PageFault", class_id("3d6fa8d3-fe05-11d0-9dda-00c04fd7ba7c")},
    {kernel_group::process, "Process", class_id("3d6fa8d0-fe05-11d0-9dda-00c04fd7ba7c")},
    {kernel_group::file_io, "FileIo", class_id("90cbdc39-4a3e-11d1-84f4-0000f80464e3")},
    {kernel_group::thread, "Thread", class_id("3d6fa8d1-fe05-11d0-9dda-00c04fd7ba7c")},
    {kernel_group::tcp_ip, "TcpIp", class_id("9a280ac0-c8e0-11d1-84e2-00c04fb998a2")},
    {kernel_group::udp_ip, "UdpIp", class_id("bf3a50c5-a9c9-4988-a005-2df0b7c80f80")},
    {kernel_group::registry, "Registry", class_id("ae53722e-c863-11d2-8659-00c04fa321a1")},
    {kernel_group::system_config, "SystemConfig", class_id("01853a65-418f-4f36-aefc-dc0f1d2fd235")},
    {kernel_group::perf_info, "PerfInfo", class_id("ce1dbfb4-137e-4da6-87b0-3f59aa102cbc")},
    {kernel_group::image, "Image", class_id("2cb15d1d-5fc1-11d2-abe1-00a0c911f518")},
    {kernel_group::stack_walk, "StackWalk", class_id("def2fe46-7bd6-4b80-bd94-f57fe20d0ce3")},
    {kernel_group::alpc, "ALPC", class_id("45d8cccd-539f-4b72-a8b7-5c683142609a")},
    {kernel_group::split_io, "SplitIo", class_id("d837ca92-12b9-44a5-ad6a-3a65b3578aa8")},
});

struct record_type {
  kernel_group group;
  std::uint8_t opcode;
  std::string_view name;
  std::span<const kernel::kernel_field> fields{};
  int first_version = 0;
  int last_version = kernel::any_version;
};

constexpr auto record_types = std::to_array<record_type>({
    {kernel_group::event_trace, 0, "Header", kernel::header_fields},
    {kernel_group::event_trace, 8, "RDComplete"},
    {kernel_group::event_trace, 32, "EndExtension"},
    {kernel_group::event_trace, 64, "DbgIdRSDS"},
    {kernel_group::event_trace, 66, "BuildInfo"},
    {kernel_group::event_trace, 80, "PartitionInfoExtension"},
    {kernel_group::process, 1, "Start", kernel::process_fields, 1, 5},
    {kernel_group::process, 2, "End", kernel::process_fields, 1, 5},
    {kernel_group::process, 3, "DCStart", kernel::process_fields, 1, 5},
    {kernel_group::process, 4, "DCEnd", kernel::process_fields, 1, 5},
    {kernel_group::process, 39, "Defunct", kernel::process_fields, 1, 5},
    {kernel_group::process, 11, "Terminate", kernel::process_id_fields},
    {kernel_group::thread, 1, "Start", kernel::thread_fields, 1, 4},
    {kernel_group::thread, 2, "End", kernel::thread_id_fields, 1, 1},
    {kernel_group::thread, 2, "End", kernel::thread_fields, 2, 4},
    {kernel_group::thread, 3, "DCStart", kernel::thread_fields, 1, 4},
    {kernel_group::thread, 4, "DCEnd", kernel::thread_id_fields, 1, 1},
    {kernel_group::thread, 4, "DCEnd", kernel::thread_fields, 2, 4},
    {kernel_group::thread, 36, "CSwitch"},
    {kernel_group::thread, 50, "ReadyThread"},
    {kernel_group::thread, 72, "SetName", kernel::thread_name_fields},
    {kernel_group::image, 2, "UnLoad", kernel::image_fields, 0, 3},
    {kernel_group::image, 3, "DCStart", kernel::image_fields, 0, 3},
    {kernel_group::image, 4, "DCEnd", kernel::image_fields, 0, 3},
    {kernel_group::image, 10, "Load", kernel::image_fields, 0, 3},
    {kernel_group::disk_io, 10, "Read"},
    {kernel_group::disk_io, 11, "Write"},
    {kernel_group::perf_info, 46, "SampleProf"},
    {kernel_group::stack_walk, 32, "Stack"},
});

template <class Versioned>
bool covers(const Versioned& entry, int version) {
  return version >= entry.first_version && version <= entry.last_version;
}

std::vector<field> fields_in(const record_type& type, int version) {
  std::vector<field> fields;
  for (const kernel::kernel_field& next : type.fields) {
    if (!covers(next, version)) continue;
    field& added = fields.emplace_back(field{std::string{next.name}, next.type});
    if (next.hidden_bytes == 0) continue;
    added.out = out_type::hidden;
    added.length = {extent::source::fixed, next.hidden_bytes};
  }
  return fields;
}

}  // namespace

std::optional<std::uint8_t> kernel_group_of(const guid& event_class) {
  const auto* const known = std::ranges::find(kernel_classes, event_class, &kernel_class::id);
  if (known == kernel_classes.end()) return std::nullopt;
  return static_cast<std::uint8_t>(known->group);
}

provider kernel_record(std::uint8_t group, std::uint8_t opcode, std::uint8_t version) {
  provider owner{.name = std::string{kernel_provider_name}, .id = kernel_provider_id};
  event& entry =
      owner.events.emplace_back(event{.descriptor = {.version = version, .opcode = opcode}});
  entry.shown.task = fmt::format("Group{:#04x}", group);
  entry.shown.opcode =
      opcode <= 9 ? std::string{predefined_opcodes()[opcode].text} : std::to_string(opcode);
  for (const kernel_class& known : kernel_classes) {
    if (known.group != kernel_group{group}) continue;
    entry.shown.task = known.name;
    entry.event_class = known.id;
  }
  for (const record_type& type : record_types) {
    if (type.group != kernel_group{group} || type.opcode != opcode) continue;
    entry.shown.opcode = type.name;
    if (type.fields.empty() || !covers(type, version)) continue;
    entry.layout = owner.templates.size();
    owner.templates.push_back({.fields = fields_in(type, version)});
  }
  entry.name = entry.shown.task + "/" + entry.shown.opcode;
  return owner;
}

}  // namespace evtrace::inline v1::model
