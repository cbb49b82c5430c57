/* Launch files. It runs in a folder of its own, beside the code object that its seed names. */
#include <stdio.h>
#include <string.h>

#include "sim/launch/launch.h"
#include "tests/fuzz/fuzzer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char path[] = "./input.json";
    /* With neither of these, no path leads out of the folder. */
    if (memchr(data, '/', size) || memchr(data, '\\', size))
        return 0;
    Diag diag;
    remove(path);
    g_assert(g_file_set_contents_full(path, (const char *)data, size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    launch_free(launch_load(path, &(ReadOptions){0}, NULL, &diag));
    return 0;
}
