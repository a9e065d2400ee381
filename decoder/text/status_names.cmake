# Writes the source of status_name_lines(), from MinGW's headers, which are in the public domain.
function(evtrace_write_status_names output)
  set(text "")
  # Each is a header, a kind, and what stands before the number in a definition of that kind.
  set(headers ntstatus.h winerror.h winerror.h winerror.h winerror.h)
  set(kinds N H H W S)
  set(wrappers "\\(\\(NTSTATUS\\)" "\\(\\(HRESULT\\)" "_HRESULT_TYPEDEF_\\(" "__MSABI_LONG\\(" "\\(WSABASEERR \\+ ")
  if(EVTRACE_WINDOWS_HEADERS)
    foreach(header kind wrapper IN ZIP_LISTS headers kinds wrappers)
      set(definition "^#define ([A-Za-z0-9_]+) +${wrapper}(0x[0-9A-Fa-f]+|[0-9]+)L? *\\)")
      file(STRINGS ${EVTRACE_WINDOWS_HEADERS}/${header} lines REGEX "${definition}")
      # These mark the ends of ranges, and would hide the names of the codes there.
      list(FILTER lines EXCLUDE REGEX "_(FIRST|LAST) ")
      list(TRANSFORM lines REPLACE "${definition}.*" "${kind} \\2 \\1\n")
      string(JOIN "" text "${text}" ${lines})
    endforeach()
  else()
    message(NOTICE "The names of Windows' error codes are left out: they need mingw-w64-common")
  endif()
  file(WRITE ${output}.new "#include \"decoder/text/status_names.hpp\"

std::string_view evtrace::decode::status_name_lines() { return R\"(${text})\"; }
")
  file(COPY_FILE ${output}.new ${output} ONLY_IF_DIFFERENT)
endfunction()
