#include "sim/hazards/rulebook.h"

#include "base/bits.h"
#include "isa/flow/flow.h"

enum { DESCRIPTOR_SGPRS = 4, VGPR_BLOCK = 8, NO_REGISTER = REG_COUNT, INDEX_RESULT = 8, INDEX_SOURCES = 7 };

/* Instructions with one opcode nearly always have the same classes. */
typedef struct OpcodeMemo {
    Classes classes;
    const Kin *last_kin; /* NULL until the opcode is first met */
} OpcodeMemo;

static void kin_free(void *kin) {
    ARRAY_FREE(&((Kin *)kin)->rulings);
    g_free(kin);
}

Rulebook *rulebook_create(const Target *target) {
    Rulebook *book = g_new(Rulebook, 1);
    *book = (Rulebook){*target, queue_capacities(target),
                       .kins = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, kin_free),
                       .memos = g_new0(OpcodeMemo, OPCODE_COUNT)};
    const Rule *rule;
    FOR_EACH_RULE (rule, i) {
        const Ruling ruling = {rule, rule_cell(rule, target), rule->stages ?: STAGE(RECENT) | STAGE(BRIDGED)};
        if (!ruling.cell || rule->flags & DESCRIBES_ONLY || (rule->flags & NEEDS_XNACK && target->xnack == SETTING_OFF))
            continue;
        if (rule->first.is) {
            *ARRAY_PUSH(&book->rulings) = ruling;
        } else {
            *ARRAY_PUSH(&book->bans) = ruling;
            book->banned |= rule->then.is;
        }
    }
    return book;
}

void rulebook_destroy(Rulebook *book) {
    if (!book)
        return;
    ARRAY_FREE(&book->rulings);
    ARRAY_FREE(&book->bans);
    g_hash_table_destroy(book->kins);
    g_free(book->memos);
    g_free(book);
}

static void kin_add(Kin *kin, const Ruling *ruling) {
    const Rule *rule = ruling->rule;
    const Part part = rule->first.part;
    *ARRAY_PUSH(&kin->rulings) = *ruling;
    FOR_EACH_BIT (stage, ruling->stages) {
        kin->followers[stage] |= rule->then.is;
        kin->roles[stage] |= part & ALL_ROLES ?: part ? ALL_ROLES : 0;
        kin->unlinked[stage] |= part ? 0 : rule->then.is;
    }
    if (part && !(part & (WRITES | AS(DST))))
        kin->exposes_sources |= ruling->stages;
    if (ruling->stages & STAGE(RUN))
        kin->run |= rule->bridge;
    if (!(ruling->stages & STAGE(BRIDGED)))
        return;
    kin->bridge |= rule->bridge;
    kin->followers[STAGE_RECENT] |= rule->then.is; /* it is recent before it is bridged */
    for (unsigned i = 0; i < G_N_ELEMENTS(kin->reach); i++)
        kin->reach[i] = MAX(kin->reach[i], cell_waits(ruling->cell, 1U << i) + !!(rule->flags & AFTER_BRIDGE));
}

static const Kin *find_kin(Rulebook *book, Classes classes) {
    Kin *kin = g_hash_table_lookup(book->kins, &classes);
    if (kin)
        return kin;
    kin = g_new0(Kin, 1);
    kin->classes = classes;
    for (size_t i = 0; i < book->rulings.count; i++)
        if (side_takes(&book->rulings.items[i].rule->first, classes))
            kin_add(kin, &book->rulings.items[i]);
    g_hash_table_insert(book->kins, &kin->classes, kin);
    return kin;
}

static inline uint64_t fold(unsigned first, unsigned count) {
    const uint64_t bits = ((uint64_t)1 << MIN(count, 63)) - 1;
    return bits << (first & 63) | bits >> (-first & 63);
}

static inline Sketch sketch_vector(unsigned reg, unsigned count) {
    const uint64_t blocks = fold((reg - REG_V0) / VGPR_BLOCK, DIVIDE_UP(reg % VGPR_BLOCK + count, VGPR_BLOCK));
    return (Sketch){.vector = fold(reg, count), .blocks = blocks};
}

static Classes scalar_write_classes(const Operand *operand) {
    const unsigned first = operand->reg, end = first + operand->count;
    if (first >= REG_EXEC && first < REG_EXEC + 2)
        return IS(EXEC_WRITE);
    if (first == REG_M0)
        return IS(SGPR_WRITE) | IS(M0_WRITE);
    if (first >= REG_VCC + 2 || end <= REG_VCC)
        return IS(SGPR_WRITE);
    return IS(SGPR_WRITE) | (operand->count > 1 ? IS(VCC_WRITE) : IS(HALF_VCC_WRITE));
}

