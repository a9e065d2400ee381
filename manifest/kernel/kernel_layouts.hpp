#pragma once

#include <array>

#include "manifest/model/model.hpp"

// The fields of the kernel's records, with Microsoft's names.
namespace evtrace::inline v1::model::kernel {

inline constexpr int any_version = UINT8_MAX;

struct kernel_field {
  std::string_view name;
  in_type type;
  int first_version = 0;
  int last_version = any_version;
  std::size_t hidden_bytes = 0;  ///< Of a binary field that is not shown.
};

inline constexpr auto header_fields = std::to_array<kernel_field>({
    {"BufferSize", in_type::uint32},
    {"Version", in_type::uint32},
    {"ProviderVersion", in_type::uint32},
    {"NumberOfProcessors", in_type::uint32},
    {"EndTime", in_type::uint64},
    {"TimerResolution", in_type::uint32},
    {"MaxFileSize", in_type::uint32},
    {"LogFileMode", in_type::hex_int32},
    {"BuffersWritten", in_type::uint32},
    {"StartBuffers", in_type::uint32},
    {"PointerSize", in_type::uint32},
    {"EventsLost", in_type::uint32},
    {"CPUSpeed", in_type::uint32},
    {"LoggerName", in_type::pointer},
    {"LogFileName", in_type::pointer},
    {"TimeZone", in_type::binary, 0, any_version, 176},
    {"BootTime", in_type::uint64},
    {"PerfFreq", in_type::uint64},
    {"StartTime", in_type::uint64},
    {"ReservedFlags", in_type::hex_int32},
    {"BuffersLost", in_type::uint32},
    {"SessionNameString", in_type::unicode_string},
    {"LogFileNameString", in_type::unicode_string},
});

inline constexpr auto process_fields = std::to_array<kernel_field>({
    {"PageDirectoryBase", in_type::pointer, 1, 1},
    {"UniqueProcessKey", in_type::pointer, 2},
    {"ProcessId", in_type::uint32},
    {"ParentId", in_type::uint32},
    {"SessionId", in_type::uint32},
    {"ExitStatus", in_type::int32},
    {"DirectoryTableBase", in_type::pointer, 3},
    {"Flags", in_type::uint32, 4},
    {"UserSID", in_type::token_sid},
    {"ImageFileName", in_type::ansi_string},
    {"CommandLine", in_type::unicode_string, 2},
    {"PackageFullName", in_type::unicode_string, 4},
    {"ApplicationId", in_type::unicode_string, 4},
    {"ExitTime", in_type::filetime, 5},
});

inline constexpr auto process_id_fields = std::to_array<kernel_field>({
    {"ProcessId", in_type::uint32},
});

inline constexpr auto thread_fields = std::to_array<kernel_field>({
    {"ProcessId", in_type::uint32},
    {"TThreadId", in_type::uint32},
    {"StackBase", in_type::pointer},
    {"StackLimit", in_type::pointer},
    {"UserStackBase", in_type::pointer},
    {"UserStackLimit", in_type::pointer},
    {"StartAddr", in_type::pointer, 1, 2},
    {"Affinity", in_type::pointer, 3},
    {"Win32StartAddr", in_type::pointer},
    {"WaitMode", in_type::int8, 1, 1},
    {"TebBase", in_type::pointer, 2},
    {"SubProcessTag", in_type::uint32, 2},
    {"BasePriority", in_type::uint8, 3},
    {"PagePriority", in_type::uint8, 3},
    {"IoPriority", in_type::uint8, 3},
    {"ThreadFlags", in_type::uint8, 3},
    {"ThreadName", in_type::unicode_string, 3},
});

inline constexpr auto thread_id_fields = std::to_array<kernel_field>({
    {"ProcessId", in_type::uint32},
    {"TThreadId", in_type::uint32},
});

inline constexpr auto thread_name_fields = std::to_array<kernel_field>({
    {"ProcessId", in_type::uint32},
    {"TThreadId", in_type::uint32},
    {"ThreadName", in_type::unicode_string},
});

inline constexpr auto image_fields = std::to_array<kernel_field>({
    {"ImageBase", in_type::pointer},
    {"ImageSize", in_type::uint32, 0, 0},
    {"ImageSize", in_type::pointer, 1},
    {"ProcessId", in_type::uint32, 1},
    {"ImageChecksum", in_type::uint32, 2},
    {"TimeDateStamp", in_type::uint32, 2},
    {"Reserved0", in_type::uint32, 2, 2},
    {"SignatureLevel", in_type::uint8, 3},
    {"SignatureType", in_type::uint8, 3},
    {"Reserved0", in_type::uint16, 3},
    {"DefaultBase", in_type::pointer, 2},
    {"Reserved1", in_type::uint32, 2},
    {"Reserved2", in_type::uint32, 2},
    {"Reserved3", in_type::uint32, 2},
    {"Reserved4", in_type::uint32, 2},
    {"FileName", in_type::unicode_string},
});

}  // namespace evtrace::inline v1::model::kernel
