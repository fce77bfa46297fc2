# aerosol_host is all of the library but its kernels and the CUDA runtime, which tests can replace.
file(GLOB sources CONFIGURE_DEPENDS
     base/*.c def/*.c device/*.c geometry/*.c geometry/map/*.c geometry/motion/*.c air/*.c
     film/*.c film/flow/*.c film/undo/*.c flight/*.c cans/*.c world/*.c)
list(FILTER sources EXCLUDE REGEX "_cpu\\.c$|_lanes\\.c$")
add_library(aerosol_host STATIC ${sources} flight/cpu/passes.c flight/cpu/splats.c)
if(AEROSOL_SANITIZE) # these take two fifths of the loops' time, and ASan finds most of what they would
  list(APPEND AEROSOL_SIMD_FLAGS -fno-sanitize=alignment,null,object-size,pointer-overflow)
endif()
aerosol_simd_sources(aerosol_host flight/cpu/fly_parcels.c flight/cpu/fly_points.c
                     flight/cpu/spread.c flight/cpu/sub_step.c film/spans_cpu.c film/flow/tile_cpu.c
                     air/correction_lanes.c air/solve_cpu.c air/step_cpu.c
                     geometry/map/gap_lanes.c geometry/motion/body_lanes.c)
if(AEROSOL_SANITIZE) # no address in it depends on data, and checking each would slow every test of parts
  set_source_files_properties(air/step_cpu.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
endif()
target_link_libraries(aerosol_host PUBLIC OpenMP::OpenMP_C m)

add_library(aerosol INTERFACE)
target_link_libraries(aerosol INTERFACE aerosol_host)

if(AEROSOL_HAS_CUDA)
  target_sources(aerosol_host PRIVATE device/cuda/driver.c device/cuda/find.c device/cuda/memory.c)
  target_link_libraries(aerosol_host PRIVATE aerosol_cuda_headers)
  add_library(aerosol_kernels STATIC air/passes.cu film/passes.cu film/flow/passes.cu
              flight/cuda/passes.cu)
  target_link_libraries(aerosol_kernels PUBLIC aerosol_cuda_runtime)
  target_link_libraries(aerosol INTERFACE aerosol_kernels)
endif()
