# Inside another project. The parent's variables and directory options reach our targets, so those
# that would break them are undone here, for our folders only.

set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON) # only what the parent links is built

# project() gives our version to a parent that has none, and CPack would name its package by it.
if(parent_version STREQUAL "")
  foreach(part "" _MAJOR _MINOR _PATCH _TWEAK)
    unset(CMAKE_PROJECT_VERSION${part} CACHE)
  endforeach()
endif()

set(CMAKE_UNITY_BUILD OFF) # static functions of different files share names
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
set(CMAKE_CUDA_SEPARABLE_COMPILATION OFF)

# nvcc does not take gcc's options. The parent cannot mend warnings in our code, and fast maths
# would drop the checks for NaN.
get_directory_property(inherited COMPILE_OPTIONS)
set_property(DIRECTORY PROPERTY COMPILE_OPTIONS
             "$<$<COMPILE_LANGUAGE:C>:${inherited};-w;-fno-fast-math;-fvisibility=default>")

# A parent's CUDA may default to cards that are too old for the kernels. If no other is left,
# ChooseNvcc.cmake chooses.
set(CMAKE_CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}")
list(FILTER CMAKE_CUDA_ARCHITECTURES INCLUDE REGEX "^([7-9][0-9]|[1-9][0-9][0-9])")
