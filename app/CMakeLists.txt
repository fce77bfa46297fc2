pkg_check_modules(APP_LIBRARIES REQUIRED IMPORTED_TARGET assimp expat inih jansson libpng)
find_library(CSV_LIBRARY csv REQUIRED) # libcsv has no pkg-config file

include(BuiltInScene.cmake)
aerosol_built_in_scene(${CMAKE_CURRENT_BINARY_DIR}/built_in_scene.c)

# Everything but main, so that tests, benchmarks and fuzzers can link it.
add_library(aerosol_app STATIC
  ${CMAKE_CURRENT_BINARY_DIR}/built_in_scene.c
  cap.c
  color_text.c
  config.c
  config_reader.c
  config_writer.c
  csv_writer.c
  drawing.c
  ffmpeg.c
  frame_clock.c
  frame_times.c
  hand.c
  headless_loop.c
  heat_scale.c
  help.c
  input_file.c
  interrupt.c
  legend.c
  live_scene.c
  load_progress.c
  mesh/obj.c
  mesh/ply.c
  mesh/ply_header.c
  mesh/reader.c
  mesh/screen.c
  mesh/stl.c
  mesh/winding.c
  messages.c
  options.c
  output_file.c
  outputs.c
  overlay.c
  part.c
  path_reader.c
  png_writer.c
  progress.c
  raster.c
  recorded_text.c
  recording.c
  run.c
  scene.c
  scene_files.c
  scene_watch.c
  settings.c
  size_curve.c
  size_header.c
  size_reader.c
  stats_writer.c
  stencil_reader.c
  stroke_queue.c
  studio.c
  svg/reader.c
  svg/shapes.c
  svg/style.c
  svg/syntax.c
  svg/tree.c
  table_header.c
  table_reader.c
  text.c
  toolbar.c
  tracing.c
  value.c
  video.c
  warnings.c
  window_input.c
  window_loop.c)
add_subdirectory(results)
add_subdirectory(study)
target_compile_definitions(aerosol_app PUBLIC AEROSOL_VERSION="${PROJECT_VERSION}")
target_link_libraries(aerosol_app PUBLIC aerosol_render aerosol
                      PRIVATE PkgConfig::APP_LIBRARIES ${CSV_LIBRARY} m)

add_executable(aerosol_sim main.c)
target_link_libraries(aerosol_sim PRIVATE aerosol_app)

# For programs that run frames on OpenMP threads; thread_waiting.c says why.
add_library(aerosol_thread_waiting INTERFACE)
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  target_sources(aerosol_thread_waiting INTERFACE thread_waiting.c)
  target_link_options(aerosol_thread_waiting INTERFACE
                      LINKER:--whole-archive,-l:libgomp.a,--no-whole-archive)
endif()
target_link_libraries(aerosol_sim PRIVATE aerosol_thread_waiting)
