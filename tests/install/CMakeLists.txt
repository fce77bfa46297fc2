find_program(AEROSOL_PYTHON python3 HINTS /usr/bin)
add_test(NAME install COMMAND ${AEROSOL_PYTHON} -B -m pytest -q -p no:cacheprovider
                              ${CMAKE_CURRENT_SOURCE_DIR}/test_install.py)
set_tests_properties(install PROPERTIES ENVIRONMENT AEROSOL_BUILD=${PROJECT_BINARY_DIR})
# A plain C program cannot load a library that was built with sanitizers.
set_tests_properties(install PROPERTIES DISABLED ${AEROSOL_SANITIZE})

add_test(NAME toolchain COMMAND ${AEROSOL_PYTHON} -B -m pytest -q -p no:cacheprovider
                                ${CMAKE_CURRENT_SOURCE_DIR}/test_toolchain.py)
set_tests_properties(toolchain PROPERTIES DISABLED ${AEROSOL_SANITIZE} # it runs none of our C
                     ENVIRONMENT "AEROSOL_CMAKE=${CMAKE_COMMAND};AEROSOL_NVCC=${nvcc}")

add_test(NAME oldest_sdl COMMAND ${AEROSOL_PYTHON} -B -m pytest -q -p no:cacheprovider
                                 ${CMAKE_CURRENT_SOURCE_DIR}/test_oldest_sdl.py)
