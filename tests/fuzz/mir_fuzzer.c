#include "isa/mir/mir.h"
#include "tests/fuzz/fuzzer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *text = text_of_bytes(data, size);
    if (!mir_recognize(text))
        return 0;
    g_strfreev(mir_targets(text));
    const Target target = target_by_choice(size);
    Diag diag;
    g_autoptr(Program) program = mir_read("fuzz.mir", text, &target, &diag);
    if (program)
        program_visit(program);
    return 0;
}
