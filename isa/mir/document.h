/* The outer form of a MIR file: an optional IR module, then a YAML document for each function. */
#pragma once

#include "base/array.h"
#include "base/diag.h"
#include "isa/mir/slice.h"

typedef struct MirFunction {
    char *name;                     /* no other has it: a second f is f#2 */
    Slice stack, fixed_stack, body; /* the values of those keys */
    uint32_t line, body_line;       /* of its name, and of the start of `body` */
    uint32_t body_lines;
    bool is_entry; /* by its machineFunctionInfo, which is all that llc goes by */
    bool has_entry_convention;
    bool is_pixel_shader;
} MirFunction;

typedef ARRAY(MirFunction) MirDocument;

/* The slices point into `text`. Fails where there is no function. */
bool mir_document_read(const char *path, const char *text, MirDocument *document, Diag *diag);
void mir_document_clear(MirDocument *document);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MirDocument, mir_document_clear)
