cmake_minimum_required(VERSION 3.22)
project(spot LANGUAGES C)

find_package(aerosol_sim 0.1 REQUIRED)
add_executable(spot spot.c)
target_link_libraries(spot PRIVATE aerosol_sim::aerosol_sim)
add_executable(job job.c)
target_link_libraries(job PRIVATE aerosol_sim::aerosol_scene)
