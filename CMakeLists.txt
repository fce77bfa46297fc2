cmake_minimum_required(VERSION 3.22)
set(parent_version "${CMAKE_PROJECT_VERSION}") # for cmake/Subproject.cmake
project(aerosol_sim VERSION 0.1.0 DESCRIPTION "Spray paint, simulated droplet by droplet"
        LANGUAGES C)

option(AEROSOL_CUDA "Build the CUDA back end where the toolkit is found" ON)
option(AEROSOL_COMMON_GPUS "Make code for all common cards, not for this machine's" OFF)
option(AEROSOL_MANAGED_MEMORY "Use cudaMallocManaged; OFF for hosts that do not allow it" ON)
option(AEROSOL_WERROR "Treat warnings as errors" OFF)
option(AEROSOL_SANITIZE "Build with ASan and UBSan; with clang, the fuzzers too" OFF)
option(AEROSOL_TESTS "Build the tests" ON)

# A parent project and pip, which sets SKBUILD, get the libraries alone.
set(AEROSOL_HAS_PROGRAM OFF)
if(NOT PROJECT_IS_TOP_LEVEL)
  include(cmake/Subproject.cmake)
elseif(NOT SKBUILD)
  set(AEROSOL_HAS_PROGRAM ON)
endif()

include(cmake/Packages.cmake)
include(cmake/Toolchain.cmake)
include(cmake/Simd.cmake)
include(cmake/SharedLibrary.cmake)

add_subdirectory(sim)
aerosol_shared_library(aerosol_sim aerosol sim.h)
if(lack_of_packages)
  aerosol_unavailable_library(aerosol_scene "${lack_of_packages}")
  return()
endif()

add_subdirectory(render)
add_subdirectory(app)
aerosol_shared_library(aerosol_scene aerosol_scene sim.h scene.h figures.h studies.h) # with the engine

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(app/python)
endif()
if(AEROSOL_HAS_PROGRAM)
  include(cmake/Install.cmake)
  if(AEROSOL_TESTS)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()
