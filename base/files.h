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

/* Replaces `path` in one step, so that it is never left half written. "-" is standard output. */
bool file_write(const char *path, const void *data, size_t size, Diag *diag);

/* The same for a file that is written piece by piece. */
typedef struct OutputFile OutputFile;

OutputFile *output_open(const char *path, Diag *diag); /* NULL on failure */

/* After a failure it writes nothing more, and output_commit says why. */
void output_write(OutputFile *file, const void *data, size_t size);

/* Each frees `file`. `path` is as it was unless output_commit succeeds. */
bool output_commit(OutputFile *file, Diag *diag);
void output_abandon(OutputFile *file); /* NULL is allowed */

/* Fails if writing to `output` would replace `input`, under whatever name. */
bool file_require_other(const char *output, const char *input, Diag *diag);

/* A kind of file that gcnsim makes. */
typedef struct OutputKind {
    const char *name;      /* "a trace" */
    const char *signature; /* what each starts with */
    const char *suffix;    /* NULL if inputs have it too */
} OutputKind;

/* Fails if `path` holds something that is not of this kind, by either its start or its suffix. A forgotten or mistyped
 * name, as in `check --trace *.s`, must not cost the user a kernel. */
bool file_may_replace(const char *path, const OutputKind *kind, Diag *diag);
