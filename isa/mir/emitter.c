#include "isa/mir/emitter.h"

#include "base/bits.h"
#include "isa/mir/instruction.h"
#include "isa/mir/pseudo.h"

enum { LONGEST_NAME = 127, WAVE_LANES = 64, SLOT_ALIGNMENT = 16, MEMO_BITS = 12 };

typedef struct Meaning {
    const Pseudo *pseudo; /* or NULL, for a machine instruction */
    Spelling spelling;
} Meaning;

/* A line that is one machine instruction wherever it stands. Unrolled code and tests repeat most of theirs. */
typedef struct Memo {
    Slice text;
    Inst inst;
} Memo;

typedef struct Slot {
    gint64 key;
    uint32_t offset;
    int first_lane; /* of an SGPR spill; -1 until it is used as one */
} Slot;

/* The compares that keep a lane alive, by LLVM's number for the condition. */
static const char *const kill_tests[] = {"F",   "EQ",  "GT",  "GE",  "LT", "LE", "LG", "O",  "U",  "NLG", "NLE", "NLT",
                                         "NGE", "NGT", "NEQ", "TRU", "F",  "EQ", "GT", "GE", "LT", "LE",  "LG",  "TRU"};

/* LLVM's numbers for the subregisters sub0 to sub31. */
static const uint16_t dword_subregisters[] = {3,   11,  21,  31,  41,  51,  61,  71,  81,  91,  101,
                                              111, 121, 131, 141, 151, 161, 171, 180, 189, 198, 207,
                                              216, 225, 234, 243, 251, 259, 266, 272, 277, 281};

static gint64 slot_key(MirKind kind, uint64_t id) {
    return (gint64)(id << 1 | (kind == MIR_FIXED_STACK));
}

static uint64_t number_after(Slice text, const char *key) {
    const char *found = slice_find(text, key);
    Slice rest = {found ? found + strlen(key) : text.end, text.end};
    uint64_t number;
    slice_skip_spaces(&rest);
    slice_take_number(&rest, &number);
    return number;
}

static void read_slots(Emitter *emitter, MirKind kind, Slice list) {
    for (const char *item = list.start ? slice_find(list, "- ") : NULL; item;) {
        const char *next = slice_find((Slice){item + 1, list.end}, "- ");
        const Slice text = {item, next ?: list.end};
        const Slot read = {slot_key(kind, number_after(text, "id:")), emitter->frame_bytes, -1};
        Slot *slot = g_memdup2(&read, sizeof read);
        g_hash_table_add(emitter->slots, slot);
        emitter->frame_bytes += ROUND_UP(number_after(text, "size:"), SLOT_ALIGNMENT);
        item = next;
    }
}

void emitter_start_function(Emitter *emitter, const MirFunction *source, Function *function) {
    if (!emitter->meanings) {
        emitter->meanings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
        emitter->memos = g_new0(Memo, 1 << MEMO_BITS);
        emitter->slots = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    }
    emitter->source = source;
    emitter->function = function;
    emitter->spilled_lanes = emitter->spill_register = 0;
    emitter->has_lowered_flow = false;
    emitter->at = (Span){emitter->program->file, source->line};
    emitter->flags = 0;
    g_hash_table_remove_all(emitter->slots);
    read_slots(emitter, MIR_STACK, source->stack);
    read_slots(emitter, MIR_FIXED_STACK, source->fixed_stack);
}

void emitter_clear(Emitter *emitter) {
    g_clear_pointer(&emitter->meanings, g_hash_table_unref);
    g_clear_pointer(&emitter->slots, g_hash_table_unref);
    g_free(emitter->memos);
    ARRAY_FREE(&emitter->symbols);
    mir_line_clear(&emitter->line);
    mir_line_clear(&emitter->part);
}

static bool fail(Emitter *emitter, const char *cause) {
    return diag_fail(&emitter->diag, emitter->at, "%s", cause);
}

