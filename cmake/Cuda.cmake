# Enables CUDA if a working compiler is found, and takes the headers and the runtime from that
# compiler's own toolkit. Sets AEROSOL_HAS_CUDA, and makes the targets aerosol_cuda_headers and
# aerosol_cuda_runtime.

include(${CMAKE_CURRENT_LIST_DIR}/ChooseNvcc.cmake)

set(nvcc "")
if(NOT AEROSOL_CUDA)
  set(nvcc_report "Only the CPU back end is built: AEROSOL_CUDA is OFF")
elseif(DEFINED ENV{AEROSOL_CUDA_FAILED}) # set by setup.sh for its second attempt
  string(CONCAT nvcc_report "Only the CPU back end is built: the build with CUDA failed, as shown "
         "above. CUDACXX names another nvcc, and CUDAHOSTCXX another host compiler for it")
else()
  aerosol_choose_nvcc("")
endif()
message(STATUS "${nvcc_report}")
file(WRITE ${PROJECT_BINARY_DIR}/cuda_report.txt "${nvcc_report}\n")

set(AEROSOL_HAS_CUDA OFF)
if(NOT nvcc)
  return()
endif()
set(AEROSOL_HAS_CUDA ON)

# CMake would keep to the compilers that it first met in this build folder.
set(compilers "${nvcc}|${nvcc_version}|${nvcc_host_compiler}")
if(PROJECT_IS_TOP_LEVEL AND NOT compilers STREQUAL AEROSOL_ENABLED_CUDA)
  file(REMOVE ${CMAKE_PLATFORM_INFO_DIR}/CMakeCUDACompiler.cmake)
  set(AEROSOL_ENABLED_CUDA "${compilers}" CACHE INTERNAL "")
endif()

set(CMAKE_CUDA_COMPILER "${nvcc}")
set(CMAKE_CUDA_HOST_COMPILER "${nvcc_host_compiler}")
set(ENV{CUDAFLAGS} "$ENV{CUDAFLAGS}${nvcc_flags}")
set(CMAKE_CUDA_STANDARD 17)
list(GET nvcc_architectures 0 CMAKE_CUDA_ARCHITECTURES) # one is enough for CMake's own tests
enable_language(CUDA)
set(CMAKE_CUDA_ARCHITECTURES ${nvcc_architectures})
if(NOT PROJECT_IS_TOP_LEVEL) # CMake gives no default to a parent that enables CUDA after us
  set(CMAKE_CUDA_ARCHITECTURES ${nvcc_architectures} CACHE STRING "CUDA architectures")
endif()
# The runtime is linked by name, so that tests can put another in its place. Set any earlier, this
# would fail CMake 3.22's test of the compiler.
set(CMAKE_CUDA_RUNTIME_LIBRARY None)

add_library(aerosol_cuda_headers INTERFACE)
target_include_directories(aerosol_cuda_headers SYSTEM INTERFACE
                           ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})

find_library(aerosol_cudart cudart_static NO_DEFAULT_PATH NO_CACHE REQUIRED
             PATHS ${CMAKE_CUDA_HOST_IMPLICIT_LINK_DIRECTORIES} ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES})
add_library(aerosol_cuda_runtime INTERFACE)
target_link_libraries(aerosol_cuda_runtime INTERFACE ${aerosol_cudart} pthread rt ${CMAKE_DL_LIBS})
