# Defines Boost::headers, unless the project has. Boost's own package file is preferred, but an
# unpacked archive has none, and CMake 4 has given up the module that found those.
if(NOT TARGET Boost::headers)
  find_package(Boost 1.81 CONFIG QUIET)
endif()
if(NOT TARGET Boost::headers)
  find_path(Boost_INCLUDE_DIR boost/describe.hpp PATH_SUFFIXES include
            HINTS ${BOOST_INCLUDEDIR} ${BOOST_ROOT} ${Boost_ROOT} ENV BOOST_INCLUDEDIR ENV BOOST_ROOT ENV Boost_ROOT)
  if(WIN32 AND CMAKE_CROSSCOMPILING)
    # Headers serve any system, so those of this one will do.
    find_path(Boost_INCLUDE_DIR boost/describe.hpp PATHS /usr/include /usr/local/include NO_CMAKE_FIND_ROOT_PATH)
  endif()
  if(Boost_INCLUDE_DIR)
    file(STRINGS ${Boost_INCLUDE_DIR}/boost/version.hpp evtrace_boost_version REGEX "^#define BOOST_VERSION ")
    string(REGEX MATCH "[0-9]+" evtrace_boost_version "${evtrace_boost_version}")
  endif()
  if(Boost_INCLUDE_DIR AND evtrace_boost_version GREATER_EQUAL 108100)
    set(evtrace_boost_headers ${Boost_INCLUDE_DIR})
    if(WIN32 AND EXISTS ${Boost_INCLUDE_DIR}/features.h)
      # Linux's C library is beside them, and would hide that of Windows.
      set(evtrace_boost_headers ${CMAKE_BINARY_DIR}/evtrace_boost)
      file(MAKE_DIRECTORY ${evtrace_boost_headers})
      file(CREATE_LINK ${Boost_INCLUDE_DIR}/boost ${evtrace_boost_headers}/boost SYMBOLIC)
    endif()
    add_library(Boost::headers INTERFACE IMPORTED)
    target_include_directories(Boost::headers INTERFACE ${evtrace_boost_headers})
  else()
    unset(Boost_INCLUDE_DIR CACHE)
    string(CONCAT evtrace_NOT_FOUND_MESSAGE
           "evtrace needs the headers of Boost 1.81 or later. Install libboost1.81-dev on Debian 12, "
           "or libboost-dev on later releases, or set BOOST_ROOT.")
  endif()
endif()
