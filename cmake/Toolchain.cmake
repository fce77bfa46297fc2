# Languages and the flags that every target shares. Sets AEROSOL_HAS_CUDA.

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON) # the program and the shared library use the same objects

include_directories(BEFORE ${PROJECT_SOURCE_DIR})
add_compile_definitions($<$<COMPILE_LANGUAGE:C>:_DEFAULT_SOURCE>)

# Without the first two the hot loops stay scalar; without the third, hashes differ between
# instruction sets. As a group they keep their place after a parent project's options.
set(c_flags "SHELL:-fno-math-errno -fno-trapping-math -ffp-contract=off"
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wvla)
list(APPEND c_flags -fno-semantic-interposition) # or position independence would stop inlining
set(cuda_flags -lineinfo -Wno-deprecated-gpu-targets
    -Xcompiler=-Wall,-Wextra,-fno-exceptions,-fno-threadsafe-statics)
if(AEROSOL_WERROR)
  list(APPEND c_flags -Werror)
  list(APPEND cuda_flags -Werror=all-warnings -Xcompiler=-Werror)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${c_flags}>"
                    "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")

if(AEROSOL_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:${sanitizers};-g1;-fno-omit-frame-pointer>")
  add_compile_options($<$<COMPILE_LANG_AND_ID:C,Clang>:-Wno-pass-failed>) # checked loops stay scalar
  add_link_options(${sanitizers})
endif()

include(${CMAKE_CURRENT_LIST_DIR}/Cuda.cmake)
add_compile_definitions(AEROSOL_HAS_CUDA=$<BOOL:${AEROSOL_HAS_CUDA}>
                        AEROSOL_MANAGED_MEMORY=$<BOOL:${AEROSOL_MANAGED_MEMORY}>)

# The build type is a parent project's to choose, but with none the engine would be very slow.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  string(PREPEND CMAKE_C_FLAGS "${CMAKE_C_FLAGS_RELEASE} ")
  string(PREPEND CMAKE_CUDA_FLAGS "${CMAKE_CUDA_FLAGS_RELEASE} ")
endif()
