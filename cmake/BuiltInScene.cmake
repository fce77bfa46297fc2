# aerosol_built_in_scene(OUTPUT) makes a C file that holds the shipped scenes and their files, so
# that they are found wherever the library is. See sim/io/input_file.h and sim/io/shipped.h.

function(aerosol_built_in_scene output)
  set(root ${PROJECT_SOURCE_DIR})
  file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${root} ${root}/assets/*)
  list(FILTER names INCLUDE REGEX "^[a-z0-9_/-]+\\.(csv|ini|obj|png|stl|svg|txt)$")
  list(PREPEND names config.ini)
  # Users edit config.ini, so its paths may lie outside assets/.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${root}/config.ini)
  file(STRINGS ${root}/config.ini path_lines ENCODING UTF-8 REGEX "^[ \t]*path[ \t]*=")
  foreach(line IN LISTS path_lines)
    string(REGEX REPLACE "^[^=]*=[ \t\"]*([^\"#;]*[^\"#; \t\\]).*" "\\1" name "${line}")
    if(EXISTS "${root}/${name}")
      list(APPEND names "${name}")
    endif()
  endforeach()
  list(REMOVE_DUPLICATES names)

  list(TRANSFORM names PREPEND ${root}/ OUTPUT_VARIABLE files)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/EmbedFiles.cmake)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DROOT=${root} "-DNAMES=${names}" -DOUTPUT=${output} -P ${script}
    DEPENDS ${files} ${script} COMMENT "Embedding the shipped scenes" VERBATIM)
  set_source_files_properties(${output} PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
endfunction()
