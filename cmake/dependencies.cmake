include(${CMAKE_CURRENT_LIST_DIR}/evtrace-boost.cmake)
if(NOT TARGET Boost::headers)
  message(FATAL_ERROR ${evtrace_NOT_FOUND_MESSAGE})
endif()

# A program in C is not given the C++ runtime by its compiler.
include(CheckCXXSymbolExists)
check_cxx_symbol_exists(_LIBCPP_VERSION cstddef EVTRACE_USES_LIBCXX)
if(EVTRACE_USES_LIBCXX)
  set(evtrace_cxx_runtime c++)
else()
  set(evtrace_cxx_runtime stdc++)
endif()
if(EVTRACE_SDK_ONLY)
  return()
endif()

find_package(fmt 9 REQUIRED)
find_package(pugixml REQUIRED)
find_package(EXPAT REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)
find_path(EVTRACE_LIBDW_HEADERS elfutils/libdw.h REQUIRED)
find_path(EVTRACE_ZSTD_HEADERS zstd.h REQUIRED)

# Makes the target evtrace_NAME if the header is found, and the library unless it is HEADER_ONLY.
function(evtrace_find_optional name header)
  find_path(EVTRACE_${name}_HEADERS ${header})
  if(NOT ARGN STREQUAL "HEADER_ONLY")
    find_library(EVTRACE_${name}_LIBRARY ${name})
  endif()
  if(EVTRACE_${name}_HEADERS AND (EVTRACE_${name}_LIBRARY OR ARGN STREQUAL "HEADER_ONLY"))
    add_library(evtrace_${name} INTERFACE IMPORTED)
    target_include_directories(evtrace_${name} INTERFACE ${EVTRACE_${name}_HEADERS})
    target_link_libraries(evtrace_${name} INTERFACE ${EVTRACE_${name}_LIBRARY})
  endif()
endfunction()

# A build leaves out the formats that lack theirs.
evtrace_find_optional(sqlite3 sqlite3.h)
evtrace_find_optional(z zlib.h)
evtrace_find_optional(curl curl/curl.h)
evtrace_find_optional(protozero protozero/pbf_writer.hpp HEADER_ONLY)
evtrace_find_optional(zip zip.h)
find_path(EVTRACE_WINDOWS_HEADERS ntstatus.h PATH_SUFFIXES ../share/mingw-w64/include
          NO_CMAKE_FIND_ROOT_PATH DOC "MinGW's headers, for the names of Windows' error codes")
find_file(EVTRACE_DYGRAPHS dygraph.min.js PATH_SUFFIXES share/javascript/dygraphs
          NO_CMAKE_FIND_ROOT_PATH DOC "The chart library of `evtrace report`, version 2")
if(NOT EVTRACE_DYGRAPHS)
  message(NOTICE "`evtrace report` is left out: it needs dygraphs (libjs-dygraphs)")
endif()

# A distribution compiles fmt against libstdc++, and such a library is of no use with libc++.
if(EVTRACE_USES_LIBCXX)
  set(evtrace_fmt fmt::fmt-header-only)
else()
  set(evtrace_fmt fmt::fmt)
endif()
