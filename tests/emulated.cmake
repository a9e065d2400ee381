# Running the tests of a cross build under CMAKE_CROSSCOMPILING_EMULATOR.

# They start programs by name, and find these scripts first.
list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
get_directory_property(test_targets BUILDSYSTEM_TARGETS)
get_directory_property(example_targets DIRECTORY ../examples BUILDSYSTEM_TARGETS)
foreach(target evtrace_cli transfer ${test_targets} ${example_targets})
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "EXECUTABLE")
    file(GENERATE OUTPUT emulated/$<TARGET_FILE_NAME:${target}>
         CONTENT "#!/bin/sh\nexec ${emulator} '$<TARGET_FILE:${target}>' \"$@\"\n"
         FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  endif()
endforeach()

set(beyond_an_emulator
  # These step through x86-64 instructions.
  AtEachInstruction.AWriterThatIsKilledLeavesEveryWriteThatReturned
  AtEachInstruction.ASignalHandlerMayWriteAlsoAsAThreadsFirst
  AtEachInstruction.OfASpanASignalHandlerMayWriteItsOwn
  AtEachInstruction.TheChunkMayBeRevokedAndGivenToOthers
  Failures.AWriterThatScribblesOnItsChunkHarmsNoOtherAndIsAccountedFor
  Failures.StopEndsDespiteAReaderThatNeverReadsAndAStoppedWriter
  # These would see the emulator's name, threads, memory or mappings.
  Outputs.PerfettoHasActivitiesAsSlicesOnNamedThreads
  Control.ReachesARunningProgramWhoseThreadWroteOnceAndSleeps
  Control.ProvidersListsABinarysAndAProcesssOwn
  Hosts.AHundredThousandThreadsTraceFromTheirDestructorsInBoundedMemory
  DebugLog.ADebuggerCanFlushIt
  # The emulator ignores MADV_REMOVE.
  IdleThreads.HoldLittleOfTheSessionsThatHaveStopped
  # These trace system calls, look into /proc, or rely on a fork or a signal being the kernel's own.
  Modes/KilledAtEachCall.* RandomKills.* Membarrier.* Fence.ACollector* Pid.* Namespaces.* FirstWrite.*
  ShortLives.* Endings.* Triggers.* Overlay.* RuntimeFolder.WhenDeleted* Unreached.* LongSeries.* Unit.*
  # These run a copy of a program, which has no script, or a program that starts itself.
  Help.OfEachCommandHasAnExampleThatWorks
  Braces.CanBeStripped*
  Explain.RandomTreesAcrossThreadsAndProcessesComeBack
  Traceparent.JoinsTwoProcessesInOneTree
  Privacy.AnotherUserCanNeitherReadNorSteerASession
  Container.* SetUid.* Envoy.Can* SafeOutputs.AreAsPrivate* SafeOutputs.AFilteredReport* SafeOutputs.ThatAreKilled*
  Privacy.ASetUidProgramIgnoresTheEnvironment
  LogFormats.ThoseOfAnotherBuildAreNeverApplied
  LogFormats.AStrippedBuildInTheSameTraceSessionDoesNotCostAnotherItsText)
list(JOIN beyond_an_emulator ":" left_out)
message(STATUS "Cross-compiling: the tests that run compilers are left out, and those that tests/emulated.cmake lists")