static const Meaning *meaning_of(Emitter *emitter, Slice opcode) {
    char name[LONGEST_NAME + 1];
    const size_t length = MIN(slice_length(opcode), LONGEST_NAME);
    memcpy(name, opcode.start, length);
    name[length] = '\0';
    Meaning *known = g_hash_table_lookup(emitter->meanings, name);
    if (known)
        return known;
    Meaning meaning = {pseudo_find(name)};
    if (!meaning.pseudo && !spelling_read(&emitter->program->target, name, &meaning.spelling)) {
        diag_fail(&emitter->diag, emitter->at,
                  "gcnsim does not know %s as an instruction of gfx6 to gfx950 or as a pseudo", name);
        return NULL;
    }
    known = g_memdup2(&meaning, sizeof meaning);
    g_hash_table_insert(emitter->meanings, g_strdup(name), known);
    return known;
}

void emit(Emitter *emitter, const Inst *inst) {
    const uint64_t address = emitter_address(emitter);
    Inst *added = ARRAY_PUSH(&emitter->function->insts);
    *added = *inst;
    added->address = address;
    added->size = 4;
    added->flags |= emitter->flags;
    LineTable *lines = &emitter->program->lines;
    if (!lines->count || lines->items[lines->count - 1].line != emitter->at.line)
        *ARRAY_PUSH(lines) = (LineRow){address, emitter->at.line};
}

static bool emit_machine(Emitter *emitter, const Spelling *spelling, const MirOperands *operands) {
    Inst inst;
    if (!mir_instruction(&emitter->program->target, spelling, operands, &inst, emitter->at, &emitter->diag))
        return false;
    for (const MirOperand *operand = operands->items; operand < operands->items + operands->count; operand++)
        if (operand->kind == MIR_SYMBOL)
            *ARRAY_PUSH(&emitter->symbols) = (SymbolUse){emitter_address(emitter), operand->text, operand->part};
    emit(emitter, &inst);
    /* Whatever a pseudo becomes, only its first instruction is sure to be there. */
    emitter->flags |= INST_FOLLOW_ON;
    return true;
}

static MirOperand number(int64_t value) {
    return (MirOperand){.kind = MIR_NUMBER, .value = value};
}

/* `count` dwords of a register or a number, from the dword `first` on. */
static MirOperand piece_of(MirOperand whole, unsigned first, unsigned count) {
    if (whole.kind == MIR_NUMBER)
        whole.value = (int32_t)(first ? whole.value >> 32 : whole.value);
    if (whole.kind == MIR_REGISTER && first + count <= whole.count) {
        whole.reg += first;
        whole.count = count;
    }
    return whole;
}

static bool substitute(Emitter *emitter, const MirOperand *arguments, size_t count, MirOperand *operand) {
    if ((size_t)operand->value >= count)
        return fail(emitter, "too few operands");
    MirOperand argument = arguments[operand->value];
    argument.defines = operand->defines;
    *operand = operand->part ? piece_of(argument, operand->part == PART_HIGH, 1) : argument;
    return true;
}

/* See Pseudo.expansion. */
static bool expand(Emitter *emitter, const char *expansion, const MirOperand *arguments, size_t count) {
    uint64_t last_line = emitter_address(emitter);
    for (const char *feed = expansion; (feed = strchr(feed, '\n')); feed++)
        last_line += 4;
    MirOperands *operands = &emitter->part.operands;
    for (Slice rest = slice_of(expansion); !slice_is_empty(rest);) {
        mir_line_parse(slice_take_line(&rest), &emitter->part);
        for (MirOperand *operand = operands->items; operand < operands->items + operands->count; operand++)
            if (operand->kind == MIR_BLOCK)
                operand->value = (int64_t)(last_line | TARGET_IS_ADDRESS);
            else if (operand->kind == MIR_VIRTUAL && !substitute(emitter, arguments, count, operand))
                return false;
        const Meaning *meaning = meaning_of(emitter, emitter->part.opcode);
        if (meaning->pseudo)
            emit(emitter, &(Inst){.opcode = OP_META});
        else if (!emit_machine(emitter, &meaning->spelling, operands))
            return false;
    }
    return true;
}

static const char *move_between(const MirOperand *to, const MirOperand *from) {
    const bool from_agpr = from->kind == MIR_REGISTER && from->reg >= REG_A0;
    if (to->reg >= REG_A0)
        return from_agpr ? "%0 = V_ACCVGPR_MOV_B32 %1" : "%0 = V_ACCVGPR_WRITE_B32 %1";
    if (to->reg >= REG_V0)
        return from_agpr ? "%0 = V_ACCVGPR_READ_B32 %1" : "%0 = V_MOV_B32_e32 %1";
    return from->kind == MIR_REGISTER && from->reg >= REG_V0 ? "%0 = V_READFIRSTLANE_B32 %1" : "%0 = S_MOV_B32 %1";
}

