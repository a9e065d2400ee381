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

# Release 1.0.0 was built without these two, so a build that lacks one loses only its command.
find_package(SQLite3 3.31)
find_file(EVTRACE_DYGRAPHS dygraph.min.js PATH_SUFFIXES share/javascript/dygraphs
          NO_CMAKE_FIND_ROOT_PATH DOC "The chart library of `evtrace report`, version 2")
if(NOT SQLite3_FOUND)
  message(NOTICE "`evtrace sql` is left out: it needs SQLite (libsqlite3-dev)")
endif()
if(NOT EVTRACE_DYGRAPHS)
  message(NOTICE "`evtrace report` is left out: it needs dygraphs (libjs-dygraphs)")
endif()

# A distribution compiles fmt against libstdc++, and such a library is of no use with libc++.
if(EVTRACE_USES_LIBCXX)
  set(evtrace_fmt fmt::fmt-header-only)
else()
  set(evtrace_fmt fmt::fmt)
endif()
