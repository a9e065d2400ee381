# What evtrace-functions.cmake does only in a build for Windows.

# Notes the files whose code goes into the target: its objects, and the static and object libraries
# of this project that it links, also through others.
function(evtrace_detail_note_linked_code target)
  get_target_property(files ${target} EVTRACE_CODE)
  set(seen ${target})
  get_target_property(waiting ${target} LINK_LIBRARIES)
  while(NOT waiting STREQUAL "" AND NOT waiting STREQUAL "waiting-NOTFOUND")
    list(POP_FRONT waiting next)
    string(REGEX REPLACE "^\\$<(LINK_ONLY:|BUILD_INTERFACE:|LINK_LIBRARY:[^,]*,)(.*)>$" "\\2" next "${next}")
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
  list(REMOVE_DUPLICATES files)
  set_property(TARGET ${target} PROPERTY EVTRACE_CODE ${files})
endfunction()

function(evtrace_detail_warn_of_original target)
  get_target_property(original ${target} EVTRACE_ORIGINAL_MANIFEST)
  if(original)
    message(WARNING "The resources of ${target} are made from its code, which lacks the other languages and "
                    "the channel settings of ${original}. To keep those, name that file after RESOURCES.")
  endif()
endfunction()

# Without an original, the manifest comes from the binary, and its resources must go into that. So
# they are made just before it is linked, from what it is linked of.
function(evtrace_detail_link_resources target program original)
  get_target_property(type ${target} TYPE)
  if(NOT type MATCHES "EXECUTABLE|SHARED|MODULE")
    message(FATAL_ERROR "evtrace_add_manifest: RESOURCES belongs on the EXE or DLL that links ${target}")
  elseif(MSVC)
    message(FATAL_ERROR "evtrace_add_manifest: RESOURCES needs MinGW's windres")
  endif()
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}_resources/$<CONFIG>)
  add_custom_command(TARGET ${target} PRE_LINK VERBATIM COMMAND ${CMAKE_COMMAND} -E make_directory ${folder})
  if(original)
    get_filename_component(manifest ${original} ABSOLUTE)
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${manifest})
  else()
    set(manifest ${folder}/events.man)
    set_property(TARGET ${target} PROPERTY EVTRACE_CODE $<TARGET_OBJECTS:${target}>)
    # Its own folder sees the libraries that are imported there, and the top one those that come later.
    cmake_language(EVAL CODE "
      cmake_language(DEFER CALL evtrace_detail_note_linked_code ${target})
      cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]] CALL evtrace_detail_note_linked_code ${target})
      cmake_language(DEFER CALL evtrace_detail_warn_of_original ${target})")
    add_custom_command(TARGET ${target} PRE_LINK VERBATIM COMMAND_EXPAND_LISTS
      COMMAND ${program} manifest "$<TARGET_GENEX_EVAL:${target},$<TARGET_PROPERTY:${target},EVTRACE_CODE>>" -o ${manifest})
  endif()
  get_filename_component(name ${manifest} NAME_WLE)
  add_custom_command(TARGET ${target} PRE_LINK VERBATIM
    COMMAND ${program} compile ${manifest} -o ${folder}
    COMMAND ${CMAKE_COMMAND} -E chdir ${folder} ${CMAKE_RC_COMPILER} -O coff ${name}.rc events.obj)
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