static Select word_select(const MirOperand *operand) {
    return operand->part == PART_HIGH ? SEL_WORD1 : SEL_WORD0;
}

static bool emit_copy(Emitter *emitter, const MirOperands *operands) {
    if (operands->count < 2)
        return fail(emitter, "too few operands");
    const MirOperand *to = &operands->items[0], *from = &operands->items[1];
    if (to->kind != MIR_REGISTER)
        return mir_fail_on(to, emitter->at, &emitter->diag);
    const bool from_register = from->kind == MIR_REGISTER, wide = to->count == 2;
    if (from_register && from->reg == to->reg && from->part == to->part)
        return expand(emitter, "KILL", NULL, 0);
    if (to->reg == REG_SCC)
        return expand(emitter, from->count == 2 ? "S_CMP_LG_U64 %1, 0" : "S_CMP_LG_U32 %1, 0", to, 2);
    if (from_register && from->reg == REG_SCC)
        return expand(emitter, wide ? "%0 = S_CSELECT_B64 -1, 0" : "%0 = S_CSELECT_B32 1, 0", to, 1);
    if (wide && from_register && to->reg < REG_V0 && from->reg < REG_V0)
        return expand(emitter, "%0 = S_MOV_B64 %1", to, 2);
    if (to->part && to->reg >= REG_V0)
        return expand(emitter, "%0 = V_MOV_B32_sdwa 0, %1, 0, %2, 2, %3",
                      (MirOperand[]){*to, *from, number(word_select(to)), number(word_select(from))}, 4);
    for (unsigned i = 0; i < to->count; i++) {
        const unsigned dword = from_register && to->reg > from->reg ? to->count - 1 - i : i; /* they may overlap */
        if (!expand(emitter, move_between(to, from), (MirOperand[]){piece_of(*to, dword, 1), piece_of(*from, dword, 1)},
                    2))
            return false;
    }
    return true;
}

static bool emit_move(Emitter *emitter, MirOperand to, MirOperand from) {
    return emit_copy(emitter, &(MirOperands){.items = (MirOperand[]){to, from}, .count = 2});
}

/* Newer releases give it modifiers and the mask of the active lanes. Older ones go by EXEC. */
static bool emit_set_inactive(Emitter *emitter, const MirOperands *operands) {
    static const char other_lanes[] = "$exec = S_NOT_B64 $exec";
    const MirOperand *given = operands->items;
    if (operands->count != 3)
        return expand(emitter, "%0 = V_CNDMASK_B32_e64 %3, %4, %1, %2, %5", given, operands->count);
    return emit_move(emitter, given[0], given[1]) && expand(emitter, other_lanes, NULL, 0) &&
           emit_move(emitter, given[0], given[2]) && expand(emitter, other_lanes, NULL, 0);
}

/* The pair that starts at a dword is numbered next after it, and after its two halves unless it is sub0. */
static unsigned subregister_number(unsigned first, unsigned count) {
    return dword_subregisters[first] + (count == 1 ? 0 : first ? 3 : 1);
}

static bool emit_indexed(Emitter *emitter, const char *expansion, MirOperands *operands) {
    if (operands->count < 4)
        return fail(emitter, "too few operands");
    MirOperand *vector = &operands->items[1];
    const MirOperand *subregister = &operands->items[operands->count - 1];
    if (vector->kind != MIR_REGISTER)
        return mir_fail_on(vector, emitter->at, &emitter->diag);
    for (unsigned count = 1; count <= 2 && subregister->kind == MIR_NUMBER; count++) {
        for (unsigned first = 0; first + count <= vector->count; first += count) {
            if (subregister->value == subregister_number(first, count)) {
                *vector = piece_of(*vector, first, count);
                return expand(emitter, expansion, operands->items, operands->count);
            }
        }
    }
    return diag_fail(&emitter->diag, emitter->at, "gcnsim does not know %.*s as a subregister of this vector",
                     SLICE_FORMAT(subregister->text));
}

