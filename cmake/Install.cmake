# What `cmake --install` and `cpack` deliver. All of it works under any prefix.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS aerosol_sim)
install(FILES config.ini DESTINATION ${CMAKE_INSTALL_DATADIR}/aerosol_sim)
install(DIRECTORY assets DESTINATION ${CMAKE_INSTALL_DATADIR}/aerosol_sim)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(FILES render/FONT-LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR}/render)
install(DIRECTORY docs TYPE DOC PATTERN "*.in" EXCLUDE)

set(manual ${PROJECT_BINARY_DIR}/aerosol_sim.1)
set(manual_template ${PROJECT_SOURCE_DIR}/docs/aerosol_sim.1.in)
add_custom_command(OUTPUT ${manual}
  COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:aerosol_sim> -DVERSION=${PROJECT_VERSION}
          -DTEMPLATE=${manual_template} -DOUTPUT=${manual} -P ${CMAKE_CURRENT_LIST_DIR}/Manual.cmake
  DEPENDS aerosol_sim ${manual_template} ${CMAKE_CURRENT_LIST_DIR}/Manual.cmake VERBATIM)
add_custom_target(manual ALL DEPENDS ${manual})
install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/aerosol_sim)
install(TARGETS aerosol_sim_shared aerosol_scene_shared EXPORT aerosol_sim
        PUBLIC_HEADER DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/aerosol_sim
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT aerosol_sim NAMESPACE aerosol_sim:: FILE aerosol_simConfig.cmake
        DESTINATION ${package_folder})
write_basic_package_version_file(aerosol_simConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/aerosol_simConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
foreach(library aerosol_sim aerosol_scene)
  configure_file(cmake/library.pc.in ${library}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${library}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME aerosol-sim) # Debian allows no underscore
set(CPACK_PACKAGE_CONTACT "The aerosol_sim project")
set(CPACK_PACKAGE_DESCRIPTION
    "Shows spray cans at work, live, and tells how thick the paint is wherever it lands.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ffmpeg, gmsh")
include(CPack)
