#include "sim/hazards/rules/tables.h"

#include "base/bits.h"

const RuleTable *const rule_tables[] = {&general_rules, &clause_rules, &matrix_rules, &counter_rules, &run_rules, NULL};

const Rule *rule_at(size_t index) {
    for (const RuleTable *const *table = rule_tables; *table; index -= (*table++)->count)
        if (index < (*table)->count)
            return &(*table)->rows[index];
    return NULL;
}

GPtrArray *rule_ids(void) {
    GPtrArray *ids = g_ptr_array_new();
    const Rule *rule;
    FOR_EACH_RULE (rule, index)
        if (!index || !g_str_equal(rule->id, ids->pdata[ids->len - 1]))
            g_ptr_array_add(ids, (void *)rule->id);
    return ids;
}

const char *rule_example_target(const Rule *rule) {
    static const char *const processors[FAMILY_COUNT] = {"gfx600", "gfx700", "gfx801", "gfx906",
                                                         "gfx908", "gfx90a", "gfx942", "gfx950"};
    Family family = FAMILY_COUNT - 1;
    while (!rule->cells[family])
        family--;
    return processors[family];
}

static unsigned total_waits(Cell cell) {
    return cell_waits(cell, 2) + cell_waits(cell, 16);
}

Cell rule_cell(const Rule *rule, const Target *target) {
    Cell cell = rule->cells[target->processor->family];
    FOR_EACH_BIT (family, target->processor->runs_on)
        if (total_waits(rule->cells[family]) > total_waits(cell))
            cell = rule->cells[family];
    return cell;
}
