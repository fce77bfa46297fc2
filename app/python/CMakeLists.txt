# The Python package: its sources, with the scene library beside them.

if(SKBUILD) # scikit-build-core copies the sources
  set(package aerosol_sim)
  if(SKBUILD_STATE STREQUAL editable)
    set(package ${CMAKE_CURRENT_SOURCE_DIR}/aerosol_sim)
  endif()
  # A wheel holds no links, so each name with a version would be another copy.
  set_property(TARGET aerosol_scene_shared PROPERTY VERSION)
  set_property(TARGET aerosol_scene_shared PROPERTY SOVERSION)
  # It may need libraries from a prefix of the user's.
  set_property(TARGET aerosol_scene_shared PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS aerosol_scene_shared LIBRARY DESTINATION ${package})
  return()
endif()

# python/ in the build folder is the package made of links, for PYTHONPATH.
set(package ${PROJECT_BINARY_DIR}/python/aerosol_sim)
file(REMOVE_RECURSE ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS aerosol_sim/*.py aerosol_sim/py.typed)
foreach(source IN LISTS sources)
  cmake_path(GET source FILENAME name)
  file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC)
endforeach()
file(CREATE_LINK ../../libaerosol_scene.so ${package}/libaerosol_scene.so SYMBOLIC)
