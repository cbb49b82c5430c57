/* Cutting code into functions. Compilers type and size every symbol; hand-written code does neither, so where the
 * symbols leave doubt, the flow of control decides. */
#include <string.h>

#include "base/order.h"
#include "isa/readers/elf/descriptor.h"
#include "isa/readers/elf/object.h"

/* Of two boundaries at one address, the earlier kind counts. */
typedef enum BoundaryKind {
    BOUNDARY_KERNEL,
    BOUNDARY_DATA,
    BOUNDARY_FUNCTION,
    BOUNDARY_EXPORTED, /* a global symbol with no type */
    BOUNDARY_UNNAMED,  /* the start of a section, or code after something sized */
} BoundaryKind;

typedef struct Boundary {
    uint64_t address, size; /* 0 if no size is stated */
    BoundaryKind kind;
    const char *name;
    Kernel *kernel;
} Boundary;

typedef ARRAY(Boundary) Boundaries;

typedef struct Cutter {
    const Object *object;
    Program *program;
    Boundaries boundaries;
    bool has_kernels;
    InstList insts;
} Cutter;

static const char descriptor_suffix[] = ".kd";

static void add_kernel(Cutter *cutter, const char *name, Kernel *kernel, uint64_t entry, uint64_t size) {
    *ARRAY_PUSH(&cutter->boundaries) = (Boundary){entry, size, BOUNDARY_KERNEL, name, kernel};
    cutter->has_kernels = true;
}

/* Version 2 puts amd_kernel_code_t at the kernel's symbol, in front of its code. */
static bool add_version_2_kernel(Cutter *cutter, const Symbol *symbol) {
    uint64_t entry;
    Kernel *kernel = kernel_code_read(cutter->program, symbol->address, &entry);
    if (!kernel)
        return false;
    const uint64_t header_size = entry - symbol->address;
    *ARRAY_PUSH(&cutter->boundaries) = (Boundary){symbol->address, header_size, BOUNDARY_DATA};
    add_kernel(cutter, symbol->name, kernel, entry, symbol->size > header_size ? symbol->size - header_size : 0);
    cutter->program->code_object_version = 2;
    return true;
}

static void add_symbol(Cutter *cutter, const Symbol *symbol) {
    if (!symbol->section || !*symbol->name)
        return;
    uint64_t entry;
    const bool is_descriptor = symbol->type == STT_OBJECT && g_str_has_suffix(symbol->name, descriptor_suffix);
    Kernel *kernel = is_descriptor ? descriptor_read(cutter->program, symbol->address, &entry) : NULL;
    if (kernel)
        add_kernel(cutter, symbol->name, kernel, entry, 0);
    const bool is_function = symbol->type == STT_FUNC || symbol->type == SYMBOL_V2_KERNEL;
    if (!section_is_code(symbol->section) ||
        ((is_function || symbol->is_global) && add_version_2_kernel(cutter, symbol)))
        return;
    Boundary boundary = {symbol->address, symbol->size, BOUNDARY_EXPORTED, symbol->name};
    if (is_function)
        boundary.kind = BOUNDARY_FUNCTION;
    else if (symbol->type == STT_OBJECT && symbol->size)
        boundary.kind = BOUNDARY_DATA;
    else if (!symbol->is_global)
        return;
    *ARRAY_PUSH(&cutter->boundaries) = boundary;
}

static int compare_boundaries(const void *left, const void *right) {
    const Boundary *a = left, *b = right;
    return ORDER(a->address, b->address) ?: ORDER(a->kind, b->kind) ?: g_strcmp0(a->name, b->name);
}

/* Leaves one boundary at each address, with the largest size that any there states. */
static void merge_aliases(Boundaries *boundaries) {
    ARRAY_SORT(boundaries, compare_boundaries);
    size_t kept = 0;
    for (size_t i = 0; i < boundaries->count; i++) {
        const Boundary boundary = boundaries->items[i];
        Boundary *before = kept ? &boundaries->items[kept - 1] : NULL;
        if (before && before->address == boundary.address) {
            if (before->kind != BOUNDARY_DATA)
                before->size = MAX(before->size, boundary.size);
            kernel_free(boundary.kernel);
        } else {
            boundaries->items[kept++] = boundary;
        }
    }
    boundaries->count = kept;
}

