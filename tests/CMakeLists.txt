# Each NAME_test.c holds one Check suite called NAME, and becomes one CTest test.
file(GLOB_RECURSE suite_sources CONFIGURE_DEPENDS *_test.c)
file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_executable(gcnsim-tests ${suite_sources} ${support_sources})
target_link_libraries(gcnsim-tests PRIVATE gcnsim_viz PkgConfig::CHECK)
add_dependencies(gcnsim-tests gcnsim)

set(test_environment GCNSIM=$<TARGET_FILE:gcnsim> GCNSIM_SOURCE=${PROJECT_SOURCE_DIR} G_SLICE=always-malloc)
foreach(source ${suite_sources})
  string(REGEX REPLACE ".*/(.*)_test\\.c" "\\1" suite ${source})
  add_test(NAME ${suite} COMMAND gcnsim-tests)
  set_tests_properties(${suite} PROPERTIES ENVIRONMENT "CK_RUN_SUITE=${suite};${test_environment}")
endforeach()

# Each NAME_test.py is a unittest script that drives the built program from outside.
# The distribution's Python comes first, since that is the one that its numpy and jsonschema are installed for.
find_program(Python3_EXECUTABLE python3 HINTS /usr/bin)
find_package(Python3 COMPONENTS Interpreter)
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS *_test.py)
if(Python3_FOUND)
  foreach(script ${scripts})
    string(REGEX REPLACE ".*/(.*)_test\\.py" "\\1" name ${script})
    add_test(NAME ${name}.py COMMAND Python3::Interpreter -B ${script})
    set_tests_properties(${name}.py PROPERTIES
      ENVIRONMENT "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/support:${CMAKE_CURRENT_SOURCE_DIR}/workloads;GCNSIM_BUILD=${PROJECT_BINARY_DIR};${test_environment}")
  endforeach()
endif()

option(GCNSIM_FUZZ "Build the libFuzzer targets; needs clang and GCNSIM_SANITIZE" OFF)
if(GCNSIM_FUZZ)
  add_subdirectory(fuzz)
endif()
