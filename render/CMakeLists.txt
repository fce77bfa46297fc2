# aerosol_render_host leaves the CUDA launchers undefined, so that tests can supply their own.
add_library(aerosol_render_host STATIC air/air.c air/easel.c air/jet_span.c air/obstacles.c
            air/slice.c air/streaks.c camera.c cans.c lens.c mist.c palette.c parts/parts.c
            parts/survey.c render.c ring.c scales.c)
aerosol_simd_sources(aerosol_render_host air/wash.c cans_cpu.c compose_cpu.c parts/scan_cpu.c)
target_compile_definitions(aerosol_render_host PRIVATE CGLM_USE_ANONYMOUS_STRUCT=1)
target_link_libraries(aerosol_render_host PRIVATE aerosol_host PkgConfig::AEROSOL_cglm
                      OpenMP::OpenMP_C m)

add_library(aerosol_render INTERFACE)
target_link_libraries(aerosol_render INTERFACE aerosol_annotate aerosol_render_host)
if(AEROSOL_HAS_CUDA)
  add_library(aerosol_render_kernels STATIC compose.cu parts/passes.cu)
  target_link_libraries(aerosol_render INTERFACE aerosol_render_kernels)
endif()

# Text on the pictures.
file(READ ${AEROSOL_FONT} font_bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," font_bytes "${font_bytes}")
configure_file(annotate/font_data.c.in font_data.c @ONLY)
configure_file(FONT-LICENSE ${PROJECT_BINARY_DIR}/FONT-LICENSE COPYONLY)

file(GLOB sources CONFIGURE_DEPENDS annotate/*.c)
add_library(aerosol_annotate STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/font_data.c)
target_link_libraries(aerosol_annotate PRIVATE aerosol_render_host PkgConfig::AEROSOL_cglm
                      PkgConfig::AEROSOL_freetype2)
target_compile_definitions(aerosol_annotate PRIVATE CGLM_USE_ANONYMOUS_STRUCT=1)
target_link_libraries(aerosol_render INTERFACE aerosol)