/* Fills in the sketches, and returns the classes that the operands' registers give. */
static inline Classes sketch_operands(const Inst *inst, unsigned vcc_alias, Profile *profile) {
    Sketch named = {0}, written = {0};
    Classes classes = 0;
    FOR_EACH_OPERAND (operand, inst) {
        const unsigned reg = operand->reg;
        const bool writes = operand->flags & OPERAND_WRITE;
        if (reg >= REG_V0) {
            const Sketch own = sketch_vector(reg, operand->count);
            named.vector |= own.vector;
            named.blocks |= own.blocks;
            written.vector |= writes ? own.vector : 0;
            written.blocks |= writes ? own.blocks : 0;
        } else if (operand->count && reg != REG_SCC && (reg != REG_EXEC || writes)) {
            const uint64_t bits = fold(reg, operand->count);
            named.scalar |= bits;
            if (writes) {
                written.scalar |= bits;
                classes |= scalar_write_classes(operand);
            }
            if (UNLIKELY(reg >= REG_VCCZ && reg <= REG_LDS_DIRECT))
                classes |= IS(SPECIAL_SOURCE);
            if (UNLIKELY(reg < vcc_alias + 2 && vcc_alias < reg + operand->count))
                classes |= IS(VCC_ALIAS);
        }
    }
    profile->named = named;
    profile->written = written;
    return classes;
}

G_GNUC_NO_INLINE static void sketch_unsure_addresses(Profile *profile) {
    const Operand *address = inst_operand(profile->inst, ROLE_ADDRESS);
    const Sketch widest = sketch_vector(address->reg, address->count + operand_unsure_count(profile->inst, address));
    profile->named.vector |= widest.vector;
    profile->named.blocks |= widest.blocks;
}

static unsigned vcc_alias_of(const Kernel *kernel) {
    const unsigned given = kernel ? kernel->sgpr_count : 0;
    return given && given <= SGPR_LIMIT ? given - 2 : NO_REGISTER;
}

/* The user SGPRs start with a scratch descriptor, then pointers to the packet, the queue and the arguments. */
static unsigned arguments_of(const Kernel *kernel) {
    const unsigned wanted = kernel ? kernel->code_properties : 0;
    return wanted & 8 ? REG_S0 + 4 * (wanted & 1) + 2 * (unsigned)__builtin_popcount(wanted & 6) : NO_REGISTER;
}

static bool has_base(const Profile *profile, Classes classes, Reg pointer) {
    const Operand *base = profile->classes & classes ? inst_operand(profile->inst, ROLE_BASE) : NULL;
    return base && base->reg == pointer && base->count == 2;
}

/* Marks the scalar loads through the pointer to the arguments, up to the first instruction that overwrites it. None is
 * marked if a store goes through it too. */
static void mark_argument_loads(Rulebook *book, Reg pointer, Profile *profiles, size_t count) {
    Profile *end = profiles;
    for (bool is_overwritten = false; end < profiles + count && !is_overwritten; end++) {
        if (has_base(end, IS(STORE), pointer))
            return;
        is_overwritten = end->written.scalar >> pointer & 1 && inst_writing(end->inst, pointer);
    }
    for (Profile *profile = profiles; profile < end; profile++)
        if (has_base(profile, IS(SMEM), pointer))
            profile->kin = find_kin(book, profile->classes |= IS(OWN_MEMORY));
}

/* The scratch descriptor arrives in the first four SGPRs, and a prologue adds the wave's offset to its address. */
static bool replaces_scratch_descriptor(const Profile *profile) {
    const Inst *inst = profile->inst;
    const bool moves_it = (inst->opcode == OP_S_ADD_U32 || inst->opcode == OP_S_ADDC_U32) &&
                          inst->operands[0].reg == inst->operands[1].reg;
    return !moves_it && inst_touches(inst, WRITES, REG_S0, DESCRIPTOR_SGPRS);
}

static void mark_spills(Rulebook *book, Profile *profiles, size_t count) {
    for (const Profile *profile = profiles; profile < profiles + count; profile++)
        if (profile->written.scalar & fold(REG_S0, DESCRIPTOR_SGPRS) && replaces_scratch_descriptor(profile))
            return;
    for (Profile *profile = profiles; profile < profiles + count; profile++)
        if (profile->classes & IS(STORE) && profile->inst->format == FORMAT_MUBUF &&
            inst_operand(profile->inst, ROLE_BASE)->reg == REG_S0)
            profile->kin = find_kin(book, profile->classes |= IS(OWN_MEMORY));
}

static unsigned allocated_vgprs(const Kernel *kernel, const Inst *insts, size_t count) {
    if (kernel)
        return kernel->vgpr_count + kernel->agpr_count;
    unsigned end = REG_V0;
    for (const Inst *inst = insts; inst < insts + count; inst++)
        FOR_EACH_OPERAND (operand, inst)
            if (operand->reg < REG_A0)
                end = MAX(end, (unsigned)operand->reg + operand->count);
    return end - REG_V0;
}

