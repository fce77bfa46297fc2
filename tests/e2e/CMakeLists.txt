# Each test_*.py drives the built program through pytest and is one CTest test.


file(GLOB_RECURSE test_files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS test_files)
  get_filename_component(name ${file} NAME_WE)
  string(REPLACE "test_" "e2e_" name ${name})
  aerosol_python_test(${name} ${file})
  set_tests_properties(${name} PROPERTIES LABELS e2e
                       ENVIRONMENT AEROSOL_SIM=$<TARGET_FILE:aerosol_sim>)
endforeach()
