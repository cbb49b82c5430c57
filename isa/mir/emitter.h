/* Turns the instruction lines of a function into machine instructions, pseudos included. */
#pragma once

#include "isa/mir/document.h"
#include "isa/mir/line.h"
#include "isa/program.h"

/* An instruction whose literal or call target is a symbol. */
typedef struct SymbolUse {
    uint64_t address;
    Slice name;
    MirPart part;
} SymbolUse;

/* The `target` of a branch that stays within one pseudo is an address, marked so. Any other is a block's number. */
#define TARGET_IS_ADDRESS (UINT64_C(1) << 63)

typedef struct Emitter {
    Program *program;
    GHashTable *meanings; /* of the names met so far */
    struct Memo *memos;   /* of recent lines, by their hash */
    ARRAY(SymbolUse) symbols;
    uint32_t frame_bytes; /* each function's stack slots come after those of the ones before it */
    MirLine line, part;
    Diag diag;

    /* Of the function being read. */
    const MirFunction *source;
    Function *function;
    GHashTable *slots;
    unsigned spilled_lanes;
    Reg spill_register; /* the first of the VGPRs, counting down, that hold spilled SGPRs; 0 until one is needed */
    bool has_lowered_flow;

    /* Of the line being read. */
    Span at;
    uint32_t flags; /* InstFlag, for each instruction that it makes from here on */
} Emitter;

void emitter_start_function(Emitter *emitter, const MirFunction *source, Function *function);
void emitter_clear(Emitter *emitter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Emitter, emitter_clear)

/* Appends what the line at `emitter->at` makes. It is not empty, and lasts as long as the emitter.
 * On failure `emitter->diag` says why. */
bool emit_line(Emitter *emitter, Slice text);

/* Appends `inst`, at the next address. */
void emit(Emitter *emitter, const Inst *inst);

static inline uint64_t emitter_address(const Emitter *emitter) {
    return emitter->function->address + 4 * emitter->function->insts.count;
}
