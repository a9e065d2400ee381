#pragma once

#include "manifest/kernel/notation.hpp"

// Samples, interrupts, stacks, page faults and ALPC.
namespace evtrace::inline v1::model::kernel {

inline constexpr auto perf_info_records = std::to_array<record_type>({
    {"46=SampleProf",
     {1, 2},
     "InstructionPointer:ptr=code ThreadId:u32=thread Count:u16=size Reserved:u16=flags@2 "
     "duration_ns:i64=duration ...",
     subject::sample},
    {"47=PmcCounterProf",
     {2, 2},
     "InstructionPointer:ptr=code ThreadId:u32=thread ProfileSource:u16 Reserved:u16"},
    {"48=PmcCtrConfig", {2, 2}, "CounterCount:u32 CounterName:wstr[CounterCount]"},
    {"72=SetInterval+ 73=CollectionStart",
     {2, 3},
     "Source:u32=key NewInterval:u32=size OldInterval:u32=object SourceName:wstr@3",
     subject::sample_interval},
    {"74=CollectionEnd",
     {2, 3},
     "Source:u32=key NewInterval:u32 OldInterval:u32=size SourceName:wstr@3",
     subject::sample_interval},
    {"51=SysClEnter", {2, 2}, "SysCallAddress:ptr=code", subject::running_thread},
    {"52=SysClExit", {2, 2}, "SysCallNtStatus:status", subject::running_thread},
    {"66=ThreadDPC 68=DPC 69=TimerDPC 70=IoTimerDPC",
     {1, 2},
     "InitialTime:u64=began Routine:ptr=code duration_ns:i64=duration ..."},
    {"67=ISR 95=ISR-PASS",
     {1, 2},
     "InitialTime:u64=began Routine:ptr=code ReturnValue:u32@1-1 ReturnValue:u8@2 Vector:u16@2 "
     "Reserved:u8@2 duration_ns:i64=duration ..."},
    {"50=ISR-MSI",
     {2, 2},
     "InitialTime:u64=began Routine:ptr=code ReturnValue:u8 Vector:u16 Reserved:u8 "
     "MessageNumber:u32 duration_ns:i64=duration ..."},
    {"96=WdfISR 97=WdfPassiveISR 98=WdfDPC 103=WdfWorkItem", {2, 2}, "Routine:ptr=code"},
    {"34=Mark", {0, 2}, "Message:str ..."},
});
static_assert(is_sound(perf_info_records));

inline constexpr auto stack_walk_records = std::to_array<record_type>({
    {"32=Stack",
     {2, 2},
     "EventTimeStamp:u64=began StackProcess:u32=process StackThread:u32=thread Stack:ptr[]=frames",
     subject::stack},
    {"34=KeyCreate+ 35=KeyDelete- 36=KeyRundown",
     {2, 2},
     "key:ptr=key StackFrame:ptr[]=frames",
     subject::stack_definition},
    {"37=StackKeyKernel",
     {2, 2},
     "EventTimeStamp:u64=began StackProcess:u32=process StackThread:u32=thread StackKey:ptr=key",
     subject::kernel_stack_key},
    {"38=StackKeyUser",
     {2, 2},
     "EventTimeStamp:u64=began StackProcess:u32=process StackThread:u32=thread StackKey:ptr=key",
     subject::user_stack_key},
});
static_assert(is_sound(stack_walk_records));

inline constexpr auto page_fault_records = std::to_array<record_type>({
    {"10=TransitionFault 11=DemandZeroFault 12=CopyOnWrite 13=GuardPageFault 14=HardPageFault "
     "15=AccessViolation",
     {2, 2},
     "VirtualAddress:ptr ProgramCounter:ptr=code",
     subject::running_thread},
    {"32=HardFault",
     {2, 2},
     "InitialTime:u64=began ReadOffset:u64 VirtualAddress:ptr FileObject:ptr=key "
     "TThreadId:u32=thread ByteCount:u32 FileName:str=file_name duration_ns:i64=duration"},
    {"98=VirtualAlloc 99=VirtualFree",
     {2, 2},
     "BaseAddress:ptr RegionSize:size ProcessId:u32=process Flags:x32"},
    {"128=VirtualAllocDCStart 129=VirtualAllocDCEnd",
     {2, 2},
     "BaseAddress:ptr RegionSize:size ProcessId:u32=process Flags:x32 CommitSizeInBytes:size"},
    {"105=ImageLoadBacked",
     {2, 2},
     "FileObject:ptr=key DeviceChar:x32 FileChar:u16 LoadFlags:u16 FileName:str=file_name"},
});
static_assert(is_sound(page_fault_records));

inline constexpr auto alpc_records = std::to_array<record_type>({
    {"33=ALPC-Send-Message 34=ALPC-Receive-Message 35=ALPC-Wait-For-Reply",
     {2, 2},
     "MessageID:u32"},
    {"36=ALPC-Wait-For-New-Message", {2, 2}, "IsServerPort:u32 PortName:wstr"},
    {"37=ALPC-Unwait", {2, 2}, "Status:status"},
});
static_assert(is_sound(alpc_records));

}  // namespace evtrace::inline v1::model::kernel
