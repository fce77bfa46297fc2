aerosol_python_test(install test_install.py)
set_tests_properties(install PROPERTIES ENVIRONMENT AEROSOL_BUILD=${PROJECT_BINARY_DIR})
# A plain C program cannot load a library that was built with sanitizers.
set_tests_properties(install PROPERTIES DISABLED ${AEROSOL_SANITIZE})

aerosol_python_test(toolchain test_toolchain.py)
set_tests_properties(toolchain PROPERTIES DISABLED ${AEROSOL_SANITIZE} # it runs none of our C
                     ENVIRONMENT "AEROSOL_CMAKE=${CMAKE_COMMAND};AEROSOL_NVCC=${nvcc}")

aerosol_python_test(oldest_sdl test_oldest_sdl.py)

aerosol_package_test(subproject test_subproject.py)
aerosol_package_test(wheel test_wheel.py)
