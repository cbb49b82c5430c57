/* Running the compiler that is being judged, and reading what it makes. */
#pragma once

#include "isa/mir/run_lines.h"
#include "isa/program.h"

typedef struct Llc {
    const char *path;
    const char *tools;        /* interned: the folder to look for llvm-mc in, or NULL */
    unsigned timeout_seconds; /* 0 for a default that grows with the input */
} Llc;

/* MIR or LLVM IR, and one way to compile it. */
typedef struct LlcSubject {
    const char *file, *text;
    bool is_ir;
    RunLine line; /* for a supported target. With no passes, llc compiles to the end */
} LlcSubject;

typedef enum FailureKind { LLC_REFUSED, LLC_CRASHED, LLC_HUNG } FailureKind;

typedef struct LlcFailure {
    FailureKind kind;
    char cause[512];
} LlcFailure;

/* The program that llc makes, under the subject's file name. The caller frees it. NULL on failure. */
Program *llc_compile(const Llc *llc, const LlcSubject *subject, LlcFailure *failure);

/* The same program as assembly, for a subject with no passes. The caller frees it. NULL on failure. */
char *llc_assembly(const Llc *llc, const LlcSubject *subject, LlcFailure *failure);

/* The options that have llc treat `subject` as its RUN line says. Free with g_strfreev. */
char **llc_options(const LlcSubject *subject);

/* "LLVM 22.1.8", or "llc" if it does not say. The caller frees it. */
char *llc_release(const Llc *llc);
