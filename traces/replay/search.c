#include "traces/replay/search.h"

#include <string.h>

#include "base/interrupt.h"
#include "sim/exec/results.h"
#include "sim/hazards/rulebook.h"
#include "sim/memory/scratch.h"
#include "sim/memory/space_layout.h"
#include "traces/replay/nan.h"
#include "traces/replay/player.h"

/* What one trigger has seen of the instruction that is being executed. */
typedef struct Sight {
    Values before, ready, executed, after;
    LaneMask lanes, own_lanes; /* of the hit; those that the instruction itself wrote */
    Author author;
    Encounter landing;
    NanCheck nan;
} Sight;

typedef struct Hunt {
    Tap tap; /* first, so that it leads to the rest */
    Replay *replay;
    const Search *search;
    const TraceJob *job; /* which `marks` are for */
    uint64_t *marks;
    Sight *sights;
    bool has_hit;
    uint64_t hit;
} Hunt;

static bool names_as_result(const Inst *inst, const Location *location) {
    FOR_EACH_OPERAND (operand, inst)
        if (operand->flags & OPERAND_WRITE && location_has_any_of(location, operand->reg, operand->count))
            return true;
    return false;
}

/* For these the operands do not tell all. `indexes` says that the code may turn GPR indexing on. */
static bool writes_unnamed_registers(const Inst *inst, const Location *location, bool indexes) {
    const Opcode opcode = inst->opcode;
    if (location_has_lanes(location))
        return inst_info(inst)->unit == UNIT_VALU && (indexes || relative_roles(inst->opcode));
    if (opcode == OP_S_CBRANCH_I_FORK || opcode == OP_S_CBRANCH_G_FORK || opcode == OP_S_CBRANCH_JOIN)
        return true;
    if (location->address != REG_MODE)
        return inst_info(inst)->unit == UNIT_SALU && relative_roles(inst->opcode);
    return inst_writes_mode(inst);
}

static bool may_write(const Hunt *hunt, const Inst *inst, const Location *location, bool indexes) {
    const OpInfo *info = inst_info(inst);
    const Trace *trace = hunt->replay->trace;
    const bool stores = info->flags & (OPF_STORE | OPF_ATOMIC);
    if (trace->stale)
        return true;
    switch (location->storage) {
    case IN_REGISTERS: return names_as_result(inst, location) || writes_unnamed_registers(inst, location, indexes);
    case IN_GLOBAL:
    case IN_SCRATCH: return (info->unit == UNIT_VMEM || info->unit == UNIT_SMEM) && (stores || trace->partial);
    case IN_LDS:
        return (info->unit == UNIT_LDS && !(info->flags & OPF_LOAD)) || inst->flags & INST_LDS ||
               (stores && inst->format == FORMAT_FLAT);
    case IN_GDS: return reaches_gds(inst);
    }
    return false;
}

static bool may_fire(const Hunt *hunt, const Trigger *trigger, const Inst *inst, bool indexes) {
    if (trigger->kind == TRIGGER_ADDRESS)
        return g_hash_table_contains(trigger->addresses, &inst->address);
    return trigger->kind == TRIGGER_NAN ? inst_can_make_nan(inst) : may_write(hunt, inst, &trigger->location, indexes);
}

static void mark_ops(Hunt *hunt, const TraceJob *job) {
    bool indexes = false;
    for (uint32_t op = 0; op < job->op_count; op++)
        indexes |= inst_may_index_registers(job->ops[op].inst);
    hunt->job = job;
    hunt->tap.marks = hunt->marks = g_renew(uint64_t, hunt->marks, job->op_count);
    for (uint32_t op = 0; op < job->op_count; op++) {
        hunt->marks[op] = 0;
        for (size_t i = 0; i < hunt->search->trigger_count; i++)
            hunt->marks[op] |= (uint64_t)may_fire(hunt, &hunt->search->triggers[i], job->ops[op].inst, indexes) << i;
    }
}

static bool has_location(const Trigger *trigger) {
    return trigger->kind == TRIGGER_CHANGE || trigger->kind == TRIGGER_WRITE;
}

