# Compiles configs/machines/*.json into the program, so that it needs no files at run time.
file(GLOB machine_files CONFIGURE_DEPENDS configs/machines/*.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${machine_files})
set(machine_rows "")
foreach(path ${machine_files})
  get_filename_component(name ${path} NAME_WE)
  file(READ ${path} text)
  string(JSON mcpu GET "${text}" mcpu)
  string(REGEX REPLACE "([\"\\])" "\\\\\\1" text "${text}")
  string(REPLACE "\n" "\\n" text "${text}")
  string(APPEND machine_rows "    {\"${name}\", \"${mcpu}\", \"${text}\"},\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/built_in_machines.c CONTENT [[
#include "sim/timing/machine.h"
const BuiltInMachine built_in_machines[] = {
@machine_rows@    {NULL}};
]] @ONLY)
list(APPEND core_sources ${PROJECT_BINARY_DIR}/built_in_machines.c)