/* The number of the VGPR after a 64-bit shift's amount, if that ends a block; else 0. */
static unsigned after_shift_amount(const Inst *inst) {
    const unsigned next = inst->operands[1].reg + 1;
    return next > REG_V0 && next <= REG_A0 && next % VGPR_BLOCK == 0 ? next - REG_V0 : 0;
}

void profile_index(Profile *profile, unsigned roles) {
    profile->indexed |= roles;
    if (!roles)
        return;
    const Sketch all = {UINT64_MAX, UINT64_MAX, UINT64_MAX};
    profile->named = all;
    if (roles & AS(DST))
        profile->written = all;
}

unsigned indexed_roles(const Profile *profile, unsigned mode) {
    if (!(profile->classes & IS(VALU)) || profile->classes & ANY_MFMA)
        return 0;
    unsigned roles = (mode & INDEX_SOURCES) << ROLE_SRC0 | (mode & INDEX_RESULT ? AS(DST) : 0);
    if (inst_info(profile->inst)->traits & ACCUMULATES)
        roles = (roles & ~AS(SRC2)) | (mode & INDEX_RESULT ? AS(SRC2) : 0);
    return roles;
}

unsigned relative_roles(Opcode opcode) {
    switch (opcode) {
    case OP_S_MOVRELS_B32:
    case OP_S_MOVRELS_B64:
    case OP_V_MOVRELS_B32: return AS(SRC0);
    case OP_S_MOVRELD_B32:
    case OP_S_MOVRELD_B64:
    case OP_V_MOVRELD_B32: return AS(DST);
    case OP_V_MOVRELSD_B32: return AS(SRC0) | AS(DST);
    default: return 0;
    }
}

static inline void profile_inst(Rulebook *book, const Inst *inst, unsigned vcc_alias, Profile *profile) {
    const OpInfo *info = inst_info(inst);
    OpcodeMemo *memo = &book->memos[inst->opcode];
    if (UNLIKELY(!memo->last_kin))
        memo->last_kin = find_kin(book, memo->classes = opcode_classes(inst->opcode));
    *profile = (Profile){inst, .wait_states = 1};
    Classes classes = memo->classes | sketch_operands(inst, vcc_alias, profile);
    if (classes & (IS(SMEM) | ANY_VECTOR_MEMORY | IS(SENDMSG))) {
        classes |= classes & IS(SENDMSG) ? 0 : form_classes(&book->target, inst, classes);
        profile->queues = inst_queues(&book->target, inst);
        if (UNLIKELY(inst->format == FORMAT_MIMG))
            sketch_unsure_addresses(profile);
    } else if (classes & IS(VALU) && (inst->flags || inst->op_sel || info->flags & OPF_MATRIX)) {
        classes |= form_classes(&book->target, inst, classes);
        profile->passes = classes & ANY_MFMA ? matrix_shape(&book->target, inst).passes : 0;
    }
    if (classes & IS(WAIT))
        profile->wait = waitcnt_decode(&book->target, inst->immediate);
    if (inst->flags || !(classes & (ANY_VECTOR | IS(SALU))))
        profile->wait_states = inst_wait_states(&book->target, inst);
    profile->queues |= classes & IS(HALF_VCC_WRITE) ? QUEUE(VCCZ) : 0;
    profile->vcc_alias = classes & IS(VCC_ALIAS) ? vcc_alias : 0;
    profile->classes = classes;
    if (UNLIKELY(info->traits & READS_M0))
        profile_index(profile, relative_roles(inst->opcode));
    if (memo->last_kin->classes != classes)
        memo->last_kin = find_kin(book, classes);
    profile->kin = memo->last_kin;
}

Classes rulebook_profile(Rulebook *book, const Kernel *kernel, const Inst *insts, size_t count, Profile *profiles) {
    const unsigned vcc_alias = vcc_alias_of(kernel);
    unsigned vgprs = 0;
    Classes all = 0;
    for (size_t i = 0; i < count; i++) {
        profile_inst(book, &insts[i], vcc_alias, &profiles[i]);
        if (profiles[i].classes & book->banned & IS(SHIFT64) && after_shift_amount(&insts[i])) {
            vgprs = vgprs ?: allocated_vgprs(kernel, insts, count);
            profiles[i].classes |= after_shift_amount(&insts[i]) >= vgprs ? IS(LAST_SHIFT_AMOUNT) : 0;
        }
        all |= profiles[i].classes;
    }
    if (arguments_of(kernel) != NO_REGISTER)
        mark_argument_loads(book, arguments_of(kernel), profiles, count);
    if (kernel && kernel->code_properties & 1 && kernel->scratch_bytes)
        mark_spills(book, profiles, count);
    return all;
}

void rulebook_blank(Rulebook *book, Profile *profiles, size_t count) {
    const Kin *kin = find_kin(book, 0);
    for (size_t i = 0; i < count; i++)
        profiles[i] = (Profile){profiles[i].inst, kin, .wait_states = 1};
}
