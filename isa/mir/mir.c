/* Lays the blocks of each function out one after another, and joins them up. */
#include "isa/mir/mir.h"

#include "base/pages.h"
#include "isa/mir/emitter.h"
#include "isa/mir/names.h"

/* Keeps a function that has no terminator from running on into the next. */
enum { FUNCTION_GAP = 4 };

typedef struct Body {
    Emitter *emitter;
    GHashTable *addresses; /* block number -> its offset in the function */

    /* Of the block being read. */
    size_t first_inst;
    bool lists_successors;
    ARRAY(uint64_t) successors;
} Body;

static void body_clear(Body *body) {
    g_hash_table_unref(body->addresses);
    ARRAY_FREE(&body->successors);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Body, body_clear)

static bool goes_to_block(const Inst *inst) {
    return inst->opcode == OP_EDGE || inst_info(inst)->flags & OPF_BRANCH;
}

static void read_successors(Body *body, Slice list) {
    body->lists_successors = true;
    const char *comment = slice_find(list, ";");
    list.end = comment ?: list.end;
    while ((list.start = slice_find(list, "%bb."))) {
        slice_take(&list, "%bb.");
        slice_take_number(&list, ARRAY_PUSH(&body->successors));
    }
}

static bool strike_successor(Body *body, uint64_t block) {
    size_t kept = 0;
    for (size_t i = 0; i < body->successors.count; i++)
        if (body->successors.items[i] != block)
            body->successors.items[kept++] = body->successors.items[i];
    const bool found = kept < body->successors.count;
    body->successors.count = kept;
    return found;
}

static void emit_edges(const Body *body) {
    for (size_t i = 0; i < body->successors.count; i++)
        emit(body->emitter, &(Inst){.opcode = OP_EDGE, .target = body->successors.items[i]});
}

/* Control may leave by the edges once the terminator's time has passed, so they go between it and its effect. */
static void add_edges_before_terminator(const Body *body, Inst *last) {
    Inst terminator = *last;
    if (terminator.opcode == OP_S_SETPC_B64 && !(terminator.flags & INST_RETURN)) /* a long branch */
        terminator = (Inst){.opcode = OP_S_BRANCH, .format = FORMAT_SOPP, .target = body->successors.items[0]};
    *last = (Inst){
        .opcode = OP_PSEUDO, .address = last->address, .size = last->size, .flags = last->flags & INST_FOLLOW_ON};
    emit_edges(body);
    terminator.flags |= INST_FOLLOW_ON;
    emit(body->emitter, &terminator);
}

/* Makes control follow the block's list of successors, where that says something other than its branches do. */
static void close_block(Body *body, uint64_t next_block) {
    InstList *insts = &body->emitter->function->insts;
    body->emitter->flags = 0;
    for (size_t i = body->first_inst; i < insts->count && body->successors.count; i++)
        if (goes_to_block(&insts->items[i]) && insts->items[i].target != next_block)
            strike_successor(body, insts->items[i].target);
    Inst *last = insts->count > body->first_inst ? &insts->items[insts->count - 1] : NULL;
    if (last && !inst_falls_through(last)) {
        for (size_t i = body->first_inst; i < insts->count && body->successors.count; i++)
            if (goes_to_block(&insts->items[i]))
                strike_successor(body, insts->items[i].target);
        if (body->successors.count)
            add_edges_before_terminator(body, last);
    } else if (body->lists_successors) {
        const bool goes_on = strike_successor(body, next_block);
        emit_edges(body);
        if (!goes_on)
            emit(body->emitter, &(Inst){.opcode = OP_UNREACHABLE});
    }
    body->first_inst = insts->count;
    body->lists_successors = false;
    body->successors.count = 0;
}

static bool open_block(Body *body, Slice label, Span at) {
    Emitter *emitter = body->emitter;
    uint64_t number;
    if (!slice_take_number(&label, &number) || g_hash_table_contains(body->addresses, GSIZE_TO_POINTER(number)))
        return diag_fail(&emitter->diag, at, "a block needs a number of its own");
    close_block(body, number);
    g_hash_table_insert(body->addresses, GSIZE_TO_POINTER(number), GSIZE_TO_POINTER(emitter_address(emitter)));
    *ARRAY_PUSH(&emitter->program->labels) =
        (Label){emitter_address(emitter), g_strdup_printf("bb.%" G_GUINT64_FORMAT, number)};
    emitter->at = at;
    return true;
}

static bool read_line(Body *body, Slice text, Span at) {
    slice_skip_spaces(&text);
    if (slice_is_empty(text) || strchr(";#}", *text.start) || slice_starts_with(text, "liveins:"))
        return true;
    if (slice_take(&text, "bb."))
        return open_block(body, text, at);
    if (slice_take(&text, "successors:")) {
        read_successors(body, text);
        return true;
    }
    body->emitter->at = at;
    return emit_line(body->emitter, text);
}