static void decode_range(Cutter *cutter, uint64_t start, uint64_t end) {
    const Program *program = cutter->program;
    function_read(program, &(Function){.address = start, .size = end - start}, &cutter->insts);
}

/* The first word in the range that is no padding, or its end. */
static uint64_t skip_padding(const Program *program, uint64_t start, uint64_t end) {
    const uint8_t *bytes = program_bytes(program, start, end - start);
    for (uint64_t offset = 0; offset < end - start; offset += sizeof(uint32_t)) {
        uint32_t word = 0;
        memcpy(&word, bytes + offset, MIN(sizeof word, end - start - offset));
        if (!word_is_padding(word))
            return start + offset;
    }
    return end;
}

/* The furthest address before `end` that the code from `start` up to `cut` runs on to or branches to, or 0. */
static uint64_t find_reach(Cutter *cutter, uint64_t start, uint64_t cut, uint64_t end) {
    decode_range(cutter, start, cut);
    const InstList *insts = &cutter->insts;
    uint64_t reach = insts->count && inst_falls_through(&insts->items[insts->count - 1]) ? cut : 0;
    for (size_t i = 0; i < insts->count; i++)
        if ((inst_info(&insts->items[i])->flags & OPF_BRANCH) && insts->items[i].target < end)
            reach = MAX(reach, insts->items[i].target);
    return reach;
}

/* A shader that jumps to its next part does so through other registers than the return address. */
static bool returns(Cutter *cutter, uint64_t start, uint64_t end) {
    bool jumps = false, ends = false;
    decode_range(cutter, start, end);
    for (size_t i = 0; i < cutter->insts.count; i++) {
        const Inst *inst = &cutter->insts.items[i];
        const uint32_t flags = inst_info(inst)->flags;
        const Operand *address = (flags & OPF_INDIRECT) && !(flags & OPF_CALL) ? inst_operand(inst, ROLE_SRC0) : NULL;
        if (address && address->reg == REG_RETURN_ADDRESS)
            return true;
        jumps |= address != NULL;
        ends |= (flags & OPF_END) != 0;
    }
    return jumps && !ends && cutter->object->header.e_ident[EI_OSABI] == OS_ABI_HSA;
}

static FunctionKind choose_kind(Cutter *cutter, const Boundary *boundary, uint64_t end) {
    if (boundary->kernel)
        return FUNCTION_ENTRY;
    if (cutter->has_kernels && boundary->kind != BOUNDARY_EXPORTED)
        return FUNCTION_CALLABLE;
    const bool is_named = boundary->kind != BOUNDARY_UNNAMED;
    return is_named && returns(cutter, boundary->address, end) ? FUNCTION_CALLABLE : FUNCTION_ENTRY;
}

static char *choose_name(const Cutter *cutter, const Section *section, const Boundary *boundary) {
    const char *name = boundary->name ?: program_label_at(cutter->program, boundary->address);
    if (name && boundary->kernel && g_str_has_suffix(name, descriptor_suffix))
        return g_strndup(name, strlen(name) - strlen(descriptor_suffix));
    if (name)
        return g_strdup(name);
    const uint64_t offset = boundary->address - section->address;
    return offset ? g_strdup_printf("%s+0x%" G_GINT64_MODIFIER "x", section->name, offset) : g_strdup(section->name);
}

static void add_function(Cutter *cutter, const Section *section, Boundary *boundary, uint64_t end) {
    Function function = {choose_name(cutter, section, boundary), boundary->address, end - boundary->address,
                         choose_kind(cutter, boundary, end)};
    function.kernel = g_steal_pointer(&boundary->kernel);
    *ARRAY_PUSH(&cutter->program->functions) = function;
}

