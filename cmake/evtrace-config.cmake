include(CMakeFindDependencyMacro)
find_dependency(Boost 1.81)
find_dependency(fmt 9)
find_dependency(pugixml)
find_dependency(Threads)

include(${CMAKE_CURRENT_LIST_DIR}/evtrace-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/evtrace-functions.cmake)
