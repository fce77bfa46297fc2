# aerosol_fuzzer(NAME) builds fuzz_NAME.c, and tests it briefly from the seeds in corpus/NAME.
# That takes clang and AEROSOL_SANITIZE; other builds only compile it. For a longer run:
#   mkdir found && build/sanitizers/tests/fuzz_config -max_total_time=600 found tests/fuzz/corpus/config

if(AEROSOL_SANITIZE AND CMAKE_C_COMPILER_ID STREQUAL "Clang")
  set(has_libfuzzer ON)
  # Only what reads input guides the fuzzers. Tracing the measurements would slow every other test.
  get_target_property(readers aerosol_scene SOURCES)
  list(FILTER readers INCLUDE REGEX "\\.\\./sim/(io|formats|paths|scene|study)/")
  set_source_files_properties(${readers} TARGET_DIRECTORY aerosol_scene
                              PROPERTIES COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
endif()

function(aerosol_fuzzer name)
  if(NOT has_libfuzzer)
    add_library(fuzz_${name} OBJECT fuzz_${name}.c fuzz.c)
    return()
  endif()
  add_executable(fuzz_${name} fuzz_${name}.c fuzz.c)
  target_link_libraries(fuzz_${name} PRIVATE aerosol_scene)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer LINKER:--wrap=input_open)
  set_target_properties(fuzz_${name} PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

  file(GLOB seeds CONFIGURE_DEPENDS corpus/${name}/*)
  list(JOIN seeds "," seeds)
  add_test(NAME fuzz.${name}
           COMMAND fuzz_${name} -seed=1 -runs=5000 -timeout=10 -seed_inputs=${seeds})
  set_tests_properties(fuzz.${name} PROPERTIES LABELS fuzz)
endfunction()

aerosol_fuzzer(config)
aerosol_fuzzer(mesh)
aerosol_fuzzer(override)
aerosol_fuzzer(path)
aerosol_fuzzer(picture)
aerosol_fuzzer(sizes)
aerosol_fuzzer(study)
aerosol_fuzzer(svg)
