/* The text that the assembler is given, made from the user's. Each line that can emit bytes gets a label in front, so
 * one run of the assembler tells where every line went, whatever debug information the file has or lacks. */
#pragma once

#include "isa/readers/input.h"

/* What LLVM's messages and line markers call the text that it is given. */
#define STANDARD_INPUT "<stdin>"

/* Where a line of the assembler's text came from. */
typedef struct LineOrigin {
    uint32_t line; /* in the file given */
    uint8_t flags; /* LineFlag */
    Span written;  /* in the file that holds it, which may be an included one */
    Span source;   /* by the last .loc, else in the included file */
} LineOrigin;

typedef struct AssemblySource {
    GString *text;
    ARRAY(LineOrigin) origins; /* of its lines, from line 1; a line's marker has its number */
    const char *system;        /* of the triple: "amdhsa" unless a directive names another */
    bool has_version_2;        /* directives that only code object 2 has */
} AssemblySource;

/* `preprocessed` says that the C preprocessor's line markers in `text` are to be followed. */
void source_prepare(AssemblySource *source, const char *path, const char *text, bool preprocessed,
                    const ReadOptions *options);
void source_clear(AssemblySource *source);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AssemblySource, source_clear)

/* Whether the line is one of the directives that only code object 2 has. */
bool names_version_2_directive(const char *line);
