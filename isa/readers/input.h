/* A file that the user gave, as the programs in it. A library holds many, so each is read only when asked for. */
#pragma once

#include "isa/program.h"

typedef struct ReadOptions {
    const char *mcpu;       /* --mcpu, or NULL */
    const char *llvm;       /* --llvm, or NULL */
    char **include_folders; /* -I; NULL or ending in NULL */
    char **symbols;         /* --defsym NAME=VALUE; likewise */
} ReadOptions;

typedef struct Input Input;

/* `path` may be "-". `options` must outlive the result. NULL on failure. */
Input *input_open(const char *path, const ReadOptions *options, Diag *diag);

/* The same for bytes in memory; `path` names them, and says where includes are. */
Input *input_from_bytes(const char *path, GBytes *bytes, const ReadOptions *options, Diag *diag);

void input_close(Input *input); /* NULL is allowed; programs may outlive it */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Input, input_close)

/* The programs for supported targets that --mcpu picks. */
size_t input_count(const Input *input);
uint64_t input_size(const Input *input, size_t index); /* bytes, to show progress by */

/* The caller frees the result. Threads may read different programs at once. NULL on failure. */
Program *input_read(const Input *input, size_t index, Diag *diag);

/* The names of unsupported targets that the file has code for, each once, ending in NULL. */
const char *const *input_unsupported(const Input *input);

/* A file's only program. Fails, naming --mcpu, if it has several. */
Program *input_only_program(const Input *input, Diag *diag);
