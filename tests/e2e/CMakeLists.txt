# Each test_*.py drives the built program through pytest and is one CTest test.

# The system's Python comes first: it is the one that the set-up script gives pytest to.
find_program(AEROSOL_PYTHON python3 HINTS /usr/bin)

file(GLOB_RECURSE test_files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS test_files)
  get_filename_component(name ${file} NAME_WE)
  string(REPLACE "test_" "e2e_" name ${name})
  add_test(NAME ${name} COMMAND ${AEROSOL_PYTHON} -B -m pytest -q -p no:cacheprovider ${file})
  set_tests_properties(${name} PROPERTIES LABELS e2e
                       ENVIRONMENT AEROSOL_SIM=$<TARGET_FILE:aerosol_sim>)
endforeach()
