# Each test_*.py drives the built program through pytest and is one CTest test.

file(GLOB_RECURSE test_files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS test_files)
  get_filename_component(name ${file} NAME_WE)
  string(REPLACE "test_" "e2e_" name ${name})
  aerosol_python_test(${name} ${file})
  set_tests_properties(${name} PROPERTIES LABELS e2e
                       ENVIRONMENT AEROSOL_SIM=$<TARGET_FILE:aerosol_sim>)
endforeach()
aerosol_slow_tests(e2e_calibrate e2e_caps e2e_defaults e2e_figures e2e_format_1 e2e_noise
                   e2e_part_areas e2e_part_results e2e_raster e2e_right_figures
                   e2e_streams_and_mixtures e2e_takes e2e_wet_figures e2e_window e2e_worked_example)
