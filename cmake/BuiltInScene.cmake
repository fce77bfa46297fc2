# aerosol_built_in_scene(OUTPUT) writes a C file that holds config.ini and the paths that it names,
# so that the program has a scene wherever it is run. See sim/io/input_file.h.

function(aerosol_built_in_scene output)
  set(names config.ini)
  file(STRINGS ${PROJECT_SOURCE_DIR}/config.ini path_lines ENCODING UTF-8 REGEX "^[ \t]*path[ \t]*=")
  foreach(line IN LISTS path_lines)
    if(line MATCHES "^[ \t]*path[ \t]*=[ \t\"]*([^\"#;]*[^\"#; \t\\])")
      list(APPEND names ${CMAKE_MATCH_1})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES names)

  set(rows "")
  foreach(name IN LISTS names)
    set(file ${PROJECT_SOURCE_DIR}/${name})
    if(EXISTS ${file})
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
      file(SIZE ${file} size)
      file(READ ${file} hex HEX)
      string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
      string(APPEND rows
             "    {BUILT_IN_PREFIX \"${name}\", (const unsigned char[]){${bytes}0}, ${size}},\n")
    endif()
  endforeach()
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT
       "#include \"sim/io/input_file.h\"\n\nconst BuiltInFile built_in_files[] = {\n@rows@    {0},\n};\n")
endfunction()