static bool concerns_wave(const Trace *trace, const Trigger *trigger, uint32_t wave) {
    const Location *location = &trigger->location;
    const TraceWave *waves = trace->waves.items;
    if (!has_location(trigger) || location->storage == IN_GLOBAL || location->storage == IN_GDS)
        return true;
    return location->storage == IN_LDS ? wave - waves[wave].index == location->wave - waves[location->wave].index
                                       : wave == location->wave;
}

static bool concerns_stretch(const Hunt *hunt, const Trigger *trigger, const Stretch *stretch) {
    const Replay *replay = hunt->replay;
    const Location *location = &trigger->location;
    if (trigger->kind == TRIGGER_NAN && hunt->search->survey)
        return survey_saw_nan(hunt->search->survey, stretch);
    if (has_location(trigger) && location->storage == IN_GLOBAL) {
        const size_t first = replay_checkpoint_at(replay, stretch->position),
                     last = replay_checkpoint_at(replay, stretch->position + stretch->issue_count - 1) + 1;
        return pages_may_have(replay->pages, trigger->kind == TRIGGER_CHANGE ? PAGE_CHANGE : PAGE_WRITE,
                              location->address, 4 * location->dwords, first, last);
    }
    const Track *tracks = &replay->trace->store->tracks.items[stretch->first_track];
    for (uint32_t i = 0; i < stretch->track_count; i++)
        if (concerns_wave(replay->trace, trigger, tracks[i].wave))
            return true;
    return false;
}

static bool may_hold_hit(Hunt *hunt, const Stretch *stretch) {
    uint64_t concerned = 0;
    for (size_t i = 0; i < hunt->search->trigger_count; i++)
        concerned |= (uint64_t)concerns_stretch(hunt, &hunt->search->triggers[i], stretch) << i;
    const TraceJob *job = &hunt->replay->trace->jobs.items[stretch->block.key.job];
    if (concerned && hunt->job != job)
        mark_ops(hunt, job);
    for (uint32_t op = stretch->first_op; concerned && op < stretch->first_op + stretch->op_count; op++)
        if (hunt->marks[op] & concerned && stretch_issues_op(stretch, op))
            return true;
    return false;
}

static LaneMask differing_lanes(const Location *location, const Values *a, const Values *b) {
    LaneMask lanes = 0;
    for (unsigned dword = 0; dword < location->dwords; dword++)
        if (memcmp(a->dwords[dword], b->dwords[dword], sizeof *a->dwords) != 0)
            FOR_EACH_LANE (lane)
                lanes |= (LaneMask)(a->dwords[dword][lane] != b->dwords[dword][lane]) << lane;
    return lanes;
}

/* The lanes of a location in registers, as Values has them, that the instruction is about to write. */
static LaneMask lanes_written(const Moment *moment, const Location *location) {
    const Inst *inst = moment->op->inst;
    LaneMask lanes = location_has_any_of(location, REG_MODE, 1) && inst_writes_mode(inst);
    FOR_EACH_OPERAND (operand, inst) {
        const Result result = operand_result(moment->wave, inst, operand);
        lanes |= location_has_any_of(location, result.reg, result.count) ? result.lanes : 0;
    }
    return location->lane == ANY_LANE || !location_has_lanes(location) ? lanes : lanes >> location->lane & 1;
}

static bool reaches_sector(const Footprint *footprint, const Location *location) {
    for (unsigned i = 0; i < footprint->sector_count; i++)
        if (footprint->sectors[i] >= location->address >> SECTOR_SHIFT &&
            footprint->sectors[i] <= (location->address + 4 * location->dwords - 1) >> SECTOR_SHIFT)
            return true;
    return false;
}

/* A store that straddles two rows has only the first in its footprint. One that is not in rows may reach any. */
static bool may_reach_rows(const WaveMemory *memory, const Location *location) {
    const uint64_t first = location->address / 4, last = (location->address + 4 * location->dwords - 1) / 4;
    for (unsigned i = 0; i < memory->footprint->sector_count; i++) {
        const uint64_t row = (memory->footprint->sectors[i] - memory->scratch_sector) / ROW_SECTORS;
        if (row >= SCRATCH_LIMIT / 4 || (row + 1 >= first && row <= last))
            return true;
    }
    return false;
}

