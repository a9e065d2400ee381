# Joins the files of page/ and the chart library into the source of page_template().
function(evtrace_write_page_template output)
  set(folder ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/page)
  set(page "")
  if(EVTRACE_DYGRAPHS)
    file(GLOB scripts CONFIGURE_DEPENDS ${folder}/*.js)
    set(parts_of_style ${folder}/page.css)
    set(parts_of_library ${EVTRACE_DYGRAPHS})
    set(parts_of_script ${scripts})
    file(READ ${folder}/page.html page)
    foreach(place style script library)
      set(text "")
      foreach(part IN LISTS parts_of_${place})
        file(READ ${part} content)
        string(APPEND text "${content}\n")
      endforeach()
      string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" text "${text}")
      string(REPLACE "@${place}@" "${text}" page "${page}")
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
        ${parts_of_${place}} ${folder}/page.html)
    endforeach()
  endif()
  file(WRITE ${output}.new "#include \"views/report/page_template.hpp\"

std::string_view evtrace::views::page_template() { return R\"whole_page(${page})whole_page\"; }
")
  file(COPY_FILE ${output}.new ${output} ONLY_IF_DIFFERENT)
endfunction()
