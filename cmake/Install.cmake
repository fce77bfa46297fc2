# What `cmake --install` and `cpack` deliver. All of it works under any prefix.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS aerosol_sim)
install(FILES config.ini DESTINATION ${CMAKE_INSTALL_DATADIR}/aerosol_sim)
install(DIRECTORY assets DESTINATION ${CMAKE_INSTALL_DATADIR}/aerosol_sim
        PATTERN __pycache__ EXCLUDE)
install(FILES LICENSE TYPE DOC)
install(FILES render/FONT-LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR}/render)
install(DIRECTORY docs TYPE DOC PATTERN "*.in" EXCLUDE PATTERN "*.md" EXCLUDE)

file(GLOB_RECURSE pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} docs/*.md)
list(APPEND pages README.md CHANGELOG.md)
set(pages_folder ${PROJECT_BINARY_DIR}/pages)
set(pages_script ${CMAKE_CURRENT_LIST_DIR}/InstalledPages.cmake)
file(RELATIVE_PATH data_from_doc ${CMAKE_INSTALL_FULL_DOCDIR} ${CMAKE_INSTALL_FULL_DATADIR}/aerosol_sim)
add_custom_command(OUTPUT ${pages_folder}/README.md
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DPAGES=${pages}" -DDATA=${data_from_doc}
          -DOUTPUT=${pages_folder} -P ${pages_script}
  DEPENDS ${pages} ${pages_script} VERBATIM)
install(DIRECTORY ${pages_folder}/ TYPE DOC)

set(completion ${PROJECT_BINARY_DIR}/aerosol_sim.bash)
add_custom_command(OUTPUT ${completion} COMMAND aerosol_sim --bash-completion > ${completion}
                   DEPENDS aerosol_sim VERBATIM)
install(FILES ${completion} RENAME aerosol_sim
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

set(manual ${PROJECT_BINARY_DIR}/aerosol_sim.1)
set(manual_template ${PROJECT_SOURCE_DIR}/docs/aerosol_sim.1.in)
add_custom_command(OUTPUT ${manual}
  COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:aerosol_sim> -DVERSION=${PROJECT_VERSION}
          -DTEMPLATE=${manual_template} -DOUTPUT=${manual} -P ${CMAKE_CURRENT_LIST_DIR}/Manual.cmake
  DEPENDS aerosol_sim ${manual_template} ${CMAKE_CURRENT_LIST_DIR}/Manual.cmake VERBATIM)
add_custom_target(manual ALL DEPENDS ${manual} ${completion} ${pages_folder}/README.md)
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

include(${CMAKE_CURRENT_LIST_DIR}/debian/Package.cmake)
