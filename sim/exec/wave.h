/* The state that instructions act on. Timing is kept apart from it, in sim/engine/. */
#pragma once

#include "isa/hardware_fields.h"
#include "sim/exec/lanes.h"
#include "sim/hazards/ledger.h"
#include "sim/memory/state.h"
#include "sim/report/report.h"

typedef struct Dispatch Dispatch;
typedef struct Op Op;
typedef struct Watch Watch;
typedef struct Wave Wave;
typedef struct Observations Observations;

enum { MAX_GROUP_WAVES = 16 };

typedef struct Workgroup {
    const Dispatch *dispatch;
    uint32_t id[3];
    unsigned wave_count;
    Wave *waves[MAX_GROUP_WAVES];
    GroupMemory memory;
} Workgroup;

typedef enum WaveState { WAVE_RUNNING, WAVE_AT_BARRIER, WAVE_HALTED, WAVE_ENDED } WaveState;

/* What s_getreg and s_memrealtime read from the machine. The engine brings it up to date just before they run. */
typedef struct Probes {
    uint64_t real_time;
    uint32_t hardware_id, counters; /* HW_ID, IB_STS */
    uint32_t die;
} Probes;

struct Wave {
    /* An `unset` bit marks a value that nobody wrote: one for each bit of a scalar register, so that lane masks keep
     * their lanes apart, and one for each lane of a vector register. */
    _Alignas(8) uint32_t scalar[SCALAR_REG_COUNT];
    _Alignas(8) uint32_t scalar_unset[SCALAR_REG_COUNT];
    Lanes *vector;          /* by vector_index; `vector_count` of them */
    LaneMask *vector_unset; /* likewise */
    unsigned vector_count;

    const Op *next; /* a jump's handler sets this; other handlers neither read nor set it */
    bool jumped;    /* set by a jump, even to the next operation, and cleared by whoever cares */
    WaveState state;
    uint64_t cycle; /* at which the instruction issues; true only for an operation that is not `is_private` */

    uint64_t clock_bias; /* Op.position plus this is the number of wait states that the wave has issued */
    uint8_t priority;
    uint32_t trap_status;
    Probes probes;

    Workgroup *group;
    unsigned index; /* in its workgroup */
    unsigned slot;  /* in its compute unit */
    Ledger ledger;
    bool has_pending_facts; /* in its watch, which must then see each wait */
    Watch *watch;
    struct Stale *stale; /* NULL without --stale */
    WaveMemory memory;
    Observations *observations; /* shared by the waves of one compute unit */
};

static inline uint64_t wave_pair(const Wave *wave, Reg first) {
    return *(const uint64_t *)&wave->scalar[first];
}

static inline LaneMask wave_exec(const Wave *wave) {
    return wave_pair(wave, REG_EXEC);
}

static inline LaneMask wave_exec_unset(const Wave *wave) {
    return *(const uint64_t *)&wave->scalar_unset[REG_EXEC];
}

static inline void wave_end(Wave *wave) {
    if (wave->state == WAVE_ENDED)
        return;
    wave_memory_end(wave);
    wave->state = WAVE_ENDED;
}

/* Where a VGPR or AGPR is in Wave.vector, for a wave that has room for `vgpr_count` VGPRs before its AGPRs. */
static inline unsigned vector_index(Reg reg, unsigned vgpr_count) {
    return reg < REG_A0 ? (unsigned)reg - REG_V0 : (unsigned)reg - REG_A0 + vgpr_count;
}
