# The scene library: all that the program does, but for its window and its command line.
include(../cmake/BuiltInScene.cmake)
aerosol_built_in_scene(${CMAKE_CURRENT_BINARY_DIR}/built_in_scene.c)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ../sim/io/*.c ../sim/formats/*.c ../sim/paths/*.c
     ../sim/scene/*.c ../sim/measure/*.c ../sim/export/*.c ../sim/study/*.c ../render/encode/*.c
     report/*.c run/*.c)
add_library(aerosol_scene STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/built_in_scene.c)
target_compile_definitions(aerosol_scene PUBLIC AEROSOL_VERSION="${PROJECT_VERSION}")
set(modules assimp expat icu-uc jansson libjpeg libpng minizip nlopt)
list(TRANSFORM modules PREPEND PkgConfig::AEROSOL_)
target_link_libraries(aerosol_scene PUBLIC aerosol_render aerosol
                      PRIVATE ${modules} ${AEROSOL_CSV} m)

if(NOT AEROSOL_HAS_PROGRAM)
  return()
endif()

# The front ends, without main, so that tests can link them.
pkg_check_modules(SDL2 REQUIRED IMPORTED_TARGET sdl2>=2.0.18)
find_package(ZLIB REQUIRED) # which libpng needs too
file(GLOB_RECURSE sources CONFIGURE_DEPENDS cli/*.c window/*.c)
list(FILTER sources EXCLUDE REGEX "/(main|thread_waiting)\\.c$")
add_library(aerosol_app STATIC ${sources})
target_link_libraries(aerosol_app PUBLIC aerosol_scene PkgConfig::SDL2 PRIVATE ZLIB::ZLIB)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cli/completion.bash)
file(READ cli/completion.bash script HEX)
string(REGEX REPLACE ".." "0x\\0," script "${script}")
file(CONFIGURE OUTPUT completion_functions.c
     CONTENT "const unsigned char completion_functions[] = {${script}0};\n")
target_sources(aerosol_app PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/completion_functions.c)

add_executable(aerosol_sim cli/main.c)
target_link_libraries(aerosol_sim PRIVATE aerosol_app)

# For programs that run frames on OpenMP threads; thread_waiting.c says why.
add_library(aerosol_thread_waiting INTERFACE)
execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libgomp.a
                OUTPUT_VARIABLE static_libgomp OUTPUT_STRIP_TRAILING_WHITESPACE)
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND IS_ABSOLUTE "${static_libgomp}") # not every gcc has one
  target_sources(aerosol_thread_waiting INTERFACE cli/thread_waiting.c)
  target_link_options(aerosol_thread_waiting INTERFACE
                      LINKER:--whole-archive,${static_libgomp},--no-whole-archive)
endif()
target_link_libraries(aerosol_sim PRIVATE aerosol_thread_waiting)
