# The product's CUDA host code, run against the stand-in of runtime/. None of it needs the toolkit.

set(no_managed_calls ${CMAKE_CURRENT_SOURCE_DIR}/no_managed_calls.sh ${CMAKE_NM})
if(NOT AEROSOL_MANAGED_MEMORY)
  if(AEROSOL_HAS_CUDA)
    add_test(NAME no_managed_calls COMMAND ${no_managed_calls}
             $<TARGET_FILE:aerosol_host> $<TARGET_FILE:aerosol_kernels>
             $<TARGET_FILE:aerosol_render_host> $<TARGET_FILE:aerosol_render_kernels>)
  endif()
  return()
endif()

aerosol_test(managed GPU_ONLY SOURCES test_managed.c LIBRARIES aerosol_render)
set_tests_properties(managed.cuda PROPERTIES SKIP_REGULAR_EXPRESSION "has no managed memory")

get_directory_property(definitions COMPILE_DEFINITIONS)
list(FILTER definitions EXCLUDE REGEX "^AEROSOL_(HAS_CUDA|MANAGED_MEMORY)=")
set_directory_properties(PROPERTIES COMPILE_DEFINITIONS "${definitions}")

# The product's sources that change with those two definitions or with the CUDA header.
set(cuda_host sim/device/cuda/driver.c sim/device/cuda/find.c sim/device/cuda/memory.c sim/device/device.c
              sim/air/passes.c sim/film/passes.c sim/film/flow/passes.c
              sim/flight/launch.c render/parts/parts.c
              render/parts/survey.c render/render.c)
list(TRANSFORM cuda_host PREPEND ${PROJECT_SOURCE_DIR}/)
set(runtime allocate.c environment.c events.c hints.c launchers.c machine.c migration.c pages.c stream.c
            views.c)
list(TRANSFORM runtime PREPEND runtime/)

function(use_stand_in_header target version managed)
  target_include_directories(${target} PUBLIC runtime/include)
  target_compile_definitions(${target} PUBLIC CUDART_VERSION=${version}000 AEROSOL_HAS_CUDA=1
                             AEROSOL_MANAGED_MEMORY=${managed})
  target_link_libraries(${target} PRIVATE OpenMP::OpenMP_C)
endfunction()

# Objects come before libraries in a link, so these take the place of the kernels and of cudart. A
# call that the stand-in lacks brings cudart in beside it, and the link fails.
foreach(version 12 13)
  add_library(stand_in_${version} OBJECT ${runtime} ${cuda_host})
  use_stand_in_header(stand_in_${version} ${version} 1)
endforeach()
if(AEROSOL_HAS_CUDA) # with the real header, and the very objects that the product is linked from
  set(stand_in stand_in_toolkit)
  add_library(${stand_in} OBJECT ${runtime})
  target_link_libraries(${stand_in} PUBLIC aerosol_cuda_headers)
  target_compile_definitions(${stand_in} PUBLIC AEROSOL_HAS_CUDA=1 AEROSOL_MANAGED_MEMORY=1)
else()
  set(stand_in stand_in_13)
endif()

add_library(stand_in_tour STATIC tour.c)
target_link_libraries(stand_in_tour PUBLIC aerosol_render test_support)
foreach(name failures page_faults planted profiles traffic updates)
  aerosol_test(stand_in_${name} SOURCES test_${name}.c LIBRARIES ${stand_in} stand_in_tour)
endforeach()
aerosol_test(stand_in_callers SOURCES test_callers.c
             LIBRARIES ${stand_in} stand_in_tour aerosol_scene)
foreach(version 12 13)
  if(NOT stand_in STREQUAL stand_in_${version})
    aerosol_test(stand_in_traffic_${version} SOURCES test_traffic.c
                 LIBRARIES stand_in_${version} stand_in_tour)
  endif()
endforeach()

add_executable(test_stand_in_managed test_managed.c)
target_compile_definitions(test_stand_in_managed PRIVATE ON_STAND_IN)
target_link_libraries(test_stand_in_managed PRIVATE ${stand_in} aerosol_render test_support)
add_test(NAME stand_in_managed COMMAND test_stand_in_managed cuda)

add_executable(test_stand_in_render_parts ../render/test_parts.c ../render/stage.c)
target_link_libraries(test_stand_in_render_parts PRIVATE ${stand_in} aerosol_render test_support)
add_test(NAME stand_in_render_parts COMMAND test_stand_in_render_parts cuda)
aerosol_slow_tests(stand_in_profiles stand_in_render_parts)

add_executable(aerosol_sim_on_stand_in ${PROJECT_SOURCE_DIR}/app/cli/main.c)
target_link_libraries(aerosol_sim_on_stand_in PRIVATE ${stand_in} aerosol_app)
set_target_properties(test_stand_in_managed test_stand_in_render_parts aerosol_sim_on_stand_in
                      PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
aerosol_python_test(stand_in_program test_program.py)
set_tests_properties(stand_in_program PROPERTIES
                     ENVIRONMENT AEROSOL_SIM=$<TARGET_FILE:aerosol_sim_on_stand_in>)

# Unoptimised, so that it is not the optimiser that removes the calls.
add_library(cuda_host_unmanaged STATIC ${cuda_host})
use_stand_in_header(cuda_host_unmanaged 13 0)
target_compile_options(cuda_host_unmanaged PRIVATE -O0)
add_test(NAME no_managed_calls COMMAND ${no_managed_calls} $<TARGET_FILE:cuda_host_unmanaged>)
