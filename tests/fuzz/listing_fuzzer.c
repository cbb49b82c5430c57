/* All that is done to listings and assembly before the assembler sees them. */
#include "isa/readers/assembly/assembly.h"
#include "isa/readers/assembly/listing.h"
#include "isa/readers/assembly/source.h"
#include "tests/fuzz/fuzzer.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *text = text_of_bytes(data, size);
    if (strcasestr(text, ".include")) /* it could name any file of the machine */
        return 0;
    uint32_t line;
    g_free(assembly_target(text, &line));
    const Target target = target_by_choice(size);
    uint64_t base;
    g_autofree char *rewritten = listing_recognize(text) ? listing_to_assembly(text, &target, &base) : NULL;
    g_auto(AssemblySource) source;
    source_prepare(&source, "fuzz.s", rewritten ?: text, rewritten != NULL, &(ReadOptions){0});
    return 0;
}