static bool may_have_reached(const WaveMemory *memory, const Location *location) {
    if (location->storage == IN_GLOBAL)
        return reaches_sector(memory->footprint, location);
    return location->storage != IN_SCRATCH || may_reach_rows(memory, location);
}

/* A store that changed nothing may still have written here. Storing twice does no harm, so the location is spoilt to
 * see whether the store mends it. */
static LaneMask lanes_stored(Replay *replay, const Moment *moment, const Location *location) {
    const Inst *inst = moment->op->inst;
    const bool fills_lds = inst->flags & INST_LDS && location->storage == IN_LDS;
    if (!(inst_info(inst)->flags & OPF_STORE || fills_lds) || inst_info(inst)->access.flags & ACCESS_SRC2 ||
        !may_have_reached(&moment->wave->memory, location))
        return 0;
    Values kept, spoilt, found;
    location_read(replay, location, &kept);
    memset(&spoilt, 0, location->dwords * sizeof *spoilt.dwords);
    for (unsigned dword = 0; dword < location->dwords; dword++)
        for (unsigned lane = 0; lane < location_lane_count(location); lane++)
            spoilt.dwords[dword][lane] = kept.dwords[dword][lane] ^ UINT32_MAX >> (32 - 8 * location->width);
    location_move(replay, location, &spoilt, true);
    moment->op->run(moment->wave, moment->op);
    location_read(replay, location, &found);
    location_move(replay, location, &kept, true);
    return differing_lanes(location, &spoilt, &found);
}

static void find_author(const Trace *trace, const Trigger *trigger, Sight *sight, const Moment *moment) {
    const Location *location = &trigger->location;
    const LaneMask changed = differing_lanes(location, &sight->before, &sight->after);
    const LaneMask landed =
        trace->stale ? landing_among(trace, moment->wave_number, moment->extras, location, &sight->landing) : 0;
    if (trigger->kind == TRIGGER_CHANGE && landed && !changed) {
        sight->lanes = sight->own_lanes & differing_lanes(location, &sight->before, &sight->executed);
        sight->author = BY_OVERTAKER;
        return;
    }
    if (trigger->kind == TRIGGER_CHANGE)
        sight->lanes = changed;
    else if (landed)
        sight->lanes = trigger->ignores_landings ? sight->own_lanes : landed;
    else
        sight->lanes = sight->own_lanes | changed;

    if (landed & sight->lanes && !trigger->ignores_landings)
        sight->author = BY_LANDING;
    else if (sight->own_lanes || !(trace->stale || trace->partial))
        sight->author = BY_INSTRUCTION;
    else if (trace->partial && location->storage != IN_REGISTERS &&
             !differing_lanes(location, &sight->ready, &sight->after))
        sight->author = BY_OUTSIDER;
    else
        sight->author = moment->repeated == TRACE_NONE ? BY_INSTRUCTION : BY_REPEAT;
}

static void follow_location(Replay *replay, const Trigger *trigger, Sight *sight, const Moment *moment, Phase phase) {
    const Location *location = &trigger->location;
    const Trace *trace = replay->trace;
    const bool in_registers = location->storage == IN_REGISTERS, any_write = trigger->kind == TRIGGER_WRITE;
    switch (phase) {
    case PHASE_BEFORE: location_read(replay, location, &sight->before); break;
    case PHASE_READY:
        sight->own_lanes = any_write && in_registers ? lanes_written(moment, location) : 0;
        if (trace->partial || trace->stale)
            location_read(replay, location, &sight->ready);
        break;
    case PHASE_EXECUTED:
        sight->own_lanes |= any_write && !in_registers ? lanes_stored(replay, moment, location) : 0;
        if (trace->stale) {
            location_read(replay, location, &sight->executed);
            sight->own_lanes |= differing_lanes(location, &sight->ready, &sight->executed);
        }
        break;
    case PHASE_AFTER:
        location_read(replay, location, &sight->after);
        find_author(trace, trigger, sight, moment);
        break;
    }
}

