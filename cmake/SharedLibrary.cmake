# aerosol_shared_library(NAME STATIC_TARGET HEADER...) makes libNAME.so, with the functions that
# the headers in sim/ declare and no others. The CUDA runtime is inside. Its target is
# NAME_shared, and aerosol_sim::NAME for a parent project, as after find_package.
function(aerosol_shared_library name from)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/sim/ OUTPUT_VARIABLE headers)
  set(include_folder ${PROJECT_BINARY_DIR}/include)
  file(MAKE_DIRECTORY ${include_folder}/aerosol_sim)
  set(public_functions "")
  foreach(header IN LISTS headers)
    configure_file(${header} ${include_folder}/aerosol_sim COPYONLY)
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
  add_library(aerosol_sim::${name} ALIAS ${name}_shared)
  target_include_directories(${name}_shared SYSTEM INTERFACE $<BUILD_INTERFACE:${include_folder}>)
  target_link_libraries(${name}_shared PRIVATE ${from})
  target_link_options(${name}_shared PRIVATE LINKER:--version-script=${exports}
                      ${pull_from_archives})
  # Unloading it would take OpenMP's code away from under its idle threads.
  target_link_options(${name}_shared PRIVATE LINKER:-z,nodelete)
  # Definition structs grow between minor versions, so each of those is a new binary interface.
  set_target_properties(${name}_shared PROPERTIES
    OUTPUT_NAME ${name} EXPORT_NAME ${name}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    LINK_DEPENDS ${exports})
  if(AEROSOL_HAS_PROGRAM) # a wheel or a parent project installs no headers
    set_target_properties(${name}_shared PROPERTIES PUBLIC_HEADER "${headers}")
  endif()
endfunction()

# Makes an aerosol_sim::NAME that stops the build of whatever links it, and tells the reason.
function(aerosol_unavailable_library name reason)
  set(script ${PROJECT_BINARY_DIR}/${name}_unavailable.cmake)
  file(WRITE ${script} "message(FATAL_ERROR [[${reason}]])\n")
  add_custom_target(${name}_unavailable ${CMAKE_COMMAND} -P ${script} VERBATIM)
  add_library(${name}_shared INTERFACE)
  add_library(aerosol_sim::${name} ALIAS ${name}_shared)
  add_dependencies(${name}_shared ${name}_unavailable)
endfunction()
