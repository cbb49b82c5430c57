/* Code objects, and the bundles and host files that hold them. */
#include "isa/readers/bundle.h"
#include "isa/readers/input.h"
#include "tests/fuzz/fuzzer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const ReadOptions options = {0};
    Diag diag;
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    g_autoptr(Input) input = may_hold_bundles(bytes) ? input_from_bytes("fuzz", bytes, &options, &diag) : NULL;
    for (size_t i = 0; input && i < input_count(input); i++) {
        g_autoptr(Program) program = input_read(input, i, &diag);
        if (program)
            program_visit(program);
    }
    return 0;
}
