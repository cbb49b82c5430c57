/* Loads to LDS that have not landed. */
#include <string.h>

#include "sim/stale/state.h"

enum { CHUNK = 64 };

void stale_forget_lds(Stale *stale, uint64_t proved) {
    size_t kept = 0;
    for (size_t i = 0; i < stale->lds_pasts.count; i++) {
        if (stale->lds_pasts.items[i].ticket > proved)
            stale->lds_pasts.items[kept++] = stale->lds_pasts.items[i];
        else
            g_free(stale->lds_pasts.items[i].bytes);
    }
    stale->lds_pasts.count = kept;
}

void stale_run_lds_load(Wave *wave, const Op *op, Handler *handler) {
    const GroupMemory *memory = &wave->group->memory;
    g_autofree uint8_t *before = g_memdup2(memory->lds, memory->lds_size);
    handler(wave, op);
    uint32_t first = 0, end = memory->lds_size;
    while (end - first >= CHUNK && memcmp(before + first, memory->lds + first, CHUNK) == 0)
        first += CHUNK;
    while (end - first >= CHUNK && memcmp(before + end - CHUNK, memory->lds + end - CHUNK, CHUNK) == 0)
        end -= CHUNK;
    while (first < end && before[first] == memory->lds[first])
        first++;
    while (first < end && before[end - 1] == memory->lds[end - 1])
        end--;
    stale_forget_lds(wave->stale, wave->ledger.proved[QUEUE_VMEM]);
    if (first < end)
        *ARRAY_PUSH(&wave->stale->lds_pasts) =
            (LdsPast){wave->ledger.issued[QUEUE_VMEM], first, end - first, g_memdup2(before + first, end - first)};
}

static void put(Wave *wave, const LdsPast *past, const uint8_t *bytes, bool after) {
    memcpy(wave->group->memory.lds + past->address, bytes, past->size);
    stale_record(wave->stale, SUBSTITUTE_LDS, after, past->address, bytes, past->size);
}

/* The newest load is noted first, so the oldest contents are what is left. */
void stale_note_late_lds(Wave *wave, const Inst *load, uint64_t ticket) {
    Stale *stale = wave->stale;
    for (size_t i = 0; stale->op && i < stale->lds_pasts.count; i++) {
        LdsPast *past = &stale->lds_pasts.items[i];
        if (past->ticket != ticket || past->owned)
            continue;
        past->owned = g_memdup2(wave->group->memory.lds + past->address, past->size);
        stale_record_cause(stale, load);
        put(wave, past, past->bytes, false);
    }
}

void stale_return_lds(Wave *wave) {
    for (size_t i = 0; i < wave->stale->lds_pasts.count; i++) {
        LdsPast *past = &wave->stale->lds_pasts.items[i];
        if (past->owned)
            put(wave, past, past->owned, true);
        g_clear_pointer(&past->owned, g_free);
    }
}
