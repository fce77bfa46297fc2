# Run with -P: writes the files NAMES, which lie in ROOT, as C to OUTPUT. Each .ini is a scene.

set(files "")
set(scenes "")
foreach(name IN LISTS NAMES)
  file(SIZE "${ROOT}/${name}" size)
  file(READ "${ROOT}/${name}" hex HEX)
  # A string compiles ten times sooner than a list of numbers.
  string(REGEX REPLACE ".." "\\\\x\\0" bytes "${hex}")
  string(APPEND files "    {BUILT_IN_PREFIX \"${name}\", (const void *)\"${bytes}\", ${size}},\n")
  if(name MATCHES "([^/]*)\\.ini$")
    string(REGEX REPLACE "^config$" sunset scene ${CMAKE_MATCH_1})
    list(APPEND scenes "    {\"${scene}\", BUILT_IN_PREFIX \"${name}\"},\n")
  endif()
endforeach()
list(SORT scenes)
list(JOIN scenes "" scenes)
file(WRITE "${OUTPUT}" "#include \"sim/io/input_file.h\"\n#include \"sim/io/shipped.h\"\n\n"
     "const AsFile built_in_files[] = {\n${files}    {0},\n};\n\n"
     "const ShippedScene shipped_scenes[] = {\n${scenes}    {0},\n};\n")
