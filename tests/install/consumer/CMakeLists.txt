cmake_minimum_required(VERSION 3.13)
project(consumer C)

find_package(Ferry 1.0 REQUIRED)

add_executable(saxpy saxpy.c)
target_link_libraries(saxpy PRIVATE Ferry::ferry)

add_executable(saxpy_static saxpy.c)
target_link_libraries(saxpy_static PRIVATE Ferry::ferry_static)

add_custom_target(check_kernels ALL Ferry::command build ${CMAKE_CURRENT_SOURCE_DIR}/saxpy.cl)

add_executable(embedded embedded.c)
target_link_libraries(embedded PRIVATE Ferry::ferry_static)
ferry_embed(embedded kernels/answer.cl INCLUDE_DIRECTORIES "kernels/shared headers" DEFINITIONS "SCALE=(1 + 1)")
