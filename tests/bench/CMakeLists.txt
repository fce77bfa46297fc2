pkg_check_modules(BENCH_LIBRARIES REQUIRED IMPORTED_TARGET jansson cglm)

# The scalar baseline: the product's own loops without the vectoriser, which take the place of the
# portable ones in this program.
add_library(bench_scalar OBJECT ${PROJECT_SOURCE_DIR}/sim/flight/cpu/fly_parcels.c
                                ${PROJECT_SOURCE_DIR}/sim/flight/cpu/sub_step.c
                                ${PROJECT_SOURCE_DIR}/sim/flight/cpu/spread.c
                                ${PROJECT_SOURCE_DIR}/render/cans_cpu.c
                                ${PROJECT_SOURCE_DIR}/render/compose_cpu.c)
target_compile_definitions(bench_scalar PRIVATE AS_SIMD_NAME=portable)
target_compile_options(bench_scalar PRIVATE -fno-tree-vectorize -Wno-unknown-pragmas
                       -Wno-unused-parameter)
if(avx2 IN_LIST AEROSOL_SIMD_NAMES)
  target_compile_options(bench_scalar PRIVATE ${AEROSOL_SIMD_FLAGS_avx2})
endif()

add_executable(aerosol_bench main.c air_rows.c cpu_rows.c part_rows.c wet_rows.c plan_rows.c
               report.c workload.c ../support/meshes.c)
target_link_libraries(aerosol_bench PRIVATE aerosol_scene aerosol_thread_waiting bench_scalar
                      PkgConfig::BENCH_LIBRARIES)
if(AEROSOL_HAS_CUDA)
  target_sources(aerosol_bench PRIVATE gpu_rows.c baselines.cu steps.cu)
endif()

# Only its checks of results can fail here; a missed target does not.
add_test(NAME bench_checks
         COMMAND aerosol_bench --backend cpu --only simd,threads,parts,air --scale 0.02 --thumbnails
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
