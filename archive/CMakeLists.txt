# Apart from the decoder, so that the users of that library need no libzip.
evtrace_component(archive PROGRAM_ONLY
  USES sdk/common base support etl manifest decoder
  LIBRARIES ${evtrace_fmt})
if(TARGET evtrace_zip)
  target_link_libraries(evtrace_archive PRIVATE evtrace_zip)
  target_compile_definitions(evtrace_archive PRIVATE EVTRACE_HAS_ZIP)
else()
  message(NOTICE "Reading .etl.zip is left out: it needs libzip-dev")
endif()
