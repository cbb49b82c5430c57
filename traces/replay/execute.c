/* Executes a streak as the trace says, whatever the wave's own branches would do. No hazard rule runs. */
#include <string.h>

#include "sim/memory/space_layout.h"
#include "traces/format/codes.h"
#include "traces/replay/player.h"

static void diverge(Replay *replay, uint32_t wave) {
    const uint64_t since = MAX(replay->agreed_until[wave], replay->trace->waves.items[wave].start);
    replay->diverged_at = MIN(replay->diverged_at, since);
}

static inline void run_op(Replay *replay, Wave *wave, const Op *op) {
    if (UNLIKELY(!op || wave->state == WAVE_ENDED))
        return;
    wave->next = op + 1;
    op->run(wave, op);
    if (op->is_private)
        return;
    const OpInfo *info = inst_info(op->inst);
    if (reaches_gds(op->inst))
        pages_touch_gds(replay->pages);
    else if (info->flags & (OPF_STORE | OPF_ATOMIC) && info->unit != UNIT_LDS)
        pages_touch_sectors(replay->pages, &replay->scene.footprint);
}

static void put_bytes(uint8_t *memory, uint64_t size, const Extra *extra) {
    if (extra->size && extra->number <= size && extra->size <= size - extra->number)
        memcpy(memory + extra->number, extra->bytes, extra->size);
}

static void put_register(Replay *replay, Wave *wave, const Extra *extra) {
    Reg reg;
    uint32_t *values = register_of_code(extra->number, &reg) ? scene_register(&replay->scene, wave, reg) : NULL;
    if (values && extra->size <= (reg < SCALAR_REG_COUNT ? (SCALAR_REG_COUNT - reg) * sizeof *values : sizeof(Lanes)))
        memcpy(values, extra->bytes, extra->size);
}

static void apply(Replay *replay, Moment *moment, const Extra *extra) {
    Wave *wave = moment->wave;
    const Op *next = wave->next;
    const uint32_t op = extra->number < replay->scene.job->op_count ? extra->number : TRACE_NONE;
    switch (extra->kind) {
    case EXTRA_HASH:
        if (extra->number == wave_state_hash(wave, replay->scene.code->context.vgpr_count))
            replay->agreed_until[moment->wave_number] = wave->cycle;
        else
            diverge(replay, moment->wave_number);
        break;
    case EXTRA_REGISTER: put_register(replay, wave, extra); break;
    case EXTRA_MEMORY:
        space_write(replay->memory->space, extra->number, extra->bytes, extra->size);
        pages_touch_bytes(replay->pages, extra->number, extra->size);
        break;
    case EXTRA_GDS:
        put_bytes((uint8_t *)space_share(replay->memory->space), sizeof(GlobalShare), extra);
        pages_touch_gds(replay->pages);
        break;
    case EXTRA_LDS: put_bytes(wave->group->memory.lds, wave->group->memory.lds_size, extra); break;
    case EXTRA_REPEAT:
        moment->repeated = op;
        run_op(replay, wave, op != TRACE_NONE ? replay->scene.ops[op] : NULL);
        wave->next = next;
        break;
    default: break;
    }
}

/* Those of `extras` up to this moment. */
static void apply_extras(Replay *replay, Cursor *extras, Moment *moment, uint64_t when) {
    for (Extra extra; extras->next < extras->end && extra_read_before(extras, when + 1, &extra);)
        if (extra.moment == when)
            apply(replay, moment, &extra);
}

static inline void expect_op(Replay *replay, uint32_t number, const Wave *wave, const Op *op) {
    if (UNLIKELY(wave->state != WAVE_RUNNING || (wave->next != op && !replay->trace->steered)))
        diverge(replay, number);
}

static void look(Tap *tap, const Moment *moment, Phase phase) {
    if (moment->marks && moment->op)
        tap->look(tap, moment, phase);
}

static void execute_closely(Replay *replay, const Streak *streak, Moment moment, unsigned end, Tap *tap) {
    Cursor extras = streak_extras(&replay->schedule, streak);
    if (replay->done)
        extras_take(&extras, streak->first_moment + 2 * (replay->done - 1));
    for (unsigned i = replay->done; i < end && !(tap && tap->stop); i = ++replay->done) {
        moment.position = replay->position++;
        moment.op = replay->scene.ops[streak->op + i];
        moment.marks = tap ? tap->marks[streak->op + i] : 0;
        moment.repeated = TRACE_NONE;
        moment.extras = extras;
        expect_op(replay, moment.wave_number, moment.wave, moment.op);
        look(tap, &moment, PHASE_BEFORE);
        apply_extras(replay, &extras, &moment, streak->first_moment + 2 * i);
        look(tap, &moment, PHASE_READY);
        run_op(replay, moment.wave, moment.op);
        look(tap, &moment, PHASE_EXECUTED);
        apply_extras(replay, &extras, &moment, streak->first_moment + 2 * i + 1);
        moment.extras.end = extras.next;
        look(tap, &moment, PHASE_AFTER);
    }
}

void replay_execute(Replay *replay, const Streak *streak, unsigned end, Tap *tap) {
    const Trace *trace = replay->trace;
    const uint32_t number = trace->store->tracks.items[replay->stretch->first_track + streak->track].wave;
    LiveGroup **slot = &replay->track_groups[streak->track];
    LiveGroup *live = *slot = *slot ?: scene_group(&replay->scene, trace, number);
    Wave *wave = live->group->waves[number - live->first_wave];
    const Op **ops = &replay->scene.ops[streak->op];
    if (UNLIKELY(live->saved))
        g_clear_pointer(&live->saved, g_bytes_unref);

    wave->cycle = streak->cycle;
    if (tap || streak->extras_size) {
        execute_closely(replay, streak, (Moment){.wave_number = number, .wave = wave}, end, tap);
    } else {
        for (unsigned i = replay->done; i < end; i++) {
            expect_op(replay, number, wave, ops[i]);
            run_op(replay, wave, ops[i]);
        }
        replay->position += end - replay->done;
        replay->done = end;
    }
    if (replay->done < streak->length)
        return;
    if (wave->state != WAVE_RUNNING)
        group_release_barrier(live->group);
    if ((live->issues_left -= streak->length) == 0)
        scene_finish_group(&replay->scene, live);
}
