/* LLVM's machine IR after register allocation, as releases 11 to 22 write it. */
#pragma once

#include "isa/program.h"

bool mir_recognize(const char *text);

/* The targets that the RUN lines and a `mcpu:` comment name, supported or not, each once. Free with g_strfreev. */
char **mir_targets(const char *text);

/* Copies `text`. A function that cannot be read is marked `unreadable`; only a broken file gives NULL. */
Program *mir_read(const char *path, const char *text, const Target *target, Diag *diag);
