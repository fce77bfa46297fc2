# aerosol_shared_library(NAME STATIC_TARGET HEADER...) makes libNAME.so, with the functions that
# the headers in sim/ declare and no others. The CUDA runtime is inside.
function(aerosol_shared_library name from)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/sim/ OUTPUT_VARIABLE headers)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
  foreach(header IN LISTS headers)
    file(READ ${header} declarations)
    string(REGEX MATCHALL "as_[a-z0-9_]+\\(" functions "${declarations}")
    list(APPEND public_functions ${functions})
  endforeach()
  list(TRANSFORM public_functions REPLACE "\\(" "")

  set(exports ${PROJECT_BINARY_DIR}/${name}.map)
  file(CONFIGURE OUTPUT ${exports} CONTENT "{ global: @public_functions@; local: *; };\n" @ONLY)
  list(TRANSFORM public_functions PREPEND "LINKER:--undefined=" OUTPUT_VARIABLE pull_from_archives)

  # CMake wants one source; the rest comes from the static libraries.
  add_library(${name}_shared SHARED sim/def/defaults.c)
  target_link_libraries(${name}_shared PRIVATE ${from})
  target_link_options(${name}_shared PRIVATE LINKER:--version-script=${exports}
                      ${pull_from_archives})
  # Definition structs grow between minor versions, so each of those is a new binary interface.
  set_target_properties(${name}_shared PROPERTIES
    OUTPUT_NAME ${name} EXPORT_NAME ${name} PUBLIC_HEADER "${headers}"
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    LINK_DEPENDS ${exports})
endfunction()

aerosol_shared_library(aerosol_sim aerosol sim.h)
aerosol_shared_library(aerosol_scene aerosol_scene sim.h scene.h figures.h) # holds the engine too
