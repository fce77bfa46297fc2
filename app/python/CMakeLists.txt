# The Python package: its sources, with the scene library beside them.

# python/ in the build folder is the package made of links, for PYTHONPATH.
set(package ${PROJECT_BINARY_DIR}/python/aerosol_sim)
file(REMOVE_RECURSE ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS aerosol_sim/*.py aerosol_sim/*.pyi aerosol_sim/py.typed)
foreach(source IN LISTS sources)
  cmake_path(GET source FILENAME name)
  file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC)
endforeach()
file(CREATE_LINK ../../libaerosol_scene.so ${package}/libaerosol_scene.so SYMBOLIC)
