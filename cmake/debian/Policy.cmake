# cpack runs this on the files that it is about to pack. It adds what Debian's policy asks for.

if(NOT CPACK_GENERATOR STREQUAL DEB)
  return()
endif()
set(root ${CPACK_TEMPORARY_DIRECTORY})
set(doc ${root}${CPACK_PACKAGING_INSTALL_PREFIX}/share/doc/${CPACK_PACKAGE_NAME})

file(READ ${CPACK_AEROSOL_SOURCE_DIR}/LICENSE licence)
file(READ ${CPACK_AEROSOL_SOURCE_DIR}/render/FONT-LICENSE font_licence)
file(WRITE ${doc}/copyright "${licence}\n${font_licence}")
if(CPACK_AEROSOL_HAS_CUDA)
  file(APPEND ${doc}/copyright "\nThe program and the libraries contain the CUDA runtime, Copyright (c) NVIDIA\n"
                               "Corporation, under the licence agreement of the CUDA Toolkit.\n")
endif()

string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${doc}/changelog
     "${CPACK_PACKAGE_NAME} (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
     "  * The changes are in ../aerosol_sim/CHANGELOG.md.\n\n"
     " -- ${CPACK_PACKAGE_CONTACT}  ${now}\n")

file(GLOB_RECURSE manual ${root}/aerosol_sim.1)
execute_process(COMMAND gzip --best --no-name ${manual} ${doc}/changelog COMMAND_ERROR_IS_FATAL ANY)

# Whatever the umask is.
execute_process(COMMAND chmod -R u=rwX,go=rX ${root} COMMAND_ERROR_IS_FATAL ANY)
