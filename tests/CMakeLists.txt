find_package(GTest REQUIRED)
include(GoogleTest)

# The headers are tested with both compilers, whichever one builds the project.
find_program(EVTRACE_GCC g++ REQUIRED)
find_program(EVTRACE_CLANG NAMES clang++-19 clang++ REQUIRED)
set(compilers ${EVTRACE_GCC} ${EVTRACE_CLANG})
set(sdk_flags -std=c++20 -I${PROJECT_SOURCE_DIR}/sdk/include -idirafter ${Boost_INCLUDE_DIRS})

if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_compile_definitions(SANITIZED)
endif()

function(test_program name)
  add_executable(${name} programs/${name}.cpp)
  target_include_directories(${name} PRIVATE support)
  target_link_libraries(${name} PRIVATE evtrace::session ${ARGN})
  evtrace_warnings(${name})
endfunction()

# A test that runs compilers: it needs no sanitizer build.
function(toolchain_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS toolchain)
endfunction()

test_program(writer ${CMAKE_DL_LIBS})
test_program(lifetimes)
test_program(debug_logger)
test_program(single_stepper)
test_program(many_events)
test_program(stepping_clock)
test_program(counting_malloc)

# Each holds a hidden copy of the SDK, and its own build of one provider.
foreach(build 1 2)
  add_library(plugin${build} MODULE programs/plugin.cpp)
  target_compile_definitions(plugin${build} PRIVATE BUILD=${build})
  target_link_libraries(plugin${build} PRIVATE evtrace::sdk)
  set_target_properties(plugin${build} PROPERTIES CXX_VISIBILITY_PRESET hidden)
  evtrace_warnings(plugin${build})
endforeach()

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
add_executable(evtrace_tests ${sources})
target_include_directories(evtrace_tests PRIVATE support)
target_compile_definitions(evtrace_tests PRIVATE
  BUILD_DIR="${PROJECT_BINARY_DIR}" SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(evtrace_tests PRIVATE
  evtrace_session_internals evtrace_decoder_internals evtrace_watch_internals GTest::gmock)
evtrace_warnings(evtrace_tests)
evtrace_add_provider(evtrace_tests support/awkward.man MC)
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  # Optimising GoogleTest's macros takes longer than running them.
  target_compile_options(evtrace_tests PRIVATE -Og)
endif()
if(EVTRACE_REFERENCE_DIR)
  get_filename_component(reference ${EVTRACE_REFERENCE_DIR} ABSOLUTE BASE_DIR ${PROJECT_SOURCE_DIR})
  file(GLOB reference_sources CONFIGURE_DEPENDS reference/*.cpp)
  target_sources(evtrace_tests PRIVATE ${reference_sources})
  target_compile_definitions(evtrace_tests PRIVATE REFERENCE_DIR="${reference}")
  file(GLOB manifests ${reference}/corpus/manifests/*.man ${reference}/corpus/descriptors/*.man)
  foreach(manifest IN LISTS manifests ITEMS ${reference}/corpus/traces/ClrEtwAll.man)
    get_filename_component(name ${manifest} NAME_WE)
    toolchain_test(ReferenceHeaders.EveryEventComesBack.${name}
      python3 ${CMAKE_CURRENT_SOURCE_DIR}/reference/round_trip.py ${manifest}
      $<TARGET_FILE:evtrace_cli> $<TARGET_FILE:evtrace_sdk> ${compilers} ${sdk_flags})
  endforeach()
else()
  message(STATUS "No EVTRACE_REFERENCE_DIR: the tests against Windows' own files are left out")
endif()
gtest_discover_tests(evtrace_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)

if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=[a-z,-]*address" OR EVTRACE_FUZZERS)
  add_subdirectory(fuzz)
endif()
add_subdirectory(compile_fail)
foreach(compiler IN LISTS compilers)
  get_filename_component(short ${compiler} NAME)
  toolchain_test(Headers.WorkWithoutExceptionsOrRtti.${short} ${CMAKE_CURRENT_SOURCE_DIR}/freestanding.sh
    $<TARGET_FILE:evtrace_cli> $<TARGET_FILE:evtrace_sdk> ${compiler} ${sdk_flags})
endforeach()
foreach(compiler IN LISTS compilers)
  get_filename_component(short ${compiler} NAME)
  foreach(optimisation O0 O2)
    toolchain_test(Logging.KeepsPlacesAndStrips.${short}.${optimisation} ${CMAKE_CURRENT_SOURCE_DIR}/log_places.sh
      $<TARGET_FILE:evtrace_cli> $<TARGET_FILE:evtrace_sdk> ${compiler} ${sdk_flags} -${optimisation})
  endforeach()
endforeach()
toolchain_test(Stacks.AgreeWithLlvmSymbolizer ${CMAKE_CURRENT_SOURCE_DIR}/stacks.sh
  $<TARGET_FILE:evtrace_cli> $<TARGET_FILE:evtrace_sdk> ${EVTRACE_GCC} ${sdk_flags})
foreach(way installed fetched)
  toolchain_test(Package.WorksWhen.${way} ${CMAKE_CURRENT_SOURCE_DIR}/consumer.sh
    ${way} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
endforeach()
