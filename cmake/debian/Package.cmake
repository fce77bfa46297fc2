# The .deb that `cpack` makes. It is one package for the program, the libraries and their headers.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME aerosol-sim) # Debian allows no underscore
# Debian wants an address, and the project has none. Whoever hands the package out gives their own.
set(CPACK_PACKAGE_CONTACT "The aerosol_sim authors <nobody@aerosol-sim.invalid>"
    CACHE STRING "The maintainer of the .deb, as NAME <ADDRESS>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "spray paint, simulated droplet by droplet")
set(CPACK_PACKAGE_DESCRIPTION [[
Shows spray cans and guns at work, live, and tells how thick the paint is
wherever it lands, on a sheet or on 3D parts. It follows robots' paths and
G-code, and plans paths that meet a specification.

The package has the program, example scenes, the manual and the C libraries.
Videos need ffmpeg, and STEP files need gmsh.]])
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/Policy.cmake)
set(CPACK_AEROSOL_SOURCE_DIR ${PROJECT_SOURCE_DIR})
set(CPACK_AEROSOL_HAS_CUDA ${AEROSOL_HAS_CUDA})
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ffmpeg, gmsh")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_LIST_DIR}/triggers)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
