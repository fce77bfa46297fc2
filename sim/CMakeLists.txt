# aerosol_host is all of the library but its kernels and the CUDA runtime, which tests can replace.
file(GLOB sources CONFIGURE_DEPENDS *.c parts/*.c)
add_library(aerosol_host STATIC ${sources} cpu/driver.c cpu/passes.c cpu/splats.c)
aerosol_simd_sources(aerosol_host cpu/fly_parcels.c cpu/fly_points.c cpu/sub_step.c)
target_link_libraries(aerosol_host PUBLIC OpenMP::OpenMP_C m)

add_library(aerosol INTERFACE)
target_link_libraries(aerosol INTERFACE aerosol_host)

if(AEROSOL_HAS_CUDA)
  target_sources(aerosol_host PRIVATE cuda/driver.c cuda/find.c cuda/memory.c)
  target_link_libraries(aerosol_host PRIVATE cuda_headers)
  add_library(aerosol_kernels STATIC cuda/paper.cu cuda/particles.cu)
  target_link_libraries(aerosol_kernels PUBLIC cuda_runtime)
  target_link_libraries(aerosol INTERFACE aerosol_kernels)
endif()
