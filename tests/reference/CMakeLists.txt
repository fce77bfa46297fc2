add_library(reference_model STATIC cases.c model.c)
target_link_libraries(reference_model PUBLIC test_support)

add_executable(make_spray_cases make_spray_cases.c)
target_link_libraries(make_spray_cases PRIVATE reference_model)
set_target_properties(make_spray_cases PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

aerosol_test(reference_air SOURCES test_air.c LIBRARIES reference_model)
aerosol_test(reference_film BOTH_BACKENDS SOURCES test_film.c LIBRARIES reference_model)
aerosol_test(reference_flight BOTH_BACKENDS SOURCES test_flight.c LIBRARIES reference_model)
aerosol_slow_tests(reference_film.cpu reference_flight.cpu)
