#include "tests/fuzz/fuzzer.h"

Target target_by_choice(unsigned choice) {
    size_t count;
    const Processor *processors = processor_list(&count);
    return (Target){&processors[choice % count], SETTING_OFF, SETTING_OFF};
}

char *text_of_bytes(const uint8_t *data, size_t size) {
    g_autofree char *bytes = g_strndup(size ? (const char *)data : "", size);
    return g_utf8_make_valid(bytes, -1);
}

void program_visit(const Program *program) {
    InstList insts = {0};
    for (size_t i = 0; i < program->functions.count; i++) {
        const Function *function = &program->functions.items[i];
        g_assert(i == 0 || function[-1].address + function[-1].size <= function->address);
        function_read(program, function, &insts);
        for (size_t k = 0; k < insts.count; k++) {
            g_free(program_inst_text(program, &insts.items[k]));
            program_label_at(program, insts.items[k].target);
            program_source_line(program, insts.items[k].address);
        }
    }
    ARRAY_FREE(&insts);
}
