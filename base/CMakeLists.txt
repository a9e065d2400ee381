# The SDK for Windows compiles all of this too, so it must need no library.
evtrace_component(base USES sdk/common)