static Slot *slot_of(Emitter *emitter, const MirOperand *operand) {
    const gint64 key = slot_key(operand->kind, operand->value);
    Slot *slot = g_hash_table_lookup(emitter->slots, &key);
    if (!slot || (operand->kind != MIR_STACK && operand->kind != MIR_FIXED_STACK)) {
        diag_fail(&emitter->diag, emitter->at, "the function declares no stack slot %.*s", SLICE_FORMAT(operand->text));
        return NULL;
    }
    return slot;
}

/* The VGPR that holds this one of the function's spilled SGPRs: the highest that the function does not name. */
static MirOperand spill_register(Emitter *emitter, unsigned lane) {
    if (!emitter->spill_register) {
        char name[16];
        emitter->spill_register = REG_A0;
        do
            g_snprintf(name, sizeof name, "vgpr%u", --emitter->spill_register - REG_V0);
        while (emitter->spill_register > REG_V0 && slice_find(emitter->source->body, name));
    }
    const unsigned below = lane / WAVE_LANES % (emitter->spill_register - REG_V0 + 1);
    return (MirOperand){.kind = MIR_REGISTER, .reg = emitter->spill_register - below, .count = 1};
}

/* SGPRs go to the lanes of a VGPR, and vector registers to scratch, as LLVM would later put them. */
static bool emit_spill(Emitter *emitter, const MirOperands *operands) {
    if (operands->count < 2)
        return fail(emitter, "too few operands");
    const MirOperand *data = &operands->items[0];
    if (data->kind != MIR_REGISTER)
        return mir_fail_on(data, emitter->at, &emitter->diag);
    Slot *slot = slot_of(emitter, &operands->items[1]);
    if (!slot)
        return false;
    const bool scalar = data->reg < REG_V0;
    if (scalar && slot->first_lane < 0) {
        slot->first_lane = emitter->spilled_lanes;
        emitter->spilled_lanes += data->count;
    }
    static const char *const moves[2][2] = {{"SCRATCH_STORE_DWORD_ST %0, %1", "%0 = SCRATCH_LOAD_DWORD_ST %1"},
                                            {"%2 = V_WRITELANE_B32 %0, %1", "%0 = V_READLANE_B32 %2, %1"}};
    for (unsigned i = 0; i < data->count; i++) {
        const unsigned lane = slot->first_lane + i;
        const MirOperand arguments[] = {piece_of(*data, i, 1),
                                        number(scalar ? lane % WAVE_LANES : slot->offset + 4 * i),
                                        scalar ? spill_register(emitter, lane) : number(0)};
        if (!expand(emitter, moves[scalar][data->defines], arguments, G_N_ELEMENTS(arguments)))
            return false;
    }
    return true;
}

static bool emit_kill_compare(Emitter *emitter, const MirOperands *operands) {
    if (operands->count < 3 || (uint64_t)operands->items[2].value >= G_N_ELEMENTS(kill_tests))
        return fail(emitter, "expected a value, a constant and a condition");
    g_autofree char *expansion =
        g_strdup_printf("$vcc = V_CMPX_%s_F32_e64 0, %%0, 0, %%1, 0", kill_tests[operands->items[2].value]);
    return expand(emitter, expansion, operands->items, operands->count);
}

/* What does not fit goes in a further instruction. */
static void add_asm_operand(Emitter *emitter, Inst *inst, const MirOperand *operand) {
    Role role = operand->defines ? ROLE_DST : ROLE_SRC0 + inst->operand_count;
    if (role > ROLE_SRC2 || inst_operand(inst, ROLE_DST)) {
        emit(emitter, inst);
        inst->operand_count = 0;
        role = MIN(role, ROLE_SRC0);
    }
    inst->operands[inst->operand_count++] =
        (Operand){operand->reg, operand->count, role, TYPE_U32, operand->defines ? OPERAND_WRITE : OPERAND_READ};
}

static bool emit_inline_asm(Emitter *emitter, MirLine *line) {
    if (!line->operands.count || slice_is_empty(slice_trim(line->operands.items[0].text)))
        return expand(emitter, "KILL", NULL, 0);
    mir_line_add_implicit(line);
    Inst inst = {.opcode = OP_INLINE_ASM, .flags = INST_INLINE_ASSEMBLY};
    for (int results = 0; results < 2; results++) {
        for (size_t i = 0; i < line->operands.count; i++) {
            const MirOperand *operand = &line->operands.items[i];
            if (operand->kind == MIR_VIRTUAL)
                return mir_fail_on(operand, emitter->at, &emitter->diag);
            const bool is_data = operand->kind == MIR_REGISTER && (operand->reg < REG_SCC || operand->reg >= REG_V0) &&
                                 (i < line->listed || operand->defines || operand->reg != REG_EXEC);
            if (is_data && operand->defines == results)
                add_asm_operand(emitter, &inst, operand);
        }
    }
    emit(emitter, &inst);
    return true;
}

