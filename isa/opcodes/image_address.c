#include "isa/opcodes/image_address.h"

#include "base/bits.h"

typedef enum Usage { FETCHED = 1, FETCHED_BY_LEVEL = 2, SAMPLED = 4, GATHERED = 8, ANY_USAGE = 15 } Usage;

/* CDNA1 ISA, 9.3 and 9.4. */
typedef struct ImageKind {
    uint8_t coordinates, slopes; /* the slopes are those along one axis of the screen */
    bool is_array;               /* the instruction has `da` */
    uint8_t usages;              /* Usage */
} ImageKind;

static const ImageKind image_kinds[] = {
    {1, 1, false, ANY_USAGE & ~GATHERED}, /* 1D */
    {2, 2, false, ANY_USAGE},             /* 2D */
    {3, 3, false, ANY_USAGE & ~GATHERED}, /* 3D */
    {3, 2, false, SAMPLED | GATHERED},    /* 2D interlaced */
    {3, 0, false, FETCHED},               /* 2D multisampled */
    {2, 1, true, ANY_USAGE & ~GATHERED},  /* 1D array */
    {3, 2, true, ANY_USAGE},              /* 2D array, cube */
    {4, 0, true, FETCHED},                /* 2D multisampled array */
};

/* Bit N stands for N registers. */
typedef uint32_t Widths;

static Usage usage_of(const OpInfo *info) {
    if (info->flags & OPF_SAMPLER)
        return info->traits & GATHERS ? GATHERED : SAMPLED;
    return info->address_parts & WITH_LEVEL ? FETCHED_BY_LEVEL : FETCHED;
}

/* These have a register each, even with `a16`. */
static unsigned leading_registers(unsigned parts) {
    return __builtin_popcount(parts & (WITH_OFFSET | WITH_BIAS | WITH_COMPARE));
}

/* With `a16`, the slopes along each axis and the coordinates each start a new register, as LLVM packs them. */
static unsigned width_for(const Inst *inst, const ImageKind *kind) {
    const unsigned parts = inst_info(inst)->address_parts, per_register = inst->image.a16 ? 2 : 1;
    const unsigned slopes = parts & WITH_SLOPES ? kind->slopes : 0;
    const unsigned body = (parts & NO_COORDINATES ? 0 : kind->coordinates) + !!(parts & WITH_LEVEL);
    return leading_registers(parts) + 2 * DIVIDE_UP(slopes, per_register) + DIVIDE_UP(body, per_register);
}

static Widths possible_widths(const Inst *inst) {
    Widths widths = 0;
    for (const ImageKind *kind = image_kinds; kind < image_kinds + G_N_ELEMENTS(image_kinds); kind++)
        if (kind->is_array == inst->image.da && kind->usages & usage_of(inst_info(inst)))
            widths |= 1u << width_for(inst, kind);
    return widths;
}

static unsigned widest(Widths widths) {
    return g_bit_storage(widths) - 1;
}

/* Older releases of LLVM have no register tuples between 4, 8 and 16, and round up. A width that no image has says
 * nothing, unless it has room for them all. */
static Widths narrowed(Widths possible, unsigned stated) {
    if (stated > 16)
        return possible;
    const unsigned least = stated == 8 || stated == 16 ? stated / 2 + 1 : stated;
    const Widths meant = possible & ((2u << stated) - (1u << least));
    return meant ?: stated > widest(possible) ? 1u << widest(possible) : possible;
}

unsigned image_listed_addresses(const Inst *inst) {
    const unsigned parts = inst_info(inst)->address_parts;
    return leading_registers(parts) + !!(parts & WITH_SLOPES) + 1;
}

void image_size_address(Inst *inst, unsigned stated) {
    Operand *address = &inst->operands[inst_operand(inst, ROLE_ADDRESS) - inst->operands];
    const Widths widths = narrowed(possible_widths(inst), stated);
    const unsigned room = REG_A0 - address->reg;
    address->count = MIN((unsigned)__builtin_ctz(widths), room);
    inst->image.unsure_addresses = MIN(widest(widths), room) - address->count;
}
