#include "sim/alu/vector/semantics/tables.h"

Semantic semantic_find(const Inst *inst, VectorPath path) {
    static SemanticFinder *const tables[][PATH_COUNT] = {
        {EVERY_PATH(integer_semantic)}, {EVERY_PATH(float_semantic)},    {EVERY_PATH(compare_semantic)},
        {EVERY_PATH(convert_semantic)}, {EVERY_PATH(function_semantic)}, {EVERY_PATH(media_semantic)},
    };
    Semantic semantic = inst->flags & INST_CLAMP ? FOR_PATH(path, saturating_semantic)(inst) : (Semantic){0};
    for (size_t i = 0; i < G_N_ELEMENTS(tables) && !semantic.kernel; i++)
        semantic = tables[i][path](inst);
    return semantic;
}
