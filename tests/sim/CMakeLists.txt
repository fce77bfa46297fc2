file(GLOB_RECURSE files CONFIGURE_DEPENDS test_*.c)
list(FILTER files EXCLUDE REGEX "_(repeatable|gpu|definitions|fork|host|maths|part_surfaces|many_parts)\\.c$")
foreach(file IN LISTS files)
  string(REGEX REPLACE ".*/test_(.*)\\.c$" "\\1" name ${file})
  aerosol_test(${name} BOTH_BACKENDS SOURCES ${file})
endforeach()
aerosol_test(repeatable BOTH_BACKENDS SOURCES test_repeatable.c busy_scene.c)
aerosol_test(gpu GPU_ONLY SOURCES test_gpu.c busy_scene.c)
aerosol_test(definitions SOURCES test_definitions.c)
aerosol_test(fork SOURCES test_fork.c busy_scene.c)
aerosol_test(host SOURCES test_host.c)
aerosol_test(maths SOURCES test_maths.c)
aerosol_test(many_parts SOURCES parts/test_many_parts.c)
aerosol_test(part_surfaces SOURCES parts/test_part_surfaces.c)
aerosol_slow_tests(air_round_parts.cpu fan.cpu invariance.cpu life.cpu lubrication.cpu many_parts
                   nozzles.cpu part_film.cpu parts.cpu patches.cpu resting.cpu solver.cpu
                   spray_cases.cpu)

if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND "avx2" IN_LIST AEROSOL_SIMD_NAMES)
  list(JOIN c_flags " " flags)
  string(REPLACE "SHELL:" "" flags "${flags}")
  separate_arguments(flags UNIX_COMMAND "${CMAKE_C_FLAGS_RELEASE} ${flags}")
  foreach(simd avx2 avx512)
    add_test(NAME vectorised.${simd}
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/vectorised.sh ${CMAKE_C_COMPILER} -std=c17
                     ${flags} ${AEROSOL_SIMD_FLAGS_${simd}} ${OpenMP_C_FLAGS}
                     -D_DEFAULT_SOURCE -DAS_SIMD_NAME=${simd}
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endforeach()
endif()
