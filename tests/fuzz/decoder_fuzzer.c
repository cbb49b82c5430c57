/* The first byte picks the target; the rest is code. */
#include "isa/encoding/decode.h"
#include "isa/encoding/print.h"
#include "tests/fuzz/fuzzer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0)
        return 0;
    const Target target = target_by_choice(data[0]);
    g_autoptr(GString) text = g_string_new(NULL);
    InstList insts = {0};
    code_decode(&target, data + 1, size - 1, 0, &insts);
    for (const Inst *inst = insts.items; inst < insts.items + insts.count; inst++) {
        g_assert(inst->size > 0 && inst->operand_count <= MAX_OPERANDS);
        FOR_EACH_OPERAND (operand, inst)
            g_assert(operand->reg + operand->count <= REG_COUNT);
        inst_print(text, &target, inst, NULL);
    }
    ARRAY_FREE(&insts);
    return 0;
}