/* Where the first boundary from `*next` on lies that can end what starts at `start`. Moves `*next` to it. */
static uint64_t find_limit(Cutter *cutter, const Boundary *start, size_t *next, uint64_t section_end) {
    uint64_t piece = start->address, reach = 0;
    for (; *next < cutter->boundaries.count; ++*next) {
        const Boundary *boundary = &cutter->boundaries.items[*next];
        if (boundary->address >= section_end)
            break;
        if (boundary->kind <= BOUNDARY_DATA || start->kind == BOUNDARY_DATA)
            return boundary->address;
        /* Hand-written kernels export labels that only a computed jump reaches. */
        if (boundary->address - start->address < start->size || (start->kernel && boundary->kind != BOUNDARY_FUNCTION))
            continue;
        if (boundary->kind == BOUNDARY_FUNCTION)
            return boundary->address;
        const uint64_t piece_reach = find_reach(cutter, piece, boundary->address, section_end);
        reach = MAX(reach, piece_reach);
        if (reach < boundary->address)
            return boundary->address;
        piece = boundary->address;
    }
    return section_end;
}

/* Makes functions of all from `start` up to `limit`. A stated size is believed unless the code says otherwise. */
static void cut_range(Cutter *cutter, const Section *section, Boundary *start, uint64_t limit) {
    uint64_t end = start->size && start->size < limit - start->address ? start->address + start->size : limit;
    const uint64_t rest = skip_padding(cutter->program, end, limit);
    if (start->kind != BOUNDARY_DATA) {
        if (rest < limit && find_reach(cutter, start->address, end, limit) >= end)
            end = limit;
        add_function(cutter, section, start, end);
    }
    if (end < limit && rest < limit)
        add_function(cutter, section, &(Boundary){rest, .kind = BOUNDARY_UNNAMED}, limit);
}

static void cut_section(Cutter *cutter, const Section *section) {
    const uint64_t end = section->address + section->header.sh_size;
    Boundaries *boundaries = &cutter->boundaries;
    size_t next;
    FIRST_WHERE(next, boundaries->count, boundaries->items[next].address >= section->address);
    while (next < boundaries->count && boundaries->items[next].address < end) {
        Boundary *start = &boundaries->items[next++];
        const uint64_t limit = find_limit(cutter, start, &next, end);
        const bool is_lead_in = start->kind == BOUNDARY_UNNAMED && limit < end;
        if (!is_lead_in || skip_padding(cutter->program, start->address, limit) < limit)
            cut_range(cutter, section, start, limit);
    }
}

static int compare_functions(const void *left, const void *right) {
    const Function *a = left, *b = right;
    return ORDER(a->address, b->address);
}

bool functions_find(const Object *object, Program *program, Diag *diag) {
    Cutter cutter = {object, program};
    const SymbolTable *symbols = object_symbols(object);
    for (size_t i = 0; i < symbols->count; i++)
        add_symbol(&cutter, &symbols->items[i]);
    for (size_t i = 0; i < object->sections.count; i++)
        if (section_is_code(&object->sections.items[i]))
            *ARRAY_PUSH(&cutter.boundaries) = (Boundary){object->sections.items[i].address, .kind = BOUNDARY_UNNAMED};
    merge_aliases(&cutter.boundaries);
    for (size_t i = 0; i < object->sections.count; i++)
        if (section_is_code(&object->sections.items[i]))
            cut_section(&cutter, &object->sections.items[i]);
    ARRAY_SORT(&program->functions, compare_functions);
    if (!cutter.has_kernels)
        program->code_object_version = 0;

    bool placed = true;
    for (size_t i = 0; i < cutter.boundaries.count; i++) {
        const Boundary *boundary = &cutter.boundaries.items[i];
        if (boundary->kernel)
            placed = diag_fail(diag, object->at, "the kernel descriptor %s does not point at any code", boundary->name);
        kernel_free(boundary->kernel);
    }
    ARRAY_FREE(&cutter.boundaries);
    ARRAY_FREE(&cutter.insts);
    return placed;
}
