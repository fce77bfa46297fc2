# The tutorial's program: on the stand-in runtime in both kinds of memory, and on a GPU in device
# memory. Each must give what the product does.
set(example ${PROJECT_SOURCE_DIR}/docs/examples/classic.cu)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${example})
file(READ ${example} source)
string(REGEX REPLACE "([a-z_]+)<<<([^>]*)>>>" "launch(\\1, \\2)" source "${source}")
file(CONFIGURE OUTPUT classic.cpp CONTENT "@source@" @ONLY)

get_directory_property(definitions COMPILE_DEFINITIONS)
list(FILTER definitions EXCLUDE REGEX "^AEROSOL_(HAS_CUDA|MANAGED_MEMORY)=")
set_directory_properties(PROPERTIES COMPILE_DEFINITIONS "${definitions}")

function(test_example name program)
  aerosol_python_test(tutorial.${name} test_example.py)
  set_tests_properties(tutorial.${name} PROPERTIES ENVIRONMENT
                       "AEROSOL_SIM=$<TARGET_FILE:aerosol_sim>;EXAMPLE=$<TARGET_FILE:${program}>")
endfunction()

function(test_on_stand_in name version managed)
  set(program tutorial_${name})
  add_executable(${program} ${CMAKE_CURRENT_BINARY_DIR}/classic.cpp
                 $<TARGET_OBJECTS:stand_in_${version}>)
  target_include_directories(${program} PRIVATE include ../stand_in/runtime/include)
  target_compile_definitions(${program} PRIVATE CUDART_VERSION=${version}000
                             AEROSOL_MANAGED_MEMORY=${managed})
  target_link_libraries(${program} PRIVATE aerosol_render)
  set_target_properties(${program} PROPERTIES CXX_STANDARD 17 LINKER_LANGUAGE C
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  test_example(${name} ${program})
endfunction()

if(AEROSOL_MANAGED_MEMORY)
  test_on_stand_in(managed_12 12 1)
  test_on_stand_in(managed_13 13 1)
  test_on_stand_in(device 13 0)
  aerosol_python_test(tutorial.managed_wsl2 test_example.py)
  get_test_property(tutorial.managed_13 ENVIRONMENT environment)
  set_tests_properties(tutorial.managed_wsl2 PROPERTIES
                       ENVIRONMENT "${environment};STAND_IN_PROFILE=limited")
endif()

if(AEROSOL_HAS_CUDA)
  foreach(name classic mistakes)
    add_executable(tutorial_${name} ${PROJECT_SOURCE_DIR}/docs/examples/${name}.cu)
    target_compile_definitions(tutorial_${name} PRIVATE AEROSOL_MANAGED_MEMORY=0)
    target_link_libraries(tutorial_${name} PRIVATE aerosol_cuda_runtime)
    set_target_properties(tutorial_${name} PROPERTIES
                          RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  endforeach()
  test_example(cuda tutorial_classic)
  set_tests_properties(tutorial.cuda PROPERTIES LABELS gpu SKIP_REGULAR_EXPRESSION "1 skipped")
endif()
