# Finds the system's packages. The engine needs OpenMP alone, so a parent project may lack the
# others: `lack_of_packages` then says what to install.

find_package(OpenMP COMPONENTS C)
if(NOT OpenMP_C_FOUND)
  message(FATAL_ERROR "aerosol_sim needs OpenMP. gcc has it; for clang, install libomp-dev")
endif()

set(missing "")
find_package(PkgConfig QUIET)
if(NOT PKG_CONFIG_FOUND)
  list(APPEND missing pkg-config)
endif()

# Makes the target PkgConfig::AEROSOL_MODULE, or adds Debian's name for the package to `missing`.
macro(aerosol_find_module module package)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(AEROSOL_${module} QUIET IMPORTED_TARGET ${module})
  endif()
  if(NOT TARGET PkgConfig::AEROSOL_${module})
    list(APPEND missing ${package})
  endif()
endmacro()

aerosol_find_module(assimp libassimp-dev)
aerosol_find_module(cglm libcglm-dev)
aerosol_find_module(expat libexpat1-dev)
aerosol_find_module(freetype2 libfreetype-dev)
aerosol_find_module(icu-uc libicu-dev)
aerosol_find_module(jansson libjansson-dev)
aerosol_find_module(libjpeg libjpeg-dev)
aerosol_find_module(libpng libpng-dev)
aerosol_find_module(minizip libminizip-dev)
aerosol_find_module(nlopt libnlopt-dev)

find_library(AEROSOL_CSV csv DOC "libcsv, which has no pkg-config file")
if(NOT AEROSOL_CSV)
  list(APPEND missing libcsv-dev)
endif()

find_file(AEROSOL_FONT DejaVuSansMono.ttf
          PATHS /usr/share/fonts /usr/local/share/fonts
          PATH_SUFFIXES truetype/dejavu dejavu-sans-mono-fonts dejavu TTF truetype
          DOC "DejaVu Sans Mono")
if(NOT AEROSOL_FONT)
  list(APPEND missing fonts-dejavu-core)
endif()

set(lack_of_packages "")
if(missing)
  list(JOIN missing " " missing)
  string(CONCAT lack_of_packages "The scene library of aerosol_sim lacks system packages. On Debian "
         "or Ubuntu, run this and configure again:\n  sudo apt-get install ${missing}")
  if(PROJECT_IS_TOP_LEVEL)
    message(FATAL_ERROR "${lack_of_packages}")
  endif()
endif()
