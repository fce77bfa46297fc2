# aerosol_simd_sources(TARGET SOURCE...) compiles the sources into TARGET once for each instruction
# set. AS_FOR_SIMD and AS_PICK_SIMD in sim/device/device.h name the copies and choose between them.

set(AEROSOL_SIMD_NAMES portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND AEROSOL_SIMD_NAMES avx2 avx512)
endif()
# These are -march=x86-64-v3 and v4, spelt out for compilers that are older than those names.
set(AEROSOL_SIMD_FLAGS_avx2 -mavx2 -mbmi -mbmi2 -mf16c -mfma -mlzcnt -mmovbe)
set(AEROSOL_SIMD_FLAGS_avx512 ${AEROSOL_SIMD_FLAGS_avx2} -mavx512f -mavx512bw -mavx512cd -mavx512dq
    -mavx512vl -mprefer-vector-width=512)

# Checked loops are slow to compile. So they trap on undefined behaviour, with a stack trace but no
# message, and a copy that this processor cannot run is neither checked nor optimised.
if(AEROSOL_SANITIZE)
  set(AEROSOL_SIMD_FLAGS -fsanitize-undefined-trap-on-error)
  file(STRINGS /proc/cpuinfo has_avx512 REGEX avx512f LIMIT_COUNT 1)
  if(NOT has_avx512)
    list(APPEND AEROSOL_SIMD_FLAGS_avx512 -O0 -fno-sanitize=all)
  endif()
endif()

function(aerosol_simd_sources target)
  foreach(simd IN LISTS AEROSOL_SIMD_NAMES)
    add_library(${target}_${simd} OBJECT ${ARGN})
    target_compile_definitions(${target}_${simd} PRIVATE AS_SIMD_NAME=${simd})
    target_compile_options(${target}_${simd} PRIVATE ${AEROSOL_SIMD_FLAGS}
                           ${AEROSOL_SIMD_FLAGS_${simd}})
    target_link_libraries(${target}_${simd} PRIVATE OpenMP::OpenMP_C)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${target}_${simd}>)
  endforeach()
endfunction()
