/* A user's assembly or MIR as it was saved, and changes to its nops and waits that keep every other byte. */
#pragma once

#include "isa/program.h"

/* Offsets into the text. */
typedef struct ManuscriptLine {
    uint32_t start, word; /* `word` is the mnemonic, after any labels and comments */
    uint32_t end, next;   /* before and after the line's ending */
    bool starts_in_comment;
} ManuscriptLine;

typedef struct Manuscript {
    char *text;           /* the file's own bytes, valid UTF-8 or not, unless it has an `encoding` */
    const char *encoding; /* that of a UTF-16 file, whose text is held as UTF-8; else NULL */
    Target target;
    ProgramKind kind;
    ARRAY(ManuscriptLine) lines; /* from line 1 */
    GRegex *plain_operands;
} Manuscript;

/* `program` must have been read from `bytes`. */
void manuscript_open(Manuscript *manuscript, GBytes *bytes, const Program *program);
void manuscript_clear(Manuscript *manuscript);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Manuscript, manuscript_clear)

/* Whether the line is an s_nop or s_waitcnt whose operand is written in numbers, so that rewriting it loses nothing. */
bool manuscript_can_rewrite(const Manuscript *manuscript, uint32_t line);

typedef enum EditKind {
    EDIT_INSERT,           /* on a line of its own */
    EDIT_INSERT_AT_TARGET, /* the same, but after any label on the line, since branches must reach it too */
    EDIT_REWRITE,          /* the operand */
    EDIT_REPLACE,          /* the mnemonic too */
    EDIT_REMOVE,
} EditKind;

typedef struct Edit {
    uint32_t line;
    EditKind kind;
    Opcode opcode; /* OP_S_NOP or OP_S_WAITCNT */
    uint16_t immediate;
} Edit;

typedef ARRAY(Edit) EditList;

/* `removed` bytes of the old text, from `offset`, gave way to `added` bytes of the new. */
typedef struct Splice {
    size_t offset, removed, added;
} Splice;

typedef struct RevisedLine {
    uint32_t old_line; /* that it was, or that it was put before */
    bool is_added;
} RevisedLine;

typedef struct Revision {
    GString *text;
    ARRAY(Splice) splices;    /* in order */
    ARRAY(RevisedLine) lines; /* from line 1 */
} Revision;

/* `edits` are in the order of their lines, with a line's insertions first. */
void manuscript_revise(const Manuscript *manuscript, const EditList *edits, Revision *revision);
void revision_clear(Revision *revision);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Revision, revision_clear)

/* All zero for line 0. */
static inline RevisedLine revision_line(const Revision *revision, uint32_t line) {
    return line - 1 < revision->lines.count ? revision->lines.items[line - 1] : (RevisedLine){0};
}

/* The revision as a file, in the manuscript's encoding. */
GBytes *revision_bytes(const Revision *revision, const Manuscript *manuscript);