static bool place_slots(Emitter *emitter, MirOperands *operands) {
    for (MirOperand *operand = operands->items; operand < operands->items + operands->count; operand++) {
        if (operand->kind != MIR_STACK && operand->kind != MIR_FIXED_STACK)
            continue;
        const Slot *slot = slot_of(emitter, operand);
        if (!slot)
            return false;
        operand->kind = MIR_NUMBER;
        operand->value = slot->offset;
    }
    return true;
}

static bool emit_pseudo(Emitter *emitter, const Pseudo *pseudo, MirOperands *operands) {
    emitter->flags = pseudo->flags;
    switch (pseudo->kind) {
    case PSEUDO_META: emit(emitter, &(Inst){.opcode = OP_META}); return true;
    case PSEUDO_OPAQUE: emit(emitter, &(Inst){.opcode = OP_PSEUDO}); return true;
    case PSEUDO_COPY: return place_slots(emitter, operands) && emit_copy(emitter, operands);
    case PSEUDO_INDEXED: return emit_indexed(emitter, pseudo->expansion, operands);
    case PSEUDO_SET_INACTIVE: return emit_set_inactive(emitter, operands);
    case PSEUDO_SPILL: return emit_spill(emitter, operands);
    case PSEUDO_KILL_COMPARE: return emit_kill_compare(emitter, operands);
    case PSEUDO_INLINE_ASM: return emit_inline_asm(emitter, &emitter->line);
    case PSEUDO_FLOW: emit(emitter, &(Inst){.opcode = OP_UNEXPANDED_FLOW}); break;
    case PSEUDO_EXPANDED: break;
    }
    return expand(emitter, pseudo->expansion, operands->items, operands->count);
}

static bool is_lowered_flow(const Inst *inst) {
    const Operand *result = inst_operand(inst, ROLE_DST);
    return inst->opcode == OP_S_AND_SAVEEXEC_B64 || inst->opcode == OP_S_CBRANCH_EXECZ ||
           (inst->opcode == OP_S_OR_B64 && result->reg == REG_EXEC);
}

static Memo *memo_for(const Emitter *emitter, Slice text) {
    uint64_t hash = 0;
    for (uint64_t word; slice_length(text) >= sizeof word; text.start += sizeof word) {
        memcpy(&word, text.start, sizeof word);
        hash = (hash + word) * 0x9e3779b97f4a7c15;
    }
    return &emitter->memos[hash >> (64 - MEMO_BITS)];
}

static bool is_self_contained(const MirOperands *operands) {
    for (size_t i = 0; i < operands->count; i++)
        if (operands->items[i].kind != MIR_REGISTER && operands->items[i].kind != MIR_NUMBER)
            return false;
    return true;
}

static const Inst *last_emitted(const Emitter *emitter) {
    return &emitter->function->insts.items[emitter->function->insts.count - 1];
}

bool emit_line(Emitter *emitter, Slice text) {
    MirOperands *operands = &emitter->line.operands;
    Memo *memo = memo_for(emitter, text);
    emitter->flags = 0;
    if (slice_equals(memo->text, text)) {
        emit(emitter, &memo->inst);
        emitter->has_lowered_flow |= is_lowered_flow(&memo->inst);
        return true;
    }
    if (!mir_line_parse(text, &emitter->line))
        return fail(emitter, "expected an instruction or a block");
    const Meaning *meaning = meaning_of(emitter, emitter->line.opcode);
    if (!meaning)
        return false;
    if (meaning->pseudo)
        return emit_pseudo(emitter, meaning->pseudo, operands);
    const bool memorable = is_self_contained(operands);
    if ((!memorable && !place_slots(emitter, operands)) || !emit_machine(emitter, &meaning->spelling, operands))
        return false;
    if (memorable)
        *memo = (Memo){text, *last_emitted(emitter)};
    emitter->has_lowered_flow |= is_lowered_flow(last_emitted(emitter));
    return true;
}