static bool resolve_blocks(const Body *body) {
    Emitter *emitter = body->emitter;
    const InstList *insts = &emitter->function->insts;
    for (Inst *inst = insts->items; inst < insts->items + insts->count; inst++) {
        if (inst->opcode == OP_UNEXPANDED_FLOW && !emitter->has_lowered_flow)
            inst->opcode = OP_META;
        if (!goes_to_block(inst))
            continue;
        void *address = GSIZE_TO_POINTER(inst->target & ~TARGET_IS_ADDRESS);
        const bool within_pseudo =
            inst->target & TARGET_IS_ADDRESS && GPOINTER_TO_SIZE(address) < emitter_address(emitter);
        if (!within_pseudo && !g_hash_table_lookup_extended(body->addresses, address, NULL, &address))
            return diag_fail(&emitter->diag, (Span){emitter->at.file, program_line(emitter->program, inst->address)},
                             "the function has no block %%bb.%" G_GUINT64_FORMAT, inst->target);
        inst->target = GPOINTER_TO_SIZE(address);
        inst->immediate = (int32_t)((int64_t)(inst->target - inst->address) / 4 - 1);
    }
    return true;
}

static bool read_body(Emitter *emitter) {
    g_auto(Body) body = {emitter, g_hash_table_new(NULL, NULL)};
    Span at = {emitter->at.file, emitter->source->body_line};
    for (Slice rest = emitter->source->body; !slice_is_empty(rest); at.line++)
        if (!read_line(&body, slice_take_line(&rest), at))
            return false;
    const bool last_block_is_empty = emitter->function->insts.count == body.first_inst;
    close_block(&body, UINT64_MAX);
    if (last_block_is_empty) /* a branch to it needs an instruction to land on */
        emit(emitter, &(Inst){.opcode = OP_UNREACHABLE});
    return resolve_blocks(&body);
}

/* To llc every function is callable that does not say otherwise. A snippet written by hand is meant as a wave's start,
 * unless it returns, or waits first as llc makes a callable function do. */
static FunctionKind kind_of(const MirFunction *source, const InstList *insts) {
    bool started = false;
    for (const Inst *inst = insts->items; !source->is_entry && inst < insts->items + insts->count; inst++) {
        if ((inst->flags & INST_RETURN && !source->has_entry_convention) ||
            (!started && inst->opcode == OP_S_WAITCNT && inst->immediate == 0))
            return FUNCTION_CALLABLE;
        started |= inst->opcode != OP_META;
    }
    return FUNCTION_ENTRY;
}

static void read_function(Emitter *emitter, const MirFunction *source, Function *function) {
    const size_t symbols_before = emitter->symbols.count;
    emitter_start_function(emitter, source, function);
    ARRAY_RESERVE(&function->insts, source->body_lines);
    prefer_huge_pages(function->insts.items, function->insts.capacity * sizeof(Inst));
    const bool readable = read_body(emitter);
    function->size = 4 * MAX(function->insts.count, 1);
    if (readable) {
        function->kind = kind_of(source, &function->insts);
        return;
    }
    function->unreadable = g_strdup(emitter->diag.text);
    emitter->symbols.count = symbols_before;
    ARRAY_FREE(&function->insts);
}

static uint64_t pc_before(const Function *function, const Inst *inst) {
    while (inst > function->insts.items && inst->opcode != OP_S_GETPC_B64)
        inst--;
    return inst->address + inst->size;
}

/* The file's own functions can be called. What else a symbol names has no address here. */
static void resolve_symbols(const Emitter *emitter) {
    Program *program = emitter->program;
    g_autoptr(GHashTable) functions = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; emitter->symbols.count && i < program->functions.count; i++)
        g_hash_table_insert(functions, program->functions.items[i].name, &program->functions.items[i]);
    for (const SymbolUse *use = emitter->symbols.items; use < emitter->symbols.items + emitter->symbols.count; use++) {
        const Function *user = program_function_at(program, use->address);
        Inst *inst = &user->insts.items[(use->address - user->address) / 4];
        g_autofree char *name = name_from_ir(use->name);
        const Function *callee = g_hash_table_lookup(functions, name);
        if (callee && inst->opcode == OP_S_CALL_B64)
            inst->target = callee->address;
        else if (callee && use->part)
            inst->literal = (callee->address - pc_before(user, inst)) >> (use->part == PART_HIGH ? 32 : 0);
        else
            *ARRAY_PUSH(&program->unresolved) = (Label){use->address, g_steal_pointer(&name)};
    }
}

Program *mir_read(const char *path, const char *text, const Target *target, Diag *diag) {
    g_auto(MirDocument) document = {0};
    if (!mir_document_read(path, text, &document, diag))
        return NULL;
    Program *program = g_new(Program, 1);
    *program = (Program){.file = g_strdup(path), .kind = PROGRAM_MIR, .target = *target};
    program_set_text(program, text_copy(text, strlen(text)));
    g_auto(Emitter) emitter = {program};
    uint64_t address = 0;
    for (const MirFunction *source = document.items; source < document.items + document.count; source++) {
        Function *function = ARRAY_PUSH(&program->functions);
        *function = (Function){g_strdup(source->name), address, .is_pixel_shader = source->is_pixel_shader};
        read_function(&emitter, source, function);
        address += function->size + FUNCTION_GAP;
    }
    resolve_symbols(&emitter);
    return program;
}
