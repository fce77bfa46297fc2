# libaerosol_sim.so: the functions that sim.h declares and no others, with the CUDA runtime inside.

set(public_header ${PROJECT_SOURCE_DIR}/sim/sim.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${public_header})
file(READ ${public_header} declarations)
string(REGEX MATCHALL "as_[a-z0-9_]+\\(" public_functions "${declarations}")
list(TRANSFORM public_functions REPLACE "\\(" "")

set(exports ${PROJECT_BINARY_DIR}/exports.map)
file(CONFIGURE OUTPUT ${exports} CONTENT "{ global: @public_functions@; local: *; };\n" @ONLY)
list(TRANSFORM public_functions PREPEND "LINKER:--undefined=" OUTPUT_VARIABLE pull_from_archives)

# CMake wants one source; the rest comes from the static libraries.
add_library(aerosol_shared SHARED sim/def/defaults.c)
target_link_libraries(aerosol_shared PRIVATE aerosol)
target_link_options(aerosol_shared PRIVATE LINKER:--version-script=${exports} ${pull_from_archives})
# Definition structs grow between minor versions, so each of those is a new binary interface.
set_target_properties(aerosol_shared PROPERTIES
  OUTPUT_NAME aerosol_sim EXPORT_NAME aerosol_sim PUBLIC_HEADER ${public_header}
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LINK_DEPENDS ${exports})
