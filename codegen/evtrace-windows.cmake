# What evtrace-functions.cmake does only in a build for Windows.

# Sets `result` to the files whose code goes into the target: its objects, and the static and object
# libraries of this project that it links, also through others.
function(evtrace_detail_linked_code target result)
  set(files $<TARGET_OBJECTS:${target}>)
  set(seen ${target})
  get_target_property(waiting ${target} LINK_LIBRARIES)
  while(NOT waiting STREQUAL "" AND NOT waiting STREQUAL "waiting-NOTFOUND")
    list(POP_FRONT waiting next)
    string(REGEX REPLACE "^\\$<(LINK_ONLY|BUILD_INTERFACE):(.*)>$" "\\2" next "${next}")
    if(NOT TARGET "${next}" OR next IN_LIST seen)
      continue()
    endif()
    list(APPEND seen ${next})
    get_target_property(type ${next} TYPE)
    if(type STREQUAL "STATIC_LIBRARY")
      list(APPEND files $<TARGET_FILE:${next}>)
    elseif(type STREQUAL "OBJECT_LIBRARY")
      list(APPEND files $<TARGET_OBJECTS:${next}>)
    endif()
    get_target_property(more ${next} INTERFACE_LINK_LIBRARIES)
    if(more)
      list(APPEND waiting ${more})
    endif()
  endwhile()
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# The manifest comes from the binary, and its resources must go into it. So they are made just before
# it is linked, from what it is linked of. This runs when the target's folder has been read.
function(evtrace_detail_link_resources target program)
  evtrace_detail_linked_code(${target} code)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}_resources/$<CONFIG>)
  if(MSVC)
    message(FATAL_ERROR "evtrace_add_manifest: RESOURCES needs MinGW's windres")
  endif()
  add_custom_command(TARGET ${target} PRE_LINK VERBATIM COMMAND_EXPAND_LISTS
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
    COMMAND ${program} manifest "${code}" -o ${folder}/events.man
    COMMAND ${program} compile ${folder}/events.man -o ${folder}
    COMMAND ${CMAKE_COMMAND} -E chdir ${folder} ${CMAKE_RC_COMPILER} -O coff events.rc events.obj)
  target_link_options(${target} PRIVATE ${folder}/events.obj)
endfunction()

# CMake would only say that such a target was not found.
function(evtrace_detail_refuse_linux_libraries folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(own ${target} LINK_LIBRARIES)
    get_target_property(passed_on ${target} INTERFACE_LINK_LIBRARIES)
    if("${own};${passed_on}" MATCHES "(^|;)(evtrace::(session|decoder|manifest|watch))(;|$)")
      message(FATAL_ERROR "${target} links ${CMAKE_MATCH_2}, which is only for Linux. For Windows there "
                          "are evtrace::sdk and evtrace::c; record with logman, WPR or PerfView.")
    endif()
  endforeach()
  get_directory_property(below DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(next IN LISTS below)
    evtrace_detail_refuse_linux_libraries(${next})
  endforeach()
endfunction()

cmake_language(DEFER DIRECTORY ${CMAKE_SOURCE_DIR} CALL evtrace_detail_refuse_linux_libraries ${CMAKE_SOURCE_DIR})
