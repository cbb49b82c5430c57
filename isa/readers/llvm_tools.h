/* Finding and running the user's LLVM. */
#pragma once

#include "base/diag.h"

/* The path of `tool` ("llvm-mc", "llc") in `folder` if that is given, else ROCM_PATH's, else the newest on PATH.
 * The caller frees it. NULL on failure. */
char *llvm_tool_find(const char *tool, const char *folder, Diag *diag);

/* Every copy of `tool` in those places, in that order. Free with g_strfreev. */
char **llvm_tool_list(const char *tool, const char *folder);

typedef enum ToolEnd { TOOL_SUCCEEDED, TOOL_FAILED, TOOL_CRASHED, TOOL_TIMED_OUT } ToolEnd;

typedef struct ToolRun {
    ToolEnd end;
    GBytes *output;
    char *messages; /* its standard error */
} ToolRun;

/* Runs `argv`, without a shell, on `input`. False only if it could not be started. Safe from any thread. */
bool tool_run(const char *const *argv, const char *input, unsigned timeout_seconds, ToolRun *run, Diag *diag);
void tool_run_clear(ToolRun *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ToolRun, tool_run_clear)
