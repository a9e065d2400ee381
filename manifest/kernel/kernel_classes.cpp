#include "manifest/kernel/kernel_classes.hpp"

#include <fmt/format.h>

#include "base/model/vocabulary.hpp"
#include "manifest/kernel/tables/configuration.hpp"
#include "manifest/kernel/tables/lifetimes.hpp"
#include "manifest/kernel/tables/merging.hpp"
#include "manifest/kernel/tables/network.hpp"
#include "manifest/kernel/tables/profiling.hpp"
#include "manifest/kernel/tables/storage.hpp"

namespace evtrace::inline v1::model {
namespace {

struct kernel_class {
  static constexpr int of_merging = -1;

  int group;
  std::string_view name;
  guid id;
  std::span<const kernel::record_type> records;
};

consteval kernel_class class_row(int group, std::string_view name, std::string_view id,
                                 std::span<const kernel::record_type> records) {
  return {group, name, guid::parse(id).value(), records};
}

constexpr std::uint8_t process_group = 0x03;
constexpr std::uint8_t image_group = 0x14;

// clang-format off
constexpr std::array kernel_classes{
    class_row(0x00, "EventTrace", "68fdd900-4a3e-11d1-84f4-0000f80464e3", kernel::event_trace_records),
    class_row(0x01, "DiskIo", "3d6fa8d4-fe05-11d0-9dda-00c04fd7ba7c", kernel::disk_io_records),
    class_row(0x02, "PageFault", "3d6fa8d3-fe05-11d0-9dda-00c04fd7ba7c", kernel::page_fault_records),
    class_row(process_group, "Process", "3d6fa8d0-fe05-11d0-9dda-00c04fd7ba7c", kernel::process_records),
    class_row(0x04, "FileIo", "90cbdc39-4a3e-11d1-84f4-0000f80464e3", kernel::file_io_records),
    class_row(0x05, "Thread", "3d6fa8d1-fe05-11d0-9dda-00c04fd7ba7c", kernel::thread_records),
    class_row(0x06, "TcpIp", "9a280ac0-c8e0-11d1-84e2-00c04fb998a2", kernel::tcp_ip_records),
    class_row(0x08, "UdpIp", "bf3a50c5-a9c9-4988-a005-2df0b7c80f80", kernel::udp_ip_records),
    class_row(0x09, "Registry", "ae53722e-c863-11d2-8659-00c04fa321a1", kernel::registry_records),
    class_row(0x0B, "SystemConfig", "01853a65-418f-4f36-aefc-dc0f1d2fd235", kernel::system_config_records),
    class_row(0x0F, "PerfInfo", "ce1dbfb4-137e-4da6-87b0-3f59aa102cbc", kernel::perf_info_records),
    class_row(image_group, "Image", "2cb15d1d-5fc1-11d2-abe1-00a0c911f518", kernel::image_records),
    class_row(0x18, "StackWalk", "def2fe46-7bd6-4b80-bd94-f57fe20d0ce3", kernel::stack_walk_records),
    class_row(0x1A, "ALPC", "45d8cccd-539f-4b72-a8b7-5c683142609a", kernel::alpc_records),
    class_row(0x1B, "SplitIo", "d837ca92-12b9-44a5-ad6a-3a65b3578aa8", kernel::split_io_records),
    class_row(kernel_class::of_merging, "ImageID", "b3e675d7-2554-4f18-830b-2762732560de", kernel::image_id_records),
    class_row(kernel_class::of_merging, "SysConfig", "9b79ee91-b5fd-41c0-a243-4248e266e9d0", kernel::sys_config_records),
    class_row(kernel_class::of_merging, "MetaData", "bbccf6c1-6cd1-48c4-80ff-839482e37671", kernel::meta_data_records),
};
// clang-format on

field field_from(const kernel::field_word& word, const std::vector<field>& earlier) {
  field made{std::string{word.name}, word.type.in, word.type.out};
  if (!word.has_count) return made;
  extent& size = word.type.count_is_length ? made.length : made.count;
  if (word.is_counted_by_field()) {
    const auto holder = std::ranges::find(earlier, word.count, &field::name);
    size = {extent::source::sibling, static_cast<std::size_t>(holder - earlier.begin()),
            holder->name};
  } else {
    size = {word.count.empty() ? extent::source::rest : extent::source::fixed,
            kernel::to_number(word.count)};
  }
  return made;
}

std::vector<field> fields_in(std::string_view words, int version, kernel_meaning& meaning) {
  std::vector<field> fields;
  while (!words.empty() && words != "...") {
    const kernel::field_word word{kernel::take_until(words, ' ')};
    if (!word.present.has(version)) continue;
    meaning.assign(word.role, fields.size());
    if (!word.is_added()) ++meaning.stored_fields;
    fields.push_back(field_from(word, fields));
  }
  meaning.hides_rest = !words.empty();
  return fields;
}

kernel_record_type record_of(const kernel_class& owner, std::uint8_t opcode, std::uint8_t version) {
  kernel_record_type found{owner.group == kernel_class::of_merging
                               ? provider{"KernelTraceControl", owner.id}
                               : provider{std::string{kernel_provider_name}, kernel_provider_id}};
  event& entry = found.owner.events.emplace_back(
      event{.descriptor = {.version = version, .opcode = opcode}, .event_class = owner.id});
  entry.shown.task = owner.name;
  entry.shown.opcode =
      opcode <= 9 ? std::string{predefined_opcodes()[opcode].text} : std::to_string(opcode);
  for (const kernel::record_type& type : owner.records) {
    for (std::string_view words = type.opcodes; !words.empty();) {
      const kernel::opcode_word word{kernel::take_until(words, ' ')};
      if (word.number != opcode) continue;
      entry.shown.opcode = word.name;
      if (!type.known.has(version)) continue;
      found.meaning.about = type.about;
      found.meaning.stage = word.stage;
      entry.layout = 0;
      found.owner.templates.push_back({.fields = fields_in(type.fields, version, found.meaning)});
    }
  }
  entry.name = entry.shown.task + "/" + entry.shown.opcode;
  return found;
}

}  // namespace

kernel_record_type kernel_record(std::uint8_t group, std::uint8_t opcode, std::uint8_t version) {
  // The kernel files the loading of an image under processes.
  if (group == process_group && opcode == 10) group = image_group;
  const auto* const known = std::ranges::find(kernel_classes, group, &kernel_class::group);
  if (known != kernel_classes.end()) return record_of(*known, opcode, version);
  return record_of({group, fmt::format("Group{:#04x}", group), {}, {}}, opcode, version);
}

std::optional<kernel_record_type> kernel_record(const guid& event_class, std::uint8_t opcode,
                                                std::uint8_t version) {
  const auto* const known = std::ranges::find(kernel_classes, event_class, &kernel_class::id);
  if (known == kernel_classes.end()) return std::nullopt;
  return record_of(*known, opcode, version);
}

}  // namespace evtrace::inline v1::model
