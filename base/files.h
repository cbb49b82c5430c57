/* Reading and writing users' files. */
#pragma once

#include "base/diag.h"

/* The bytes of `path`, mapped where it is a regular file. "-" is standard input. NULL on failure. */
GBytes *file_read(const char *path, Diag *diag);

/* 0 for anything but a regular file. */
uint64_t file_size(const char *path);

/* `bytes` as UTF-8 ending in NUL, decoded as its byte-order mark says and without that mark. The caller frees it.
 * NULL if it is not text; `path` names it in the message. */
char *text_from_bytes(GBytes *bytes, const char *path, Diag *diag);

/* Replaces `path` in one step, so that it is never left half written. */
bool file_write(const char *path, const void *data, size_t size, Diag *diag);

/* Removes a folder of our own making, with all that is in it. */
void folder_remove(const char *path);
