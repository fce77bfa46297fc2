pkg_check_modules(CMOCKA QUIET IMPORTED_TARGET cmocka)
if(NOT CMOCKA_FOUND)
  message(STATUS "No cmocka: leaving the tests out. `./setup.sh test` installs what they need")
  return()
endif()

file(CONFIGURE OUTPUT environment.cmake @ONLY CONTENT [[
# Tests run side by side, so a thread that spins while it waits takes a core from another test.
set(ENV{GOMP_SPINCOUNT} 1000)
set(ENV{KMP_BLOCKTIME} 0)
# A sanitizer's finding gets its own exit status, so that no test takes it for an expected failure.
# The leak check can crash on the thread-local storage of libraries that SDL loads at run time.
set(ENV{ASAN_OPTIONS} exitcode=99:handle_sigill=1:intercept_tls_get_addr=0)
set(ENV{UBSAN_OPTIONS} exitcode=99:print_stacktrace=1)
set(ENV{LSAN_OPTIONS} "print_suppressions=0:suppressions='@CMAKE_CURRENT_SOURCE_DIR@/leaks.supp'")
]])
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/environment.cmake)

add_library(test_support STATIC support/backend.c support/check.c support/meshes.c
            support/numbers.c support/pattern.c support/scene.c)
target_link_libraries(test_support PUBLIC aerosol PkgConfig::CMOCKA m)
target_compile_definitions(test_support PRIVATE SANITIZED=$<BOOL:${AEROSOL_SANITIZE}>)

# aerosol_test(NAME [BOTH_BACKENDS | GPU_ONLY] SOURCES file... [LIBRARIES library...])
# Builds the cmocka program test_NAME, which runs in the repository's root. BOTH_BACKENDS makes
# the tests NAME.cpu and NAME.cuda of it, GPU_ONLY the second alone; see support/backend.h.
function(aerosol_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "BOTH_BACKENDS;GPU_ONLY" "" "SOURCES;LIBRARIES")
  add_executable(test_${name} ${arg_SOURCES})
  target_link_libraries(test_${name} PRIVATE ${arg_LIBRARIES} test_support)
  set_target_properties(test_${name} PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

  set(in_root WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  if(arg_BOTH_BACKENDS)
    add_test(NAME ${name}.cpu COMMAND test_${name} cpu ${in_root})
  endif()
  if(arg_BOTH_BACKENDS OR arg_GPU_ONLY)
    add_test(NAME ${name}.cuda COMMAND test_${name} cuda ${in_root})
    set_tests_properties(${name}.cuda PROPERTIES LABELS gpu SKIP_RETURN_CODE 77)
  else()
    add_test(NAME ${name} COMMAND test_${name} ${in_root})
  endif()
endfunction()

# aerosol_slow_tests(NAME...) labels tests that CI does not repeat with sanitizers. It is for those
# that fly many parcels for their statistics, through code that quicker tests also reach.
function(aerosol_slow_tests)
  set_property(TEST ${ARGN} APPEND PROPERTY LABELS slow)
endfunction()

# aerosol_python_test(NAME FILE) runs one file under pytest. The system's Python comes first: it is
# the one that the set-up script gives pytest to.
find_program(AEROSOL_PYTHON python3 HINTS /usr/bin)
function(aerosol_python_test name file)
  get_filename_component(file ${file} ABSOLUTE)
  add_test(NAME ${name} COMMAND ${AEROSOL_PYTHON} -B -m pytest -q -p no:cacheprovider ${file})
endfunction()

# aerosol_package_test(NAME FILE) does so in the set-up script's virtual environment, with this
# build's Python package and program. Python cannot load a library that was built with sanitizers.
function(aerosol_package_test name file)
  get_filename_component(file ${file} ABSOLUTE)
  add_test(NAME ${name} COMMAND ${PROJECT_SOURCE_DIR}/build/venv/bin/python -m pytest -q
                                -p no:cacheprovider ${file})
  set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/python AEROSOL_SIM=$<TARGET_FILE:aerosol_sim>
                  AEROSOL_BUILD=${PROJECT_BINARY_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" DISABLED ${AEROSOL_SANITIZE})
endfunction()

file(GLOB package_tests CONFIGURE_DEPENDS python/test_*.py)
foreach(file IN LISTS package_tests)
  string(REGEX REPLACE ".*/test_(.*)\\.py$" "python_\\1" name ${file})
  aerosol_package_test(${name} ${file})
endforeach()

aerosol_python_test(docs layout/test_docs.py)
aerosol_python_test(layout layout/test_layout.py)
add_subdirectory(app)
add_subdirectory(e2e)
add_subdirectory(fuzz)
add_subdirectory(install)
add_subdirectory(reference)
add_subdirectory(render)
add_subdirectory(sim)
add_subdirectory(stand_in)
if(NOT AEROSOL_SANITIZE) # the first two are slow there, and ASan cannot follow lanes from stack to stack
  add_subdirectory(bench)
  aerosol_python_test(validation validation/test_validation.py)
  set_tests_properties(validation PROPERTIES ENVIRONMENT AEROSOL_SIM=$<TARGET_FILE:aerosol_sim>)
  enable_language(CXX)
  add_subdirectory(tutorial)
  add_subdirectory(warps)
endif()
