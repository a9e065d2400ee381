# When cross-compiling, and with the SDK alone, the build needs a program from elsewhere.
set(EVTRACE_PROGRAM "" CACHE FILEPATH "The evtrace program to run at build time, if not this package's")

if(WIN32)
  include(${CMAKE_CURRENT_LIST_DIR}/evtrace-windows.cmake)
endif()

function(evtrace_detail_program result)
  if(WIN32 AND NOT EVTRACE_PROGRAM)
    find_program(EVTRACE_PROGRAM_ON_PATH evtrace NO_CMAKE_FIND_ROOT_PATH)
    set(EVTRACE_PROGRAM ${EVTRACE_PROGRAM_ON_PATH})
  endif()
  if(EVTRACE_PROGRAM)
    set(${result} ${EVTRACE_PROGRAM} PARENT_SCOPE)
  elseif(TARGET evtrace::cli)
    set(${result} $<TARGET_FILE:evtrace::cli> PARENT_SCOPE)
  else()
    message(FATAL_ERROR "This runs the evtrace program, which a build with EVTRACE_SDK_ONLY lacks. "
                        "Set EVTRACE_PROGRAM to the path of one.")
  endif()
endfunction()

# evtrace_add_manifest(target [OUTPUT file] [RESOURCE_FILE name] [BASELINE released.man] [RESOURCES [original.man]])
# Writes the target's manifest, by default NAME.man beside it, whenever the target is linked.
# With a baseline, the build fails if a released event has changed or gone.
# RESOURCES links the compiled manifest into a binary for Windows, and does nothing elsewhere.
function(evtrace_add_manifest target)
  # As a list, because CMake 3.31 warns of any other keyword without a value.
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "OUTPUT;RESOURCE_FILE;BASELINE" "RESOURCES")
  list(POP_FRONT arg_RESOURCES original)
  list(APPEND arg_UNPARSED_ARGUMENTS ${arg_RESOURCES})
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "evtrace_add_manifest: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT arg_OUTPUT)
    set(arg_OUTPUT $<TARGET_FILE_DIR:${target}>/$<TARGET_FILE_BASE_NAME:${target}>.man)
  endif()
  if(NOT arg_RESOURCE_FILE)
    set(arg_RESOURCE_FILE $<TARGET_FILE_NAME:${target}>)
  endif()
  evtrace_detail_program(program)
  add_custom_command(TARGET ${target} POST_BUILD VERBATIM
    COMMAND ${program} manifest $<TARGET_FILE:${target}> -o ${arg_OUTPUT} --resource-file ${arg_RESOURCE_FILE})
  if(WIN32 AND (original OR "RESOURCES" IN_LIST arg_KEYWORDS_MISSING_VALUES))
    evtrace_detail_link_resources(${target} ${program} "${original}")
    # This fails if a provider came from a file that the resources were not made of.
    add_custom_command(TARGET ${target} POST_BUILD VERBATIM
      COMMAND ${program} check $<TARGET_FILE:${target}> --against ${arg_OUTPUT})
  endif()
  if(arg_BASELINE)
    get_filename_component(baseline ${arg_BASELINE} ABSOLUTE)
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${baseline})
    add_custom_command(TARGET ${target} POST_BUILD VERBATIM
      COMMAND ${program} check ${arg_OUTPUT} --against ${baseline})
  endif()
endfunction()

# evtrace_add_provider(target file.man [MC | C])
# Generates file.hpp on the target's include path. MC adds mc.exe's EventWrite functions, and C
# gives file.h with only those.
function(evtrace_add_provider target manifest)
  cmake_parse_arguments(PARSE_ARGV 2 arg "MC;C" "" "")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "evtrace_add_provider: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  get_filename_component(manifest ${manifest} ABSOLUTE)
  get_filename_component(name ${manifest} NAME_WLE)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}_providers)
  file(MAKE_DIRECTORY ${folder})
  evtrace_detail_program(program)
  set(header ${folder}/${name}.hpp)
  if(arg_C)
    set(header ${folder}/${name}.h)
  endif()
  add_custom_command(OUTPUT ${header} VERBATIM COMMAND_EXPAND_LISTS
    COMMAND ${program} generate ${manifest} -o ${header} $<$<BOOL:${arg_MC}>:--mc> $<$<BOOL:${arg_C}>:--c>
    DEPENDS ${manifest} ${program})
  target_sources(${target} PRIVATE ${header})
  set_property(TARGET ${target} PROPERTY EVTRACE_ORIGINAL_MANIFEST ${manifest})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${folder}>)
endfunction()

# evtrace_strip_formats(target folder)
# Moves the formats of the target's log statements into .tmf files, whenever the target is linked.
function(evtrace_strip_formats target folder)
  if(WIN32)
    message(FATAL_ERROR "evtrace_strip_formats is only for Linux: on Windows, a program formats its "
                        "log statements itself, and needs their formats.")
  endif()
  evtrace_detail_program(program)
  add_custom_command(TARGET ${target} POST_BUILD VERBATIM
    COMMAND ${program} strip $<TARGET_FILE:${target}> --tmf ${folder})
endfunction()
