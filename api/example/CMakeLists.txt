cmake_minimum_required(VERSION 3.20)
project(generator LANGUAGES C)

find_package(gcnsim REQUIRED)
add_executable(generator generator.c)
target_link_libraries(generator PRIVATE gcnsim::gcnsim)