static void follow_nan(const Replay *replay, Sight *sight, const Moment *moment, Phase phase) {
    if (phase == PHASE_READY) {
        nan_check_init(&sight->nan, &replay->scene, moment->op->inst);
        sight->lanes = lanes_free_of_nan(&sight->nan, moment->wave);
    } else if (phase == PHASE_EXECUTED) {
        sight->lanes &= lanes_with_nan_result(&sight->nan, moment->wave);
    }
}

static void fire(Hunt *hunt, size_t index, const Moment *moment) {
    const uint64_t position = moment->position;
    const Search *search = hunt->search;
    for (size_t i = 0; (!hunt->has_hit || hunt->hit != position) && i < search->trigger_count; i++)
        search->triggers[i].fired = false;
    hunt->has_hit = true;
    hunt->hit = position;
    hunt->tap.stop = !search->backwards;

    Trigger *trigger = &search->triggers[index];
    const Sight *sight = &hunt->sights[index];
    trigger->fired = true;
    trigger->lanes = sight->lanes;
    if (!has_location(trigger))
        return;
    trigger->author = sight->author;
    trigger->repeated = moment->repeated;
    trigger->landed = sight->landing.spot;
    const size_t size = trigger->location.dwords * sizeof *sight->before.dwords;
    memcpy(&trigger->before, &sight->before, size);
    memcpy(&trigger->after, sight->author == BY_OVERTAKER ? &sight->executed : &sight->after, size);
}

static void look(Tap *tap, const Moment *moment, Phase phase) {
    Hunt *hunt = (Hunt *)tap;
    const Search *search = hunt->search;
    const bool only_changes = search->only_changes_at_start && moment->position == search->start;
    const bool no_changes = search->no_changes_at_end && moment->position + 1 == search->end;
    for (uint64_t marks = moment->marks; marks; marks &= marks - 1) {
        const size_t i = __builtin_ctzll(marks);
        const Trigger *trigger = &search->triggers[i];
        Sight *sight = &hunt->sights[i];
        if (!concerns_wave(hunt->replay->trace, trigger, moment->wave_number) ||
            (has_location(trigger) ? no_changes : only_changes))
            continue;
        if (has_location(trigger))
            follow_location(hunt->replay, trigger, sight, moment, phase);
        else if (trigger->kind == TRIGGER_NAN)
            follow_nan(hunt->replay, sight, moment, phase);
        if (phase == PHASE_AFTER && (sight->lanes || trigger->kind == TRIGGER_ADDRESS))
            fire(hunt, i, moment);
    }
}

/* Returns how far it came. */
static uint64_t scan(Hunt *hunt, uint64_t position, uint64_t end) {
    while (position < end && !hunt->tap.stop && !interrupt_requested()) {
        const Stretch *stretch = trace_stretch_at(hunt->replay->trace, position);
        const uint64_t stop = MIN(end, stretch->position + stretch->issue_count);
        if (may_hold_hit(hunt, stretch)) {
            replay_seek(hunt->replay, position);
            replay_run(hunt->replay, stop, &hunt->tap);
        }
        position = stop;
    }
    return position;
}

/* One checkpoint after another. */
static uint64_t scan_backwards(Hunt *hunt, uint64_t start, uint64_t end) {
    while (end > start && !hunt->has_hit) {
        const Checkpoint *checkpoint = &hunt->replay->checkpoints.items[replay_checkpoint_at(hunt->replay, end - 1)];
        const uint64_t first = MAX(start, checkpoint->position);
        if (scan(hunt, first, end) < end) {
            hunt->has_hit = false; /* it may not have been the last */
            break;
        }
        end = first;
    }
    return end;
}

SearchEnd replay_search(Replay *replay, const Search *search, uint64_t *position) {
    Hunt hunt = {{.look = look}, replay, search, .sights = g_new0(Sight, search->trigger_count)};
    const uint64_t reached =
        search->backwards ? scan_backwards(&hunt, search->start, search->end) : scan(&hunt, search->start, search->end);
    g_free(hunt.marks);
    g_free(hunt.sights);
    *position = hunt.has_hit ? hunt.hit : reached;
    if (hunt.has_hit)
        return SEARCH_HIT;
    return reached == (search->backwards ? search->start : search->end) ? SEARCH_EXHAUSTED : SEARCH_INTERRUPTED;
}
