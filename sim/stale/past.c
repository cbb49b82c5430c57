/* What each register held before its recent writes. */
#include <string.h>

#include "sim/stale/state.h"

enum {
    LONGEST_WAIT = 48, /* wait states: more than any rule asks and one s_nop gives */
    MOST_WRITES = 128, /* more than a counter and those wait states hold together */
};

bool write_is_in_flight(const Wave *wave, const Write *write) {
    for (Queue queue = 0; queue < (Queue)RESULT_QUEUE_COUNT; queue++)
        if (write->tickets[queue] > wave->ledger.proved[queue])
            return true;
    return false;
}

static bool is_settled(const Wave *wave, const Write *write) {
    return !write->is_suspect ||
           (write->clock + LONGEST_WAIT <= wave->stale->clock && !write_is_in_flight(wave, write));
}

static void drop(Stale *stale, Past *past, size_t index) {
    Write **writes = past->writes.items;
    past->forgotten = MAX(past->forgotten, writes[index]->arrival);
    *ARRAY_PUSH(&stale->spare_writes) = writes[index];
    memmove(writes + index, writes + index + 1, (--past->writes.count - index) * sizeof(Write *));
}

/* Behind a load that is never waited for, two settled writes can stand as one. */
static void make_room(Wave *wave, Past *past) {
    Write **writes = past->writes.items;
    for (size_t i = 1; i < past->writes.count; i++)
        if (is_settled(wave, writes[i - 1]) && is_settled(wave, writes[i])) {
            writes[i - 1]->lanes |= writes[i]->lanes;
            drop(wave->stale, past, i);
            return;
        }
    drop(wave->stale, past, 0);
}

static void unmark(Write *write) {
    write->missed_bits = write->required = 0;
    write->is_overtaken = false;
}

Write *past_add(Wave *wave, Reg reg, const Write *write) {
    Stale *stale = wave->stale;
    Past *past = past_of(stale, reg);
    while (past->writes.count && is_settled(wave, past->writes.items[0]))
        drop(stale, past, 0);
    if (past->writes.count == MOST_WRITES)
        make_room(wave, past);
    Write *added = stale->spare_writes.count ? stale->spare_writes.items[--stale->spare_writes.count] : g_new(Write, 1);
    memcpy(added, write, offsetof(Write, before));
    unmark(added);
    added->arrival = stale->count;
    return *ARRAY_PUSH(&past->writes) = added;
}

void past_undo_missed(const Past *past, Reg reg, uint32_t *values) {
    LaneMask open = reg < REG_V0 ? 1 : ALL_LANES;
    for (size_t i = past->writes.count; open && i-- > 0;) {
        const Write *write = past->writes.items[i];
        if (!write->missed_bits)
            open &= ~write->lanes;
        FOR_EACH_ACTIVE_LANE (lane, write->lanes & open)
            values[lane] = (values[lane] & ~write->missed_bits) | (write->before[lane] & write->missed_bits);
    }
}

void past_unmark(Past *past) {
    FOR_EACH_WRITE (write, past)
        unmark(write);
}

void past_forget(Stale *stale, Past *past) {
    while (past->writes.count)
        drop(stale, past, past->writes.count - 1);
    past->forgotten = past->late_reader = 0;
}
