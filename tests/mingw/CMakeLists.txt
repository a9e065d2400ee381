# A user's project for Windows. build.sh cross-compiles it, and the other scripts run it under Wine.
cmake_minimum_required(VERSION 3.22)
project(on_windows C CXX)

set(root ${CMAKE_CURRENT_SOURCE_DIR}/../..)
add_subdirectory(${root} evtrace)

add_library(etw_stand_in SHARED etw_stand_in.cpp ../support/trace_builder.cpp)
target_include_directories(etw_stand_in PRIVATE ../support)
target_compile_features(etw_stand_in PRIVATE cxx_std_20)
evtrace_warnings(etw_stand_in)

# The stand-in comes before advapi32, and so takes ETW's calls.
function(use_stand_in target library)
  target_include_directories(${target} PRIVATE ../support)
  target_link_libraries(${target} PRIVATE ${library} -Wl,--whole-archive etw_stand_in -Wl,--no-whole-archive)
  evtrace_warnings(${target})
endfunction()

foreach(source provider_test.cpp ../programs/any_back_end.cpp ../programs/random_fields.cpp
        ../programs/every_form.cpp ../programs/format_cases.cpp ../programs/every_c_form.c ${root}/examples/one_line.cpp
        ${root}/examples/own_type.cpp ${root}/examples/stall.cpp ${root}/examples/coroutines.cpp
        ${root}/examples/portable.cpp ${root}/examples/in_c.c ${root}/examples/manifest_first/transfer.cpp)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  if(source MATCHES "\\.c$")
    use_stand_in(${name} evtrace::c)
  else()
    use_stand_in(${name} evtrace::sdk)
  endif()
endforeach()
target_link_libraries(coroutines PRIVATE ws2_32)
evtrace_add_provider(transfer ${root}/examples/manifest_first/transfer.man MC)
evtrace_add_provider(every_c_form ${root}/examples/manifest_first/transfer.man C)
evtrace_add_manifest(portable RESOURCES)

# Its resources come from the original manifest, and so have both languages.
evtrace_add_provider(provider_test grouped.man)
add_library(grouped MODULE grouped.cpp)
evtrace_add_provider(grouped grouped.man)
evtrace_add_manifest(grouped RESOURCES grouped.man)
use_stand_in(grouped evtrace::sdk)

# Its provider is in a static library, which is made only after its folder has been read.
add_subdirectory(plugin)
add_library(plugin_events STATIC plugin.cpp)
target_link_libraries(plugin_events PRIVATE evtrace::sdk)
evtrace_warnings(plugin_events)
