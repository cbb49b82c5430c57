#pragma once

#include "sim/fix/manuscript.h"

/* The revision as a unified diff of `path`, for `git apply` or `patch -p1` in the current folder. It is empty if
 * nothing changed. The caller frees it. */
char *revision_patch(const Revision *revision, const Manuscript *manuscript, const char *path);
