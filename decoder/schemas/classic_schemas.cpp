#include "decoder/schemas/classic_schemas.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "manifest/model/vocabulary.hpp"

namespace evtrace::inline v1::decode {
namespace {

struct kernel_class {
  int group;
  std::string_view name;
  std::string_view id;
};

constexpr int no_group = -1;

constexpr auto kernel_classes = std::to_array<kernel_class>({
    {0x00, "EventTrace", "68fdd900-4a3e-11d1-84f4-0000f80464e3"},
    {0x01, "DiskIo", "3d6fa8d4-fe05-11d0-9dda-00c04fd7ba7c"},
    {0x02, "PageFault", "3d6fa8d3-fe05-11d0-9dda-00c04fd7ba7c"},
    {0x03, "Process", "3d6fa8d0-fe05-11d0-9dda-00c04fd7ba7c"},
    {0x04, "FileIo", "90cbdc39-4a3e-11d1-84f4-0000f80464e3"},
    {0x05, "Thread", "3d6fa8d1-fe05-11d0-9dda-00c04fd7ba7c"},
    {0x06, "TcpIp", "9a280ac0-c8e0-11d1-84e2-00c04fb998a2"},
    {0x08, "UdpIp", "bf3a50c5-a9c9-4988-a005-2df0b7c80f80"},
    {0x09, "Registry", "ae53722e-c863-11d2-8659-00c04fa321a1"},
    {0x0B, "SystemConfig", "01853a65-418f-4f36-aefc-dc0f1d2fd235"},
    {0x0F, "PerfInfo", "ce1dbfb4-137e-4da6-87b0-3f59aa102cbc"},
    {0x14, "Image", "2cb15d1d-5fc1-11d2-abe1-00a0c911f518"},
    {0x18, "StackWalk", "def2fe46-7bd6-4b80-bd94-f57fe20d0ce3"},
    {0x1A, "ALPC", "45d8cccd-539f-4b72-a8b7-5c683142609a"},
    {0x1B, "SplitIo", "d837ca92-12b9-44a5-ad6a-3a65b3578aa8"},
});

struct opcode_name {
  std::string_view event_class;
  int opcode;
  std::string_view name;
};

constexpr auto opcode_names = std::to_array<opcode_name>({
    {"EventTrace", 0, "Header"},
    {"EventTrace", 8, "RDComplete"},
    {"EventTrace", 32, "EndExtension"},
    {"EventTrace", 64, "DbgIdRSDS"},
    {"EventTrace", 66, "BuildInfo"},
    {"EventTrace", 80, "PartitionInfoExtension"},
    {"Process", 2, "End"},
    {"Process", 4, "DCEnd"},
    {"Process", 11, "Terminate"},
    {"Process", 39, "Defunct"},
    {"Thread", 2, "End"},
    {"Thread", 4, "DCEnd"},
    {"Thread", 36, "CSwitch"},
    {"Thread", 50, "ReadyThread"},
    {"Thread", 72, "SetName"},
    {"Image", 2, "UnLoad"},
    {"Image", 4, "DCEnd"},
    {"Image", 10, "Load"},
    {"DiskIo", 10, "Read"},
    {"DiskIo", 11, "Write"},
    {"PerfInfo", 46, "SampleProf"},
    {"StackWalk", 32, "Stack"},
});

/// "Type Name Name, Type Name", with a manifest's type names.
std::vector<model::field> fields_from(std::string_view list) {
  std::vector<model::field> fields;
  for (const std::string_view group : split(list, ",")) {
    const std::vector<std::string_view> words = split(group, " ");
    for (const std::string_view name : std::span{words}.subspan(1)) {
      fields.push_back(
          {std::string{name}, model::find_in_type(words[0]).value_or(in_type::token_sid)});
    }
  }
  return fields;
}

std::vector<model::field> header_fields() {
  std::vector<model::field> fields = fields_from(
      "UInt32 BufferSize Version ProviderVersion NumberOfProcessors, UInt64 EndTime,"
      "UInt32 TimerResolution MaxFileSize, HexInt32 LogFileMode,"
      "UInt32 BuffersWritten StartBuffers PointerSize EventsLost CPUSpeed,"
      "Pointer LoggerName LogFileName, Binary TimeZone, UInt64 BootTime PerfFreq StartTime,"
      "HexInt32 ReservedFlags, UInt32 BuffersLost,"
      "UnicodeString SessionNameString LogFileNameString");
  model::field& zone = *std::ranges::find(fields, in_type::binary, &model::field::in);
  zone.out = out_type::hidden;
  zone.length = {model::extent::source::fixed, sizeof(etl::logfile_back::time_zone)};
  return fields;
}

std::string process_layout(int opcode, int version) {
  if (opcode == 11) return "UInt32 ProcessId";
  if ((opcode > 4 && opcode != 39) || opcode == 0 || version < 1 || version > 5) return {};
  return fmt::format(
      "Pointer {}, UInt32 ProcessId ParentId SessionId, Int32 ExitStatus, {}{}Token UserSID, "
      "AnsiString ImageFileName{}{}{}",
      version == 1 ? "PageDirectoryBase" : "UniqueProcessKey",
      version >= 3 ? "Pointer DirectoryTableBase," : "", version >= 4 ? "UInt32 Flags," : "",
      version >= 2 ? ",UnicodeString CommandLine" : "",
      version >= 4 ? " PackageFullName ApplicationId" : "",
      version == 5 ? ",FILETIME ExitTime" : "");
}

std::string thread_layout(int opcode, int version) {
  if (opcode == 72) return "UInt32 ProcessId TThreadId, UnicodeString ThreadName";
  if (opcode > 4 || opcode == 0 || version < 1 || version > 4) return {};
  if (version == 1 && opcode % 2 == 0) return "UInt32 ProcessId TThreadId";
  return fmt::format(
      "UInt32 ProcessId TThreadId, Pointer StackBase StackLimit UserStackBase UserStackLimit {} "
      "Win32StartAddr{}{}",
      version >= 3 ? "Affinity" : "StartAddr",
      version == 1 ? ",Int8 WaitMode" : " TebBase, UInt32 SubProcessTag",
      version >= 3
          ? ",UInt8 BasePriority PagePriority IoPriority ThreadFlags, UnicodeString ThreadName"
          : "");
}

std::string image_layout(int opcode, int version) {
  if ((opcode != 10 && (opcode < 2 || opcode > 4)) || version > 3) return {};
  if (version == 0) return "Pointer ImageBase, UInt32 ImageSize, UnicodeString FileName";
  if (version == 1) return "Pointer ImageBase ImageSize, UInt32 ProcessId, UnicodeString FileName";
  return fmt::format(
      "Pointer ImageBase ImageSize, UInt32 ProcessId ImageChecksum TimeDateStamp{},"
      "Pointer DefaultBase, UInt32 Reserved1 Reserved2 Reserved3 Reserved4, UnicodeString FileName",
      version == 2 ? " Reserved0" : ",UInt8 SignatureLevel SignatureType, UInt16 Reserved0");
}

std::vector<model::field> fields_of(std::string_view event_class, int opcode, int version) {
  if (event_class == "EventTrace" && opcode == 0) return header_fields();
  if (event_class == "Process") return fields_from(process_layout(opcode, version));
  if (event_class == "Thread") return fields_from(thread_layout(opcode, version));
  return event_class == "Image" ? fields_from(image_layout(opcode, version))
                                : std::vector<model::field>{};
}

std::string opcode_text(std::string_view event_class, int opcode) {
  for (const opcode_name& known : opcode_names) {
    if (known.event_class == event_class && known.opcode == opcode) return std::string{known.name};
  }
  if (opcode > 9) return std::to_string(opcode);
  return std::string{model::predefined_opcodes()[static_cast<std::size_t>(opcode)].text};
}

event_schema make_schema(const guid& class_id, int group, int opcode, int version) {
  constexpr int process_group = 0x03;
  constexpr int image_group = 0x14;
  if (group == process_group && opcode == 10) group = image_group;
  const auto* const known =
      std::ranges::find_if(kernel_classes, [&](const kernel_class& candidate) {
        return group != no_group ? candidate.group == group : guid::parse(candidate.id) == class_id;
      });
  event_schema schema{
      .origin = schema_origin::classic, .event_class = class_id, .fields_known = false};
  if (known == kernel_classes.end() && group == no_group) return schema;
  schema.provider_name = kernel_provider_name;
  schema.shown.task =
      known != kernel_classes.end() ? std::string{known->name} : fmt::format("Group{:#04x}", group);
  if (known != kernel_classes.end()) schema.event_class = guid::parse(known->id).value_or(guid{});
  schema.shown.opcode = opcode_text(schema.shown.task, opcode);
  schema.name = schema.shown.task + "/" + schema.shown.opcode;
  schema.fields = fields_of(schema.shown.task, opcode, version);
  schema.fields_known = !schema.fields.empty();
  return schema;
}

}  // namespace

const event_schema& classic_schemas::find(const etl::record& record) {
  const etl::event_header& header = record.header;
  const int group = record.kind == etl::record_kind::kernel ? record.group : no_group;
  const std::tuple key{header.provider, group, header.opcode, header.version};
  if (const auto found = known_.find(key); found != known_.end()) return *found->second;
  if (arena_.full()) return arena_.unknown();
  return *(known_[key] =
               &arena_.add(make_schema(header.provider, group, header.opcode, header.version)));
}

}  // namespace evtrace::inline v1::decode
