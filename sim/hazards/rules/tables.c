#include "sim/hazards/rules/tables.h"

const Rule *rule_at(size_t index) {
    static const RuleTable *const tables[] = {&general_rules, &clause_rules, &matrix_rules, &counter_rules, &run_rules};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); index -= tables[i++]->count)
        if (index < tables[i]->count)
            return &tables[i]->rows[index];
    return NULL;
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
