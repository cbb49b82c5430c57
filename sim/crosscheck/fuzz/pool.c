#include "sim/crosscheck/fuzz/pool.h"

#include "isa/mir/line.h"
#include "isa/mir/pseudo.h"
#include "isa/opcodes/names.h"

char *template_print(const Template *template, const Reg firsts[MOST_CLUSTERS]) {
    GString *text = g_string_new(NULL);
    uint32_t printed = 0;
    for (const Mention *mention = template->mentions; mention < template->mentions + template->mention_count;
         mention++) {
        g_string_append_len(text, template->text + printed, mention->start - printed);
        mir_register_print(text, firsts[mention->cluster] + mention->first - template->clusters[mention->cluster].first,
                           mention->count);
        printed = mention->end;
    }
    return g_string_free(g_string_append(text, template->text + printed), FALSE);
}

static unsigned alignment_of(const Target *target, Reg first, unsigned count) {
    if (first >= REG_V0)
        return count > 1 && target_in(target, SINCE(GFX90A)) ? 2 : 1;
    return count > 2 ? 4 : count;
}

/* The operands come widest first, so one that meets a cluster is within it, unless the line is too odd to use. */
static bool add_mention(Template *template, const Target *target, const MirOperand *operand) {
    Cluster *cluster = template->clusters, *end = cluster + template->cluster_count;
    while (cluster < end &&
           (operand->reg >= cluster->first + cluster->count || cluster->first >= operand->reg + operand->count))
        cluster++;
    if (cluster == template->clusters + MOST_CLUSTERS || template->mention_count == MOST_MENTIONS)
        return false;
    if (cluster == end)
        template->clusters[template->cluster_count++] =
            (Cluster){operand->reg, operand->count, alignment_of(target, operand->reg, operand->count)};
    cluster->written |= operand->defines;
    template->mentions[template->mention_count++] =
        (Mention){operand->text.start - template->text, operand->text.end - template->text, operand->reg,
                  operand->count, cluster - template->clusters};
    return !operand->part && operand->reg >= cluster->first &&
           operand->reg + operand->count <= cluster->first + cluster->count;
}

static int wider_first(const void *left, const void *right) {
    const MirOperand *a = left, *b = right;
    return b->count - a->count ?: (int)(a->text.start - b->text.start);
}

static int text_order(const void *left, const void *right) {
    return (int)(((const Mention *)left)->start - ((const Mention *)right)->start);
}

/* False for a line that means something only in its own function. */
static bool find_mentions(Template *template, const Target *target, MirLine *line) {
    MirOperands *operands = &line->operands;
    mir_line_add_implicit(line);
    ARRAY_SORT(operands, wider_first);
    for (const MirOperand *operand = operands->items; operand < operands->items + operands->count; operand++) {
        if (operand->kind != MIR_REGISTER && operand->kind != MIR_NUMBER)
            return false;
        if (operand->kind == MIR_REGISTER && slice_find(operand->text, "gpr") &&
            !add_mention(template, target, operand))
            return false;
    }
    qsort(template->mentions, template->mention_count, sizeof(Mention), text_order);
    return true;
}

/* Without what refers to the file's IR, and without notes on liveness, which would be wrong elsewhere. */
static char *standalone_text(const Program *seed, const Inst *inst) {
    static const char *const liveness_flags[] = {"killed ", "renamable ", "internal ", "dead "};
    g_autofree char *written = program_inst_text(seed, inst);
    written[strcspn(written, ";")] = '\0';
    char *memory = strstr(written, "::"), *location = strstr(written, ", debug-location");
    if (memory && (strpbrk(memory, "%@!`") || strstr(memory, "custom")))
        *memory = '\0';
    if (location)
        *location = '\0';
    GString *text = g_string_new(g_strstrip(written));
    for (size_t i = 0; i < G_N_ELEMENTS(liveness_flags); i++)
        g_string_replace(text, liveness_flags[i], "", 0);
    return g_string_free(text, FALSE);
}

static bool is_plain(const Target *target, const Inst *inst) {
    const Unit unit = inst_info(inst)->unit;
    return unit != UNIT_NONE && unit != UNIT_BRANCH && inst->opcode != OP_S_NOP && inst->opcode != OP_INLINE_ASM &&
           !(inst->flags & INST_FOLLOW_ON) && opcode_exists(target, inst->opcode);
}

/* A terminator may stand only at the end of a block. */
static bool can_stand_anywhere(Slice opcode) {
    g_autofree char *name = slice_copy(opcode);
    return !pseudo_find(name) && !strstr(name, "_term");
}

static char *key_of(const Template *template) {
    Reg firsts[MOST_CLUSTERS];
    for (unsigned i = 0; i < template->cluster_count; i++)
        firsts[i] = register_file(template->clusters[i].first);
    return template_print(template, firsts);
}

static void add_instruction(Pool *pool, const Program *seed, const Inst *inst, Company *company) {
    g_autofree char *text = standalone_text(seed, inst);
    g_auto(MirLine) line = {0};
    Template template = {text, inst_info(inst)};
    if (strpbrk(text, "{!") || !mir_line_parse(slice_of(text), &line) ||
        !find_mentions(&template, &seed->target, &line))
        return;
    g_autofree char *key = key_of(&template);
    void *index = GSIZE_TO_POINTER(pool->templates.count);
    if (!g_hash_table_lookup_extended(pool->indexes, key, NULL, &index)) {
        if (!can_stand_anywhere(line.opcode))
            return;
        g_hash_table_insert(pool->indexes, g_steal_pointer(&key), index);
        template.text = g_steal_pointer(&text);
        *ARRAY_PUSH(&pool->templates) = template;
    }
    if (!company->count || company->items[company->count - 1] != GPOINTER_TO_SIZE(index))
        *ARRAY_PUSH(company) = GPOINTER_TO_SIZE(index);
}

void pool_add(Pool *pool, const Program *seed) {
    if (!pool->indexes)
        pool->indexes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    CompanyList file = {0};
    for (size_t i = 0; i < seed->functions.count; i++) {
        const InstList *insts = &seed->functions.items[i].insts;
        Company company = {0};
        for (const Inst *inst = insts->items; inst < insts->items + insts->count; inst++)
            if (is_plain(&seed->target, inst))
                add_instruction(pool, seed, inst, &company);
        if (company.count)
            *ARRAY_PUSH(&file) = company;
    }
    if (file.count)
        *ARRAY_PUSH(&pool->files) = file;
}

void pool_clear(Pool *pool) {
    for (size_t i = 0; i < pool->templates.count; i++)
        g_free(pool->templates.items[i].text);
    for (CompanyList *file = pool->files.items; file < pool->files.items + pool->files.count; file++) {
        for (size_t i = 0; i < file->count; i++)
            ARRAY_FREE(&file->items[i]);
        ARRAY_FREE(file);
    }
    ARRAY_FREE(&pool->templates);
    ARRAY_FREE(&pool->files);
    g_clear_pointer(&pool->indexes, g_hash_table_unref);
}
