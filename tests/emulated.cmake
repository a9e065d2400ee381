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
