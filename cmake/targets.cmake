function(evtrace_warnings target)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow -Wold-style-cast -Wcast-qual
    -Wnon-virtual-dtor -Woverloaded-virtual -Wimplicit-fallthrough -Wformat=2
    # GCC 12 reports overlaps inside std::string that cannot happen (its bug 105329).
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
    # Clang 19 reports what libstdc++ 12's own stable_sort calls.
    $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>
    $<$<BOOL:${EVTRACE_STRICT}>:-Werror>)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
endfunction()

# A static library of the folder's sources. Its include/ is public. Its other headers are for the
# components that name it in USES, so a dependency that is not declared does not compile.
function(evtrace_component name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LIBRARIES")
  set(source_dir ${CMAKE_CURRENT_SOURCE_DIR})
  if(EXISTS ${source_dir}/src)
    set(source_dir ${source_dir}/src)
  endif()
  file(GLOB sources CONFIGURE_DEPENDS ${source_dir}/*.cpp)
  add_library(evtrace_${name} STATIC ${sources})
  add_library(evtrace::${name} ALIAS evtrace_${name})
  set_target_properties(evtrace_${name} PROPERTIES
    EXPORT_NAME ${name}
    POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON)
  evtrace_warnings(evtrace_${name})
  target_compile_features(evtrace_${name} PUBLIC cxx_std_20)
  if(NOT PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    # A collector that is not optimised would lose the events of a host that set no build type.
    target_compile_options(evtrace_${name} PRIVATE -O2)
  endif()

  add_library(evtrace_${name}_internals INTERFACE)
  target_include_directories(evtrace_${name}_internals INTERFACE ${source_dir})
  target_link_libraries(evtrace_${name}_internals INTERFACE evtrace_${name} ${arg_LIBRARIES})
  target_link_libraries(evtrace_${name} PRIVATE ${arg_LIBRARIES})
  foreach(used IN LISTS arg_USES)
    target_link_libraries(evtrace_${name}_internals INTERFACE evtrace_${used}_internals)
    target_link_libraries(evtrace_${name} PRIVATE evtrace_${used} $<BUILD_INTERFACE:evtrace_${used}_internals>)
  endforeach()

  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/include)
    target_include_directories(evtrace_${name} PUBLIC
      $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
      $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    if(NOT name STREQUAL "sdk")
      target_link_libraries(evtrace_${name} PUBLIC evtrace_sdk)
    endif()
    if(EVTRACE_INSTALL)
      install(DIRECTORY include/ TYPE INCLUDE)
    endif()
  endif()
  # Only the program uses codegen. The other libraries without headers serve the public ones.
  if(EVTRACE_INSTALL AND NOT name STREQUAL "codegen")
    install(TARGETS evtrace_${name} EXPORT evtrace)
  endif()
endfunction()
