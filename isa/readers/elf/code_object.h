/* AMDGPU code objects, versions 2 to 6, linked or relocatable. */
#pragma once

#include "isa/program.h"

bool is_elf(GBytes *bytes);
bool is_code_object(GBytes *bytes);

/* The interned name of the target that the file asks for, supported or not; "" if it names none. NULL on failure. */
const char *code_object_target(const char *path, GBytes *bytes, Diag *diag);

/* A relocatable file is laid out from `base`. The program may keep a reference to `bytes`. NULL on failure. */
Program *code_object_read(const char *path, GBytes *bytes, const Target *target, uint64_t base, Diag *diag);

/* Labels that start so are the assembly reader's own. They stay in `lines`, with their number for a line. */
#define LINE_MARKER "gcnsim.line."
