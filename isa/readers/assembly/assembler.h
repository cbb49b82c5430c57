/* Running the user's LLVM on assembly. */
#pragma once

#include "isa/readers/assembly/source.h"

typedef enum AssemblerOutput {
    OUTPUT_OBJECT,    /* a relocatable code object */
    OUTPUT_EXPANSION, /* text with no macros or expressions left, and each instruction's encoding in a comment */
} AssemblerOutput;

/* The output of the newest assembler that takes the text. NULL on failure. Where `target` leaves
 * XNACK open and the text assembles only without it, `target` gets it off. */
GBytes *assemble(const char *path, const AssemblySource *source, AssemblerOutput output, Target *target,
                 const ReadOptions *options, Diag *diag);

/* `text` after the C preprocessor, with line markers. The caller frees it. NULL on failure. */
char *preprocess(const char *path, const char *text, const Target *target, const ReadOptions *options, Diag *diag);
