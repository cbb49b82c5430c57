# Every *_lanes.c is built once for each vector path (see sim/exec/lanes.h).
# Takes those files out of core_sources and sets lanes_objects.
set(lanes_sources ${core_sources})
list(FILTER lanes_sources INCLUDE REGEX "_lanes\\.c$")
list(FILTER core_sources EXCLUDE REGEX "_lanes\\.c$")

set(avx2_flags -mavx2 -mfma -mf16c -mbmi -mbmi2 -mlzcnt -mpopcnt)
set(avx512_flags ${avx2_flags} -mavx512f -mavx512bw -mavx512cd -mavx512dq -mavx512vl -mprefer-vector-width=512)

# These passes of GCC turn a lane's choices into branches, its copies into calls, and its sums into spills.
set(arithmetic_sources ${lanes_sources})
list(FILTER arithmetic_sources INCLUDE REGEX "/sim/(alu|matrix)/")
list(FILTER arithmetic_sources EXCLUDE REGEX "/(direct|general|product)_lanes\\.c$")
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  set_property(SOURCE ${arithmetic_sources} PROPERTY COMPILE_OPTIONS
               -fno-thread-jumps -fno-tree-pre -fno-tree-loop-distribute-patterns -fno-tree-ter)
endif()

# Vectors cost the issue loop more than they save: its loops are short, and its stores are few.
set_property(SOURCE sim/engine/issue_lanes.c PROPERTY COMPILE_OPTIONS -fno-tree-vectorize -fno-tree-slp-vectorize)

# The parsers, which are what is fuzzed, do not depend on the path.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT GCNSIM_FUZZ)
  set(paths baseline avx2 avx512)
else()
  set(paths baseline)
  target_compile_definitions(gcnsim_settings INTERFACE BASELINE_ONLY)
endif()

foreach(path ${paths})
  add_library(lanes_${path} OBJECT ${lanes_sources})
  target_link_libraries(lanes_${path} PRIVATE gcnsim_settings)
  target_compile_definitions(lanes_${path} PRIVATE LANES_PATH=${path})
  target_compile_options(lanes_${path} PRIVATE -ftree-vectorize -fno-trapping-math -fno-jump-tables
                         $<$<C_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
  target_compile_options(lanes_${path} PRIVATE ${${path}_flags})
  list(APPEND lanes_objects $<TARGET_OBJECTS:lanes_${path}>)
endforeach()
