cmake_minimum_required(VERSION 3.22)
project(aerosol_sim VERSION 0.1.0 DESCRIPTION "Spray paint, simulated droplet by droplet"
        LANGUAGES C)

option(AEROSOL_CUDA "Build the CUDA back end where the toolkit is found" ON)
option(AEROSOL_MANAGED_MEMORY "Use cudaMallocManaged; OFF for hosts that do not allow it" ON)
option(AEROSOL_WERROR "Treat warnings as errors" OFF)
option(AEROSOL_SANITIZE "Build with ASan and UBSan; with clang, the fuzzers too" OFF)
option(AEROSOL_TESTS "Build the tests" ON)

include(cmake/Toolchain.cmake)
include(cmake/Simd.cmake)

add_subdirectory(sim)
add_subdirectory(render)
add_subdirectory(app)

include(cmake/SharedLibrary.cmake)
add_subdirectory(app/python)
include(cmake/Install.cmake)

if(AEROSOL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
