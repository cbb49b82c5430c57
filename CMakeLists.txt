cmake_minimum_required(VERSION 3.20)
project(gcnsim VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Cycle-level simulator and hazard checker for AMD GCN and CDNA wavefronts")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(GCNSIM_WERROR "Treat warnings as errors" OFF)
option(GCNSIM_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Contraction is off because v_mad and v_fma round differently, and every vector path must give the same bits.
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wno-missing-field-initializers
                    -ffp-contract=off -fno-math-errno -fno-strict-aliasing)
add_compile_definitions(_GNU_SOURCE GLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_72)
if(CMAKE_C_COMPILER_ID MATCHES "Clang") # hot code joins conditions with & and |, so that it has no branch
  add_compile_options(-Wno-bitwise-instead-of-logical -Wno-bitwise-conditional-parentheses)
endif()
if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_compile_options(-mstringop-strategy=libcall) # `rep stos` is slow to start, and each wave clears a few small blocks
endif()
if(GCNSIM_WERROR)
  add_compile_options(-Werror)
endif()
if(GCNSIM_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -O1 -g1)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET glib-2.0 libcjson libelf libdw yaml-0.1 libzstd zlib)
pkg_check_modules(XXHASH REQUIRED libxxhash>=0.8) # only its header
pkg_search_module(MSGPACK REQUIRED IMPORTED_TARGET msgpack-c msgpack)

add_library(gcnsim_settings INTERFACE)
target_include_directories(gcnsim_settings INTERFACE ${PROJECT_SOURCE_DIR} ${XXHASH_INCLUDE_DIRS})
target_link_libraries(gcnsim_settings INTERFACE PkgConfig::LIBRARIES PkgConfig::MSGPACK Threads::Threads m supc++)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS base/*.c isa/*.c sim/*.c traces/*.c)
include(cmake/lanes.cmake)
include(cmake/machines.cmake)
add_library(gcnsim_core STATIC ${core_sources} ${lanes_objects})
target_link_libraries(gcnsim_core PUBLIC gcnsim_settings)

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(gcnsim ${cli_sources})
target_link_libraries(gcnsim PRIVATE gcnsim_viz)
target_compile_definitions(gcnsim PRIVATE GCNSIM_VERSION="${PROJECT_VERSION}")
include(cmake/libedit.cmake)

include(GNUInstallDirs)
add_subdirectory(viz)
add_subdirectory(api)
include(cmake/install.cmake)

pkg_check_modules(CHECK IMPORTED_TARGET check)
if(CHECK_FOUND)
  enable_testing()
  add_subdirectory(tests)
endif()
